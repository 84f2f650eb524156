#include "matcher/model/conflicts.h"

#include <algorithm>
#include <array>

namespace akin {
namespace {

struct FindingSignal {
  Part part;
  Agreement agreement;
  Signal signal;
};

constexpr auto kFindingSignals = [] {
  using enum Part;
  using enum Agreement;
  return std::to_array<FindingSignal>({
      {kGiven, kSame, "given_same"},
      {kGiven, kNear, "given_near"},
      {kGiven, kDifferent, "given_differs"},
      {kMiddle, kSame, "middle_same"},
      {kMiddle, kNear, "middle_same"},
      {kMiddle, kDifferent, "middle_differs"},
      {kFamily, kSame, "family_same"},
      {kFamily, kNear, "family_near"},
      {kFamily, kDifferent, "family_differs"},
      {kGeneration, kOneSided, "generation_missing"},
      {kName, kSame, "name_same"},
      {kName, kNear, "name_near"},
      {kName, kOneSided, "name_longer"},
      {kName, kDifferent, "name_differs"},
      {kLegalForm, kDifferent, "legal_form_differs"},
      {kContrast, kDifferent, "contrast"},
      {kNumbering, kOneSided, "numbering_missing"},
      {kAddress, kSame, "address_same"},
      {kAddress, kNear, "address_near"},
      {kAddress, kDifferent, "address_differs"},
      {kHouse, kSame, "house_same"},
      {kHouse, kDifferent, "house_differs"},
      {kUnit, kSame, "flat_same"},
      {kUnit, kOneSided, "flat_missing"},
      {kPostcode, kSame, "postcode_same"},
      {kPostcode, kDifferent, "postcode_differs"},
      {kCoordinate, kSame, "place_same"},
      {kCoordinate, kDifferent, "place_differs"},
      {kPhone, kSame, "phone_same"},
      {kPhone, kNear, "phone_near"},
      {kPhone, kDifferent, "phone_differs"},
      {kMailbox, kSame, "email_same"},
      {kMailbox, kNear, "email_near"},
      {kMailbox, kDifferent, "email_differs"},
      {kCode, kSame, "code_same"},
      {kCode, kNear, "code_near"},
      {kCode, kDifferent, "code_differs"},
      {kDate, kSame, "date_same"},
      {kDate, kNear, "date_near"},
      {kDate, kDifferent, "date_differs"},
      {kYear, kSame, "year_same"},
      {kYear, kNear, "year_near"},
      {kModel, kSame, "model_same"},
      {kModel, kNear, "model_near"},
      {kModel, kDifferent, "model_differs"},
      {kModel, kOneSided, "model_missing"},
      {kSize, kDifferent, "size_differs"},
      {kVariant, kOneSided, "variant"},
      {kVariant, kDifferent, "variant"},
      {kAmount, kSame, "amounts"},
      {kAmount, kDifferent, "amounts"},
  });
}();

// By part and agreement. 0 for a finding that has no signal.
constexpr auto kSignalOfFinding = [] {
  std::array<std::array<uint8_t, 4>, static_cast<size_t>(Part::kCount)> table{};
  for (const auto& [part, agreement, signal] : kFindingSignals) {
    table[static_cast<size_t>(part)][static_cast<size_t>(agreement)] = signal.index;
  }
  return table;
}();

// What a finding means for the rows, given what they are.
Severity SeverityOf(const Finding& finding, std::span<const FuzzyColumn> columns) {
  // Where a row is a name and a place, the place is what tells namesakes apart.
  if (finding.part == Part::kCoordinate && finding.agreement == Agreement::kDifferent &&
      columns.size() <= 3)
    return Severity::kDecisive;
  const bool is_date = finding.part == Part::kDate || finding.part == Part::kYear;
  if (!is_date) return columns[finding.column].subject ? finding.severity : Severity::kNone;
  if (finding.agreement == Agreement::kSame) return Severity::kNone;
  switch (std::ranges::find_if(columns, &FuzzyColumn::subject)->kind) {
    case ColumnKind::kPerson:  // A parent and a child may have one name and one home.
      return finding.agreement == Agreement::kDifferent || finding.gap >= 1
                 ? Severity::kUnlessConfirmed
                 : Severity::kNone;
    case ColumnKind::kText:  // One title in another year is another issue, season or edition.
      return finding.gap > 0 ? Severity::kDecisive : Severity::kNone;
    case ColumnKind::kDate:
      return Severity::kDecisive;
    default:
      return Severity::kNone;
  }
}

// Whether another column shows that the rows are one thing in spite of `difference`. An equal code
// always does. What a household shares says nothing about which of its members is meant.
bool IsOutweighed(const Finding& difference, Severity severity, const Findings& findings) {
  const bool is_birth = (difference.part == Part::kDate || difference.part == Part::kYear) &&
                        difference.agreement == Agreement::kDifferent;
  return std::ranges::any_of(findings.all, [&](const Finding& finding) {
    if (finding.agreement != Agreement::kSame || finding.column == difference.column) return false;
    if (finding.part == Part::kCode) return true;
    const bool is_shared =
        finding.part == Part::kPhone || finding.part == Part::kHouse || finding.part == Part::kDate;
    return severity == Severity::kUnlessConfirmed &&
           (finding.part == Part::kMailbox || (is_shared && !is_birth));
  });
}

}  // namespace

std::optional<Conflict> FindConflict(const Findings& findings,
                                     std::span<const FuzzyColumn> columns) {
  std::optional<Conflict> conflict;
  for (const Finding& finding : findings.all) {
    const Severity severity = SeverityOf(finding, columns);
    if (severity == Severity::kNone || IsOutweighed(finding, severity, findings)) continue;
    // A row with no birth date is like both the father and the son, and must not join them.
    const bool is_decisive = severity == Severity::kDecisive || finding.part == Part::kDate;
    const bool may_be_slip = !conflict && finding.may_be_slip;
    if (!conflict || !conflict->is_decisive) conflict = {finding.column, is_decisive};
    conflict->may_be_slip = may_be_slip;
  }
  return conflict;
}

void AddFindings(const Findings& findings, std::span<const FuzzyColumn> columns, Signals& signals) {
  bool has_difference = false;
  for (const Finding& finding : findings.all) {
    const size_t signal =
        kSignalOfFinding[static_cast<size_t>(finding.part)][static_cast<size_t>(finding.agreement)];
    // A description names many models, and a remark many names.
    const bool is_aside = !columns[finding.column].subject &&
                          (finding.part > Part::kAddress || finding.part == Part::kName);
    if (signal != 0 && !is_aside)
      signals.values[signal] = std::min(signals.values[signal] + 1, 2.0F);
    if (finding.part == Part::kGiven) signals["given_doubt"] += finding.gap;
    if (finding.part == Part::kYear) signals["year_gap"] += finding.gap;
    if (finding.part == Part::kAmount)
      signals["amount_gap"] = std::max(signals["amount_gap"], finding.gap);
    has_difference = has_difference || SeverityOf(finding, columns) != Severity::kNone;
  }
  if (has_difference)
    signals[FindConflict(findings, columns) ? Signal("conflict") : Signal("lifted_conflict")] = 1;
}

}  // namespace akin
