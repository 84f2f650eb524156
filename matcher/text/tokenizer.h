// Cuts the values of one column into words.

#ifndef AKIN_MATCHER_TEXT_TOKENIZER_H_
#define AKIN_MATCHER_TEXT_TOKENIZER_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "matcher/text/normalizer.h"
#include "matcher/text/options.h"
#include "matcher/text/word.h"

namespace akin {

// A word ends at a delimiter and where the script changes. A number is one word, and so is each Han
// character. Not thread-safe.
class Tokenizer {
 public:
  explicit Tokenizer(const TextOptions& options);

  // Adds `value` to `row` as its next field. The words point into this tokenizer, until its next
  // use. False if `value` is not UTF-8.
  [[nodiscard]] bool Append(std::string_view value, TokenizedRow& row);

  // Of the last value: its normalised text, and the bytes that its words first..last came from.
  std::u16string_view normalised() const { return text_.symbols; }
  std::string_view Source(size_t first, size_t last) const;

 private:
  struct Extent {
    uint32_t begin = 0;
    uint32_t end = 0;
  };

  size_t ReadLetters(size_t begin);

  Normalizer normalizer_;
  bool reads_numbers_;
  std::string_view value_;
  NormalText text_;
  std::u16string spellings_;
  std::vector<Extent> extents_;
};

}  // namespace akin

#endif  // AKIN_MATCHER_TEXT_TOKENIZER_H_
