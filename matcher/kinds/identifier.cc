#include "matcher/kinds/identifier.h"

#include <algorithm>

#include "base/edit_distance.h"

namespace akin {

WordMatch RelateIdentifiers(const Word& a, const Word& b) {
  constexpr int kMostChangedBits = 2;
  const auto [shorter, longer] = std::minmax(a.spelling.length, b.spelling.length);
  if (shorter < 3 || longer > shorter + 1 ||
      CountBits(a.spelling.symbols ^ b.spelling.symbols) > kMostChangedBits ||
      EditDistance(a.text(), b.text()) > 1) {
    return {};
  }
  // The longer an identifier is, the fewer others lie one slip away by chance.
  return {a.is_number() ? Relation::kOtherNumber : Relation::kTypo,
          1 - 1 / static_cast<float>(longer),
          std::clamp(0.09F * static_cast<float>(longer), 0.1F, 0.6F)};
}

bool IsFillerNumber(std::u16string_view digits) {
  constexpr size_t kShortest = 5;
  constexpr size_t kShortestCount = 9;
  if (digits.size() < kShortest) return false;
  return digits.find_first_not_of(digits.front()) == std::u16string_view::npos ||
         (digits.size() >= kShortestCount &&
          std::u16string_view(u"01234567890").find(digits) != std::u16string_view::npos);
}

}  // namespace akin
