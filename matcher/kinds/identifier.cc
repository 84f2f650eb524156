#include "matcher/kinds/identifier.h"

#include <algorithm>

#include "base/edit_distance.h"

namespace akin {

WordMatch RelateIdentifiers(const Word& a, const Word& b) {
  constexpr size_t kShortestWithTwoSlips = 7;
  const auto [shorter, longer] = std::minmax(a.spelling.length, b.spelling.length);
  const int most = longer >= kShortestWithTwoSlips ? 2 : 1;
  if (shorter < 3 || longer > shorter + most ||
      CountBits(a.spelling.symbols ^ b.spelling.symbols) > 2 * most)
    return {};
  const int slips = EditDistance(a.text(), b.text());
  if (slips > most) return {};
  // The longer an identifier is, the fewer others lie so near by chance.
  const auto length = static_cast<float>(longer);
  return {a.is_number() ? Relation::kOtherNumber : Relation::kTypo,
          slips == 1 ? 1 - 1 / length : 0.6F,
          slips == 1 ? std::clamp(0.09F * length, 0.1F, 0.6F) : std::min(0.02F * length, 0.35F)};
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
