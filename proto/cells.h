// Cells to and from the messages that carry them, with their NULLs.

#ifndef AKIN_PROTO_CELLS_H_
#define AKIN_PROTO_CELLS_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "akin/v1/table.pb.h"
#include "base/null.h"

namespace akin {

inline void AddCell(std::string_view cell, v1::Row& row) {
  if (IsNull(cell)) row.add_nulls(row.values_size());
  row.add_values()->assign(cell);
}

// Appends views of `values`. A position in `nulls` that has no value is ignored.
inline void AppendCells(const google::protobuf::RepeatedPtrField<std::string>& values,
                        const google::protobuf::RepeatedField<uint32_t>& nulls,
                        std::vector<std::string_view>& cells) {
  const size_t first = cells.size();
  cells.insert(cells.end(), values.begin(), values.end());
  for (const uint32_t position : nulls) {
    if (first + position < cells.size()) cells[first + position] = kNull;
  }
}

}  // namespace akin

#endif  // AKIN_PROTO_CELLS_H_
