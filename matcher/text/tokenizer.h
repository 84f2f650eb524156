// Cuts the values of one column into words.

#ifndef AKIN_MATCHER_TEXT_TOKENIZER_H_
#define AKIN_MATCHER_TEXT_TOKENIZER_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "matcher/text/normalizer.h"
#include "matcher/text/options.h"
#include "matcher/text/word.h"

namespace akin {

// A range of the symbols of a normalised value.
struct Extent {
  uint32_t begin = 0;
  uint32_t end = 0;
};

// A word ends at a delimiter and where the script changes. A number is one word, and so is each Han
// character. What it gives lasts until the next value. Not thread-safe.
class Tokenizer {
 public:
  explicit Tokenizer(const TextOptions& options);

  // Makes `value` the subject of the calls below. False if it is not UTF-8.
  [[nodiscard]] bool Read(std::string_view value);

  const NormalText& text() const { return text_; }

  // They are cut out when they are first asked for, and their spellings are bare.
  std::span<const Word> words() {
    if (!is_split_) Split(0);
    return words_;
  }
  // Makes words() those from the symbol `begin` on.
  void Split(size_t begin);
  // After words().
  Extent ExtentOf(size_t word) const { return extents_[word]; }

  // The bytes of the value that these symbols came from.
  std::string_view Source(Extent extent) const;

 private:
  size_t ReadLetters(size_t begin);

  Normalizer normalizer_;
  bool reads_numbers_;
  std::string_view value_;
  NormalText text_;
  bool is_split_ = false;
  std::u16string spellings_;
  std::vector<Word> words_;
  std::vector<Extent> extents_;
};

}  // namespace akin

#endif  // AKIN_MATCHER_TEXT_TOKENIZER_H_
