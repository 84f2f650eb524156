// Turns the compared cells of a row into words.

#ifndef AKIN_INDEX_TOKENS_ROW_READER_H_
#define AKIN_INDEX_TOKENS_ROW_READER_H_

#include <compare>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "base/rows.h"
#include "index/tokens/definition.h"
#include "matcher/align/aligner.h"
#include "matcher/text/tokenizer.h"
#include "matcher/text/word.h"

namespace akin {

// Rows have the same key when they are equal on all compared columns, after normalising.
struct RecordKey {
  auto operator<=>(const RecordKey&) const = default;

  // Hashes of the exact columns, and of the fuzzy ones.
  uint64_t exact = 0;
  uint64_t fuzzy = 0;
};

// The fuzzy columns of `definition`, with weights whose mean is 1.
std::vector<FuzzyColumn> FuzzyColumnsOf(const Definition& definition);

// Not thread-safe.
class RowReader {
 public:
  enum class Cells : uint8_t { kWholeHeader, kComparedOnly };

  // `definition` is valid, and outlives the reader.
  RowReader(const Definition& definition, Cells cells);

  // `number` counts from 1, and is for the message. What the reader gives lasts until the next row.
  absl::Status Read(Row row, size_t number);

  TokenizedRow& tokenized() { return tokenized_; }
  const TokenizedRow& tokenized() const { return tokenized_; }
  RecordKey key() const { return key_; }
  bool blank() const { return blank_; }

  // As they were typed: the words first..last, which are in one column.
  std::string_view Source(size_t first, size_t last) const;

  // Of the column that a word is in.
  const std::string& ColumnName(size_t word) const {
    return definition_.columns[fuzzy_[tokenized_.words[word].column]].name;
  }

 private:
  const Definition& definition_;
  size_t width_;
  std::vector<size_t> positions_;
  std::vector<Tokenizer> tokenizers_;
  std::vector<size_t> fuzzy_;
  std::vector<std::string_view> cells_;
  TokenizedRow tokenized_;
  TokenizedRow unused_;
  RecordKey key_;
  bool blank_ = true;
};

}  // namespace akin

#endif  // AKIN_INDEX_TOKENS_ROW_READER_H_
