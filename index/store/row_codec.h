// A row as it is stored: each cell after a varint of its length plus one. Zero stands for NULL.

#ifndef AKIN_INDEX_STORE_ROW_CODEC_H_
#define AKIN_INDEX_STORE_ROW_CODEC_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace akin {

// Both replace the contents of their last argument, whose memory is reused.
void EncodeCells(std::span<const std::string_view> cells, std::string& encoded);
// NULL is read as an empty cell. False if `encoded` ends inside a cell.
bool DecodeCells(std::string_view encoded, std::vector<std::string_view>& cells);

uint64_t RowChecksum(std::string_view key, std::string_view encoded);

}  // namespace akin

#endif  // AKIN_INDEX_STORE_ROW_CODEC_H_
