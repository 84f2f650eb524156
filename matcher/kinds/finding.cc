#include "matcher/kinds/finding.h"

#include <algorithm>

namespace akin {

AlignedValue::AlignedValue(const TokenizedRow& row, std::span<const Coverage> covers,
                           WordRange range)
    : row_(row), covers_(covers), range_(range) {
  constexpr float kAsGoodAsEqual = 0.94F;
  for (size_t i = range.begin; i < range.end; ++i) {
    const uint64_t bit = Bit(word(i).part);
    present_ |= bit;
    (IsLinked(i) ? linked_ : unlinked_) |= bit;
    if (covers[i].trust < kAsGoodAsEqual || covers[i].relation == Relation::kTypo) inexact_ |= bit;
  }
}

WordRange AlignedValue::RangeOf(Part part) const {
  if (!Has(part)) return {};
  WordRange range = range_;
  while (word(range.begin).part != part) ++range.begin;
  while (word(range.end - 1).part != part) --range.end;
  return range;
}

Findings::WordSet AlignedValue::WordsOf(Part part) const {
  Findings::WordSet set = 0;
  if (!Has(part)) return set;
  for (size_t i = range_.begin; i < std::min<size_t>(range_.end, Findings::kMostInSet); ++i) {
    if (word(i).part == part) set |= Findings::WordSet{1} << i;
  }
  return set;
}

std::optional<Agreement> ValuePair::CompareWords(Part part) const {
  if (!a.Has(part) && !b.Has(part)) return std::nullopt;
  if (!a.Has(part) || !b.Has(part)) return Agreement::kOneSided;
  if (a.HasUnlinked(part) && b.HasUnlinked(part)) return Agreement::kDifferent;
  return a.IsExact(part) && b.IsExact(part) ? Agreement::kSame : Agreement::kNear;
}

std::optional<Agreement> ValuePair::CompareFirst(Part part) const {
  constexpr float kLeastTrust = 0.25F;
  if (!a.Has(part) && !b.Has(part)) return std::nullopt;
  if (!a.Has(part) || !b.Has(part)) return Agreement::kOneSided;
  const size_t i = a.RangeOf(part).begin;
  const size_t j = b.RangeOf(part).begin;
  if (a.word(i).hash == b.word(j).hash) return Agreement::kSame;
  if (a.cover(i).open() || a.cover(i).partner != j || a.cover(i).trust < kLeastTrust)
    return Agreement::kDifferent;
  return a.cover(i).relation == Relation::kSameNumber ? Agreement::kSame : Agreement::kNear;
}

}  // namespace akin
