// Which unequal words can be one name: nicknames, initials, other spellings and slips.

#ifndef AKIN_MATCHER_NAMES_NAME_RELATIONS_H_
#define AKIN_MATCHER_NAMES_NAME_RELATIONS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "matcher/align/word_match.h"
#include "matcher/text/word.h"

namespace akin {

// See WordRules::Relate().
std::optional<WordMatch> RelateNames(const Word& a, const Word& b);

// Appends the hashes of the listed names that RelateNames() links to `word`.
void AddOtherForms(const Word& word, std::vector<uint64_t>& hashes);

}  // namespace akin

#endif  // AKIN_MATCHER_NAMES_NAME_RELATIONS_H_
