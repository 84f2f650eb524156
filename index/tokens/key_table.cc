#include "index/tokens/key_table.h"

#include <bit>

#include "absl/hash/hash.h"

namespace akin {

KeyTable::KeyTable(const TokenIndex& index, size_t column)
    : index_(index),
      column_(column),
      slots_(ArrayOf<Slot>(std::bit_ceil(index.row_count() * 3 / 2 + 1))) {
  std::vector<RecordId> records(index.row_count(), kNone);
  for (RecordId record = 0; record < index.record_count(); ++record) {
    for (const uint32_t row : index.RowsOf(record)) records[row] = record;
  }
  for (uint32_t row = 0; row < index.row_count(); ++row) {
    size_t i = FirstSlotOf(index.row(row).Cell(column));
    while (slots_[i].row != kNone) i = (i + 1) & (slots_.size() - 1);
    slots_[i] = {row, records[row]};
  }
}

size_t KeyTable::FirstSlotOf(std::string_view key) const {
  return absl::HashOf(key) & (slots_.size() - 1);
}

std::optional<FoundRow> KeyTable::Find(std::string_view key) const {
  for (size_t i = FirstSlotOf(key); slots_[i].row != kNone; i = (i + 1) & (slots_.size() - 1)) {
    const auto [row, record] = slots_[i];
    if (index_.row(row).Cell(column_) != key) continue;
    return FoundRow{index_.row(row), record == kNone ? std::nullopt : std::optional(record)};
  }
  return std::nullopt;
}

}  // namespace akin
