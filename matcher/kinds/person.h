// People's names: titles, given, middle and family names, and Jr.

#ifndef AKIN_MATCHER_KINDS_PERSON_H_
#define AKIN_MATCHER_KINDS_PERSON_H_

#include <cstdint>

namespace akin {

// Whether the built-in lists have a word with this hash.
bool IsGivenName(uint64_t hash);
bool IsSurname(uint64_t hash);

}  // namespace akin

#endif  // AKIN_MATCHER_KINDS_PERSON_H_
