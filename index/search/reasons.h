// Puts what the kinds found into sentences, with the user's own words.

#ifndef AKIN_INDEX_SEARCH_REASONS_H_
#define AKIN_INDEX_SEARCH_REASONS_H_

#include <functional>
#include <string>
#include <vector>

#include "matcher/align/alignment.h"
#include "matcher/kinds/finding.h"

namespace akin {

// The text that some words of a row were typed as.
using TypedText = std::function<std::string(WordRange)>;

// Differences that keep rows apart come first, and what they share comes last.
std::vector<std::string> ReasonsOf(const Findings& findings, const Alignment& alignment,
                                   const TypedText& of_input, const TypedText& of_row);

}  // namespace akin

#endif  // AKIN_INDEX_SEARCH_REASONS_H_
