#include "index/rows.h"

namespace akin {
namespace {

constexpr unsigned kMore = 0x80;

std::string_view TakeCell(std::string_view& packed) {
  size_t length = 0;
  for (int shift = 0; !packed.empty() && shift < 64; shift += 7) {
    const auto byte = static_cast<unsigned char>(packed.front());
    packed.remove_prefix(1);
    length |= size_t{byte & ~kMore} << shift;
    if (byte < kMore) break;
  }
  const std::string_view cell = packed.substr(0, length);
  packed.remove_prefix(cell.size());
  return cell;
}

}  // namespace

void Row::Unpack(std::vector<std::string_view>& cells) const {
  cells.clear();
  for (std::string_view rest = packed_; !rest.empty();) cells.push_back(TakeCell(rest));
}

bool Row::Precedes(Row other) const {
  std::string_view mine = packed_;
  std::string_view theirs = other.packed_;
  while (!mine.empty() && !theirs.empty()) {
    const int order = TakeCell(mine).compare(TakeCell(theirs));
    if (order != 0) return order < 0;
  }
  return !theirs.empty();
}

void Rows::AddCell(std::string_view cell) {
  size_t length = cell.size();
  for (; length >= kMore; length >>= 7) bytes_.push_back(static_cast<char>(length | kMore));
  bytes_.push_back(static_cast<char>(length));
  bytes_.append(cell);
}

}  // namespace akin
