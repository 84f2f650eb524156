// Whether the built-in lists know a word as a name.

#ifndef AKIN_MATCHER_NAMES_KNOWN_NAMES_H_
#define AKIN_MATCHER_NAMES_KNOWN_NAMES_H_

#include <cstdint>
#include <string_view>

namespace akin {

// By the word's hash.
bool IsGivenName(uint64_t hash);
bool IsSurname(uint64_t hash);
// In Hangul or in Latin letters.
bool IsKoreanSurname(uint64_t hash);

// Whether each of one or two syllables is usual in a given name.
bool IsKoreanGivenName(std::u16string_view jamo);

}  // namespace akin

#endif  // AKIN_MATCHER_NAMES_KNOWN_NAMES_H_
