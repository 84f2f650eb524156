#include "matcher/kinds/kind.h"

#include <array>

namespace akin {

const Kind& KindOf(ColumnKind kind) {
  // In the order of ColumnKind.
  static const std::array<const Kind*, kKindNames.size()> kinds = {
      &TextKind(),   &PersonKind(),     &OrganisationKind(), &AddressKind(),
      &PhoneKind(),  &EmailKind(),      &DateKind(),         &CodeKind(),
      &NumberKind(), &CoordinateKind(), &CoordinateKind()};
  return *kinds[static_cast<size_t>(kind)];
}

Findings JudgeRows(std::span<const FuzzyColumn> columns, const TokenizedRow& a,
                   const TokenizedRow& b, const Alignment& alignment) {
  Findings findings;
  for (size_t first = 0, end = 0; first < columns.size(); first = end) {
    for (end = first + 1; end < columns.size() && columns[end].continues;) ++end;
    const WordRange of_a{a.fields[first].begin, a.fields[end - 1].end};
    const WordRange of_b{b.fields[first].begin, b.fields[end - 1].end};
    if (of_a.empty() || of_b.empty()) continue;
    const size_t earlier = findings.all.size();
    KindOf(columns[first].kind)
        .Judge({{a, alignment.a, of_a}, {b, alignment.b, of_b}, alignment.columns[first]},
               findings);
    for (size_t i = earlier; i < findings.all.size(); ++i) findings.all[i].column = first;
  }
  return findings;
}

}  // namespace akin
