// Rows of text cells, packed into one buffer.

#ifndef AKIN_BASE_ROWS_H_
#define AKIN_BASE_ROWS_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace akin {

// A view of one row. Its bytes are the cells in turn, each after a LEB128 varint of its length plus
// one. A zero stands for NULL (base/null.h). rows.db stores these bytes as they are.
class Row {
 public:
  Row() = default;
  explicit Row(std::string_view packed) : packed_(packed) {}

  std::string_view packed() const { return packed_; }

  // Replaces the contents of `cells`, whose memory is reused.
  void Unpack(std::vector<std::string_view>& cells) const;

  std::vector<std::string_view> Cells() const {
    std::vector<std::string_view> cells;
    Unpack(cells);
    return cells;
  }

  size_t CountCells() const;

  // Empty if the row has no such cell.
  std::string_view Cell(size_t position) const;

  // Whether this row sorts before `other`, cell by cell.
  bool Precedes(Row other) const;

 private:
  std::string_view packed_;
};

class Rows {
 public:
  Rows() = default;
  Rows(std::initializer_list<std::vector<std::string_view>> rows) {
    for (const auto& cells : rows) Add(cells);
  }

  // Takes any range of things that convert to std::string_view.
  template <typename Cells>
  void Add(const Cells& cells) {
    for (const auto& cell : cells) AddCell(cell);
    EndRow();
  }

  void Add(Row row) {
    bytes_.append(row.packed());
    EndRow();
  }

  void AddCell(std::string_view cell);
  void EndRow() { offsets_.push_back(bytes_.size()); }

  size_t size() const { return offsets_.size() - 1; }
  bool empty() const { return size() == 0; }

  // Valid until the next addition.
  Row operator[](size_t i) const {
    return Row(std::string_view(bytes_).substr(offsets_[i], offsets_[i + 1] - offsets_[i]));
  }

  std::span<const char> bytes() const { return bytes_; }
  std::span<const uint64_t> offsets() const { return offsets_; }

 private:
  std::string bytes_;
  std::vector<uint64_t> offsets_ = {0};
};

}  // namespace akin

#endif  // AKIN_BASE_ROWS_H_
