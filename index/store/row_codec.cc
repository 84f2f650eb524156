#include "index/store/row_codec.h"

#include <xxhash.h>

namespace akin {
namespace {

constexpr unsigned kMore = 0x80;

}  // namespace

void EncodeCells(std::span<const std::string_view> cells, std::string& encoded) {
  encoded.clear();
  for (const std::string_view cell : cells) {
    size_t tag = cell.size() + 1;
    for (; tag >= kMore; tag >>= 7) encoded += static_cast<char>(tag | kMore);
    encoded += static_cast<char>(tag);
    encoded += cell;
  }
}

bool DecodeCells(std::string_view encoded, std::vector<std::string_view>& cells) {
  cells.clear();
  while (!encoded.empty()) {
    size_t tag = 0;
    for (unsigned shift = 0, byte = kMore; byte >= kMore; shift += 7) {
      if (encoded.empty() || shift >= 64) return false;
      byte = static_cast<unsigned char>(encoded.front());
      encoded.remove_prefix(1);
      tag |= size_t{byte & ~kMore} << shift;
    }
    const size_t length = tag == 0 ? 0 : tag - 1;
    if (length > encoded.size()) return false;
    cells.push_back(encoded.substr(0, length));
    encoded.remove_prefix(length);
  }
  return true;
}

uint64_t RowChecksum(std::string_view key, std::string_view encoded) {
  return XXH3_64bits_withSeed(encoded.data(), encoded.size(), XXH3_64bits(key.data(), key.size()));
}

}  // namespace akin
