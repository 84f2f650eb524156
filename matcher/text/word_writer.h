// Collects the words that kinds read from the values of one row.

#ifndef AKIN_MATCHER_TEXT_WORD_WRITER_H_
#define AKIN_MATCHER_TEXT_WORD_WRITER_H_

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "matcher/text/tokenizer.h"
#include "matcher/text/word.h"

namespace akin {

// Owns the text of its words, which lasts until Clear(). Not thread-safe.
class WordWriter {
 public:
  void Clear();

  // The words that are added from now on are those of the text that `value` has read.
  void BeginValue(Tokenizer& value, uint8_t column);
  // Takes back all of them.
  void UndoValue();
  std::span<Word> value_words() { return std::span(row_.words).subspan(first_word_); }

  // Adds a word in its standard form. `extent` is where it was typed.
  void Add(std::u16string_view text, Script script, Extent extent, Part part, uint8_t flags = 0);
  // Adds word `i` of the tokenizer as it is.
  void Copy(size_t i, Part part = Part::kNone);
  void CopyAll(Part part = Part::kNone);
  // Adds `text` in place of `count` of the tokenizer's words, from word `first`.
  void Replace(size_t first, size_t count, std::u16string_view text, Part part);

  void AddSearchTerm(std::u16string_view text) {
    Add(text, Script::kDelimiter, {0, 1}, Part::kSearchTerm);
  }

  // Until then, the spellings of the words are bare.
  void PrepareToCompare();

  TokenizedRow& row() { return row_; }
  const TokenizedRow& row() const { return row_; }
  // The bytes that a word of row() was typed as.
  std::string_view SourceOf(size_t word) const { return sources_[word]; }

 private:
  using Block = std::array<char16_t, 2048>;

  std::u16string_view Keep(std::u16string_view text);
  void Append(Word word, Extent extent, Part part);

  TokenizedRow row_;
  std::vector<std::string_view> sources_;
  Tokenizer* value_ = nullptr;
  size_t first_word_ = 0;
  uint8_t column_ = 0;
  // Text is kept in blocks so that it never moves.
  std::vector<std::unique_ptr<Block>> blocks_;
  size_t block_ = 0;
  size_t used_ = 0;
};

}  // namespace akin

#endif  // AKIN_MATCHER_TEXT_WORD_WRITER_H_
