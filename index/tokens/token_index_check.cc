// TokenIndex::IsWellFormed(). Each check reads its arrays once, in order.

#include <algorithm>
#include <functional>

#include "index/tokens/token_index.h"

namespace akin {
namespace {

// Whether the fields fill the record, and give each of the columns at least one, in order.
bool IsWellFormedRecord(std::span<const uint32_t> cells, std::span<const uint8_t> labels,
                        size_t columns, size_t terms) {
  size_t columns_met = 0;
  for (size_t at = 0; at < cells.size();) {
    const size_t column = labels[at];
    if (column != columns_met && column + 1 != columns_met) return false;
    columns_met = column + 1;
    const size_t end = at + 1 + PackedRecord::CountOf(cells[at]);
    if (end > cells.size()) return false;
    while (++at < end) {
      const bool is_part = labels[at] < static_cast<uint8_t>(Part::kCount);
      if (!is_part || PackedRecord::TermOf(cells[at]) >= terms) return false;
    }
  }
  return columns_met == columns;
}

bool IsRisingBelow(std::span<const uint32_t> numbers, size_t end) {
  return numbers.empty() ||
         (numbers.back() < end &&
          std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end());
}

}  // namespace

bool TokenIndex::HasWellFormedRows(size_t width) const {
  if (!AreOffsetsInto(row_offsets_.all(), row_bytes_.size())) return false;
  for (size_t i = 0; i < row_count(); ++i) {
    if (row(i).CountCells() != width) return false;
  }
  return true;
}

bool TokenIndex::HasWellFormedRecords(size_t columns) const {
  if (!members_.IsWellFormed() || members_.size() != record_count() || !records_.IsWellFormed() ||
      records_.size() != record_count() || labels_.size() != records_.items.size() ||
      !std::ranges::is_sorted(keys_.all())) {
    return false;
  }
  std::vector<bool> has_record(row_count());
  for (RecordId record = 0; record < record_count(); ++record) {
    for (const uint32_t row : RowsOf(record)) {
      if (row >= row_count() || has_record[row]) return false;
      has_record[row] = true;
    }
    const auto labels = labels_.Between(records_.starts[record], records_.starts[record + 1]);
    if (RowsOf(record).empty() ||
        !IsWellFormedRecord(Packed(record), labels, columns, vocabulary_.size())) {
      return false;
    }
  }
  return true;
}

bool TokenIndex::HasWellFormedPostings() const {
  if (!postings_.IsWellFormed() || postings_.size() != vocabulary_.size() ||
      signatures_.size() != postings_.items.size()) {
    return false;
  }
  for (TermId term = 0; term < postings_.size(); ++term) {
    if (!IsRisingBelow(postings_[term], record_count())) return false;
  }
  return true;
}

bool TokenIndex::IsWellFormed(const Definition& definition) const {
  return HasWellFormedRows(definition.header.size()) && vocabulary_.IsWellFormed() &&
         HasWellFormedRecords(definition.profiles.size()) && HasWellFormedPostings();
}

}  // namespace akin
