// Turns the compared cells of a row into words.

#ifndef AKIN_INDEX_TOKENS_ROW_READER_H_
#define AKIN_INDEX_TOKENS_ROW_READER_H_

#include <compare>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "base/rows.h"
#include "index/tokens/definition.h"
#include "matcher/kinds/value_reader.h"
#include "matcher/text/word.h"
#include "matcher/text/word_writer.h"

namespace akin {

// Rows have the same key when they are equal on all compared columns, after normalising.
struct RecordKey {
  auto operator<=>(const RecordKey&) const = default;

  // Hashes of the exact columns, and of the fuzzy ones.
  uint64_t exact = 0;
  uint64_t fuzzy = 0;
};

// Not thread-safe.
class RowReader {
 public:
  enum class Cells : uint8_t {
    kWholeHeader,   // A reference row.
    kForIndex,      // The same, and its words include its search terms.
    kComparedOnly,  // An input, whose words can be compared. It has no alternatives.
  };

  // `definition` is valid, has its profiles, and outlives the reader.
  RowReader(const Definition& definition, Cells cells);

  // `number` counts from 1, and is for the message. What the reader gives lasts until the next row.
  absl::Status Read(Row row, size_t number);

  TokenizedRow& tokenized() { return words_.row(); }
  const TokenizedRow& tokenized() const { return words_.row(); }
  RecordKey key() const { return key_; }
  bool blank() const { return blank_; }
  std::span<const std::string_view> cells() const { return cells_; }

  // As they were typed: the words first..last. A space parts those of different columns.
  std::string Source(size_t first, size_t last) const;

  // Of the column that a word is in.
  const std::string& ColumnName(size_t word) const {
    return *fuzzy_names_[tokenized().words[word].column];
  }

 private:
  // One alternative of one column.
  struct ValueSource {
    const Column* column = nullptr;
    std::span<const size_t> parts;
    uint8_t fuzzy_column = 0;
    // Set for an exact column, or else `reader` is.
    std::unique_ptr<Tokenizer> exact;
    std::unique_ptr<ValueReader> reader;
    bool has_acronyms = false;
    bool is_last = false;
    std::string joined;
  };

  std::string_view ValueOf(ValueSource& source);
  bool ReadExact(ValueSource& source, std::string_view value);
  bool ReadFuzzy(ValueSource& source, std::string_view value);

  bool is_input_;
  size_t width_;
  std::vector<ColumnExpression> columns_;
  std::vector<ValueSource> sources_;
  std::vector<const std::string*> fuzzy_names_;

  std::vector<std::string_view> cells_;
  std::vector<std::string_view> parts_;
  WordWriter words_;
  RecordKey key_;
  bool blank_ = true;
};

}  // namespace akin

#endif  // AKIN_INDEX_TOKENS_ROW_READER_H_
