// Lets a search find International Business Machines by IBM.

#ifndef AKIN_MATCHER_KINDS_ACRONYM_H_
#define AKIN_MATCHER_KINDS_ACRONYM_H_

#include <span>
#include <string>
#include <string_view>

#include "matcher/text/word_writer.h"

namespace akin {

// The search term that a row has if its initials are `letters`.
std::u16string AcronymTerm(std::u16string_view letters);

// Adds the search terms of the value that `out` has just been given, with its legal form and
// without.
void AddAcronymTerms(WordWriter& out);

}  // namespace akin

#endif  // AKIN_MATCHER_KINDS_ACRONYM_H_
