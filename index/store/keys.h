// The keys of rows, and the checksums that bind each row to its key.

#ifndef AKIN_INDEX_STORE_KEYS_H_
#define AKIN_INDEX_STORE_KEYS_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/rows.h"
#include "index/tokens/definition.h"

namespace akin {

// No row may have such a key.
bool IsBlankKey(std::string_view key);

// Finds the keys of a valid definition's rows. For one thread at a time.
class KeyReader {
 public:
  explicit KeyReader(const Definition& definition);

  // Empty if the row is too short to have one.
  std::string_view operator()(Row row);

 private:
  size_t position_;
  std::vector<std::string_view> cells_;
};

struct KeyedRow {
  // The key's first bytes, which settle most comparisons without a cache miss.
  uint64_t prefix = 0;
  std::string_view key;
  size_t row = 0;
};

// In SQLite's order. INVALID_ARGUMENT names, as "reference row N", a row of the wrong width or with
// a blank or repeated key.
absl::StatusOr<std::vector<KeyedRow>> SortByKey(const Definition& definition, const Rows& rows);

// Of a packed row, or of the value of a ResolutionEntry.
uint64_t ValueChecksum(std::string_view key, std::string_view value);

// Identifies a set of rows or of entries, whatever their order.
struct TableTally {
  uint64_t count = 0;
  // The sum of their checksums.
  uint64_t total = 0;

  void Add(std::string_view key, std::string_view value) {
    *this = {count + 1, total + ValueChecksum(key, value)};
  }
  void Remove(std::string_view key, std::string_view value) {
    *this = {count - 1, total - ValueChecksum(key, value)};
  }

  bool operator==(const TableTally&) const = default;
};

}  // namespace akin

#endif  // AKIN_INDEX_STORE_KEYS_H_
