// Tells a slip in a Korean name from another name.

#ifndef AKIN_MATCHER_MODEL_KOREAN_NAMES_H_
#define AKIN_MATCHER_MODEL_KOREAN_NAMES_H_

#include "matcher/text/word.h"

namespace akin {

// Of two words that are alike: whether they are likelier to be two names. Nearly any change
// to a person's name gives another (김민수, 김민주), and so does a change of more than one jamo to
// any name (삼성전자, 삼성전기).
bool AreTwoKoreanNames(const Spelling& a, const Spelling& b);

}  // namespace akin

#endif  // AKIN_MATCHER_MODEL_KOREAN_NAMES_H_
