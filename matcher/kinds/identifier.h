// What telephone numbers, e-mail addresses, dates and codes have in common.

#ifndef AKIN_MATCHER_KINDS_IDENTIFIER_H_
#define AKIN_MATCHER_KINDS_IDENTIFIER_H_

#include <string>
#include <string_view>

#include "matcher/align/word_match.h"
#include "matcher/text/tokenizer.h"
#include "matcher/text/word.h"

namespace akin {

// Of two unequal identifiers: alike if a slip or two part them, and otherwise unrelated, whatever
// they have in common.
WordMatch RelateIdentifiers(const Word& a, const Word& b);

inline Extent WholeOf(const Tokenizer& value) {
  return {0, static_cast<uint32_t>(value.text().size())};
}

// Such as 0000000 and 1234567890, which people type where they must type something.
bool IsFillerNumber(std::u16string_view digits);

}  // namespace akin

#endif  // AKIN_MATCHER_KINDS_IDENTIFIER_H_
