#include "base/rows.h"

#include "base/null.h"

namespace akin {
namespace {

constexpr unsigned kMore = 0x80;

std::string_view TakeCell(std::string_view& packed) {
  size_t tag = 0;
  for (int shift = 0; !packed.empty() && shift < 64; shift += 7) {
    const auto byte = static_cast<unsigned char>(packed.front());
    packed.remove_prefix(1);
    tag |= size_t{byte & ~kMore} << shift;
    if (byte < kMore) [[likely]]
      break;
  }
  if (tag == 0) return kNull;
  const std::string_view cell = packed.substr(0, tag - 1);
  packed.remove_prefix(cell.size());
  return cell;
}

}  // namespace

void Row::Unpack(std::vector<std::string_view>& cells) const {
  cells.clear();
  for (std::string_view rest = packed_; !rest.empty();) {
    const std::string_view cell = TakeCell(rest);
    cells.emplace_back(cell.data(), cell.size());  // Copying the view whole stalls the processor.
  }
}

size_t Row::CountCells() const {
  size_t count = 0;
  for (std::string_view rest = packed_; !rest.empty(); ++count) TakeCell(rest);
  return count;
}

std::string_view Row::Cell(size_t position) const {
  std::string_view rest = packed_;
  for (; position > 0; --position) TakeCell(rest);
  return TakeCell(rest);
}

bool Row::Precedes(Row other) const {
  std::string_view mine = packed_;
  std::string_view theirs = other.packed_;
  while (!mine.empty() && !theirs.empty()) {
    const int order = TakeCell(mine).compare(TakeCell(theirs));
    if (order != 0) return order < 0;
  }
  // Rows that differ only in which blanks are NULL still have an order.
  return mine.empty() && theirs.empty() ? packed_ < other.packed_ : !theirs.empty();
}

void Rows::AddCell(std::string_view cell) {
  size_t tag = IsNull(cell) ? 0 : cell.size() + 1;
  for (; tag >= kMore; tag >>= 7) bytes_.push_back(static_cast<char>(tag | kMore));
  bytes_.push_back(static_cast<char>(tag));
  bytes_.append(cell);
}

}  // namespace akin
