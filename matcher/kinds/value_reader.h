// Reads the values of one column by its kind.

#ifndef AKIN_MATCHER_KINDS_VALUE_READER_H_
#define AKIN_MATCHER_KINDS_VALUE_READER_H_

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "matcher/kinds/kind.h"
#include "matcher/text/options.h"
#include "matcher/text/tokenizer.h"
#include "matcher/text/word_writer.h"

namespace akin {

// The value of several columns as one. Numbers that are parts of one number get a dash between
// them: those of a date or a telephone number, and those of a Korean building or lot.
std::string JoinParts(std::span<const std::string_view> parts);

// Whether the text that `value` has read is a usual way to write "no value".
bool IsListedPlaceholder(Tokenizer& value);

// The same for values whose words are the same.
uint64_t HashOfWords(std::span<const Word> words);

// Not thread-safe.
class ValueReader {
 public:
  // `profile` outlives the reader.
  ValueReader(const TextOptions& options, const ColumnProfile& profile);

  // Adds the value's words to `out`, and none for a placeholder. False if it is not UTF-8. What the
  // words say they were typed as lasts until the next call.
  [[nodiscard]] bool Read(std::string_view value, uint8_t column, WordWriter& out);

  // Of the last value.
  std::u16string_view normalised() const { return tokenizer_.text().symbols; }

 private:
  void ReadWords(WordWriter& out);

  const ColumnProfile& profile_;
  const Kind& kind_;
  Tokenizer tokenizer_;
  absl::flat_hash_set<uint64_t> placeholders_;
  std::string retyped_;
};

}  // namespace akin

#endif  // AKIN_MATCHER_KINDS_VALUE_READER_H_
