// The forms of a value's words, any of which a person may start to type.

#ifndef AKIN_INDEX_SUGGEST_WORD_FORMS_H_
#define AKIN_INDEX_SUGGEST_WORD_FORMS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "index/suggest/keystrokes.h"
#include "matcher/text/options.h"

namespace akin::suggest {

// How a form stands in its value.
enum FormFlag : uint8_t {
  kStartsValue = 1,
  // It is a word as the row has it. That word's other forms follow.
  kStartsWord = 2,
  // The word is a legal form or an article, which people seldom type.
  kMinor = 4,
  // It starts inside its word.
  kInner = 8,
};
inline constexpr int kFormFlagBits = 4;

// Calls `visit(keys, flags)` for each word, and then for its other forms:
//
//   한빛도서관 -> ㅎㅂㄷㅅㄱ, 빛도서관, 도서관, 서관      212-555-0147 -> 2125550147, 5550147
void ForEachForm(const KeyText& value, ColumnKind kind,
                 absl::FunctionRef<void(Keys keys, uint8_t flags)> visit);

}  // namespace akin::suggest

#endif  // AKIN_INDEX_SUGGEST_WORD_FORMS_H_
