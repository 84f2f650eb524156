// Finds a row by its key.

#ifndef AKIN_INDEX_TOKENS_KEY_TABLE_H_
#define AKIN_INDEX_TOKENS_KEY_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/rows.h"
#include "index/tokens/token_index.h"

namespace akin {

struct FoundRow {
  Row row;
  // A row that is blank in all the fuzzy columns is in no record.
  std::optional<RecordId> record;
};

// Immutable.
class KeyTable {
 public:
  // `index` outlives the table. `column` is the key's position in the header.
  KeyTable(const TokenIndex& index, size_t column);

  std::optional<FoundRow> Find(std::string_view key) const;

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Slot {
    uint32_t row = kNone;
    RecordId record = kNone;
  };

  size_t FirstSlotOf(std::string_view key) const;

  const TokenIndex& index_;
  size_t column_;
  std::vector<Slot> slots_;
};

}  // namespace akin

#endif  // AKIN_INDEX_TOKENS_KEY_TABLE_H_
