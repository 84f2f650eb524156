#include "index/store/keys.h"

#include <xxhash.h>

#include <algorithm>
#include <tuple>

#include "base/status.h"

namespace akin {
namespace {

uint64_t PrefixOf(std::string_view key) {
  uint64_t prefix = 0;
  for (size_t i = 0; i < sizeof prefix; ++i) {
    prefix = prefix << 8 | (i < key.size() ? static_cast<unsigned char>(key[i]) : 0);
  }
  return prefix;
}

}  // namespace

bool IsBlankKey(std::string_view key) {
  return key.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

KeyReader::KeyReader(const Definition& definition) : position_(KeyPosition(definition)) {}

std::string_view KeyReader::operator()(Row row) {
  row.Unpack(cells_);
  return position_ < cells_.size() ? cells_[position_] : std::string_view();
}

absl::StatusOr<std::vector<KeyedRow>> SortByKey(const Definition& definition, const Rows& rows) {
  const size_t position = KeyPosition(definition);
  std::vector<KeyedRow> sorted;
  sorted.reserve(rows.size());
  std::vector<std::string_view> cells;
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i].Unpack(cells);
    if (cells.size() != definition.header.size()) {
      return Invalid("reference row {}: give {} values, not {}.", i + 1, definition.header.size(),
                     cells.size());
    }
    const std::string_view key = cells[position];
    if (IsBlankKey(key)) {
      return Invalid("reference row {}: the key \"{}\" is blank. Give every row a key.", i + 1,
                     definition.key);
    }
    sorted.push_back({PrefixOf(key), key, i});
  }
  // Merging is quick on keys that come in runs.
  std::ranges::stable_sort(sorted, [](const KeyedRow& a, const KeyedRow& b) {
    return std::tie(a.prefix, a.key) < std::tie(b.prefix, b.key);
  });
  const auto twin = std::ranges::adjacent_find(sorted, [](const KeyedRow& a, const KeyedRow& b) {
    return a.prefix == b.prefix && a.key == b.key;
  });
  if (twin == sorted.end()) return sorted;
  return Invalid(
      "reference row {}: the key \"{}\" is a duplicate of that at reference row {}. Remove one of "
      "the rows, or choose a column that is unique.",
      twin[1].row + 1, definition.key, twin[0].row + 1);
}

uint64_t ValueChecksum(std::string_view key, std::string_view value) {
  return XXH3_64bits_withSeed(value.data(), value.size(), XXH3_64bits(key.data(), key.size()));
}

}  // namespace akin
