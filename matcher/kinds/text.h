// Differences between two texts that name two things, whatever the things are.

#ifndef AKIN_MATCHER_KINDS_TEXT_H_
#define AKIN_MATCHER_KINDS_TEXT_H_

#include <optional>

#include "matcher/kinds/finding.h"

namespace akin {

// For two words that look alike and yet are not, such as AA and AAA or salted and unsalted: how
// alike they are, with little trust. See WordRules::Relate().
std::optional<WordMatch> RelateLookalikes(const Word& a, const Word& b);

// Adds findings about opposite words (East, West), labels (Vitamin C, Vitamin D), and numbers in
// texts that are otherwise alike (Fund II, Fund III).
void JudgeWording(const ValuePair& values, Findings& findings);

}  // namespace akin

#endif  // AKIN_MATCHER_KINDS_TEXT_H_
