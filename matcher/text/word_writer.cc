#include "matcher/text/word_writer.h"

#include <algorithm>

namespace akin {

void WordWriter::Clear() {
  row_.Clear();
  sources_.clear();
  block_ = used_ = 0;
}

void WordWriter::BeginValue(Tokenizer& value, uint8_t column) {
  value_ = &value;
  column_ = column;
  first_word_ = row_.words.size();
}

void WordWriter::PrepareToCompare() {
  for (Word& word : row_.words) word.spelling = Spelling::Of(word.text(), word.spelling.script);
}

void WordWriter::UndoValue() {
  row_.words.resize(first_word_);
  sources_.resize(first_word_);
}

std::u16string_view WordWriter::Keep(std::u16string_view text) {
  if (used_ + text.size() > std::tuple_size_v<Block>) {
    ++block_;
    used_ = 0;
  }
  if (block_ == blocks_.size()) blocks_.push_back(std::make_unique<Block>());
  char16_t* kept = blocks_[block_]->data() + used_;
  used_ += text.copy(kept, text.size());
  return {kept, text.size()};
}

void WordWriter::Append(Word word, Extent extent, Part part) {
  word.column = column_;
  word.part = part;
  row_.words.push_back(word);
  sources_.push_back(value_->Source(extent));
}

void WordWriter::Add(std::u16string_view text, Script script, Extent extent, Part part,
                     uint8_t flags) {
  if (text.empty()) return;
  text = Keep(text.substr(0, kMaxWordLength));
  Append({.spelling = Spelling::Bare(text, script), .hash = HashOf(text), .flags = flags}, extent,
         part);
}

void WordWriter::Copy(size_t i, Part part) {
  Word word = value_->words()[i];
  word.spelling.data = Keep(word.text()).data();
  Append(word, value_->ExtentOf(i), part);
}

void WordWriter::CopyAll(Part part) {
  for (size_t i = 0; i < value_->words().size(); ++i) Copy(i, part);
}

void WordWriter::Replace(size_t first, size_t count, std::u16string_view text, Part part) {
  const Word& word = value_->words()[first];
  const Script script = IsDigit(text.front())    ? Script::kNumber
                        : text.front() < u'\x80' ? Script::kAlphabet
                                                 : word.spelling.script;
  Add(text, script, {value_->ExtentOf(first).begin, value_->ExtentOf(first + count - 1).end}, part,
      word.flags & Word::kBracketed);
}

}  // namespace akin
