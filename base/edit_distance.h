// How many slips of the hand lie between two words.

#ifndef AKIN_BASE_EDIT_DISTANCE_H_
#define AKIN_BASE_EDIT_DISTANCE_H_

#include <string_view>

namespace akin {

// The least number of insertions, deletions, substitutions and swaps of neighbours, with no symbol
// edited twice. Neither word is longer than kMaxWordLength.
int EditDistance(std::u16string_view a, std::u16string_view b);

}  // namespace akin

#endif  // AKIN_BASE_EDIT_DISTANCE_H_
