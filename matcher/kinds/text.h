// Differences between two texts that name two things, whatever the things are.

#ifndef AKIN_MATCHER_KINDS_TEXT_H_
#define AKIN_MATCHER_KINDS_TEXT_H_

#include "matcher/kinds/finding.h"

namespace akin {

// Adds findings about opposite words (East, West), labels (Vitamin C, Vitamin D), and numbers in
// texts that are otherwise alike (Fund II, Fund III).
void JudgeWording(const ValuePair& values, Findings& findings);

}  // namespace akin

#endif  // AKIN_MATCHER_KINDS_TEXT_H_
