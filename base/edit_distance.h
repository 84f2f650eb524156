// How many typing errors lie between two words.

#ifndef AKIN_BASE_EDIT_DISTANCE_H_
#define AKIN_BASE_EDIT_DISTANCE_H_

#include <cstddef>
#include <string_view>

namespace akin {

inline constexpr size_t kMaxEditLength = 64;

// The least number of insertions, deletions, substitutions and swaps of neighbours, with no symbol
// edited twice. Neither word is longer than kMaxEditLength.
int EditDistance(std::u16string_view a, std::u16string_view b);

}  // namespace akin

#endif  // AKIN_BASE_EDIT_DISTANCE_H_
