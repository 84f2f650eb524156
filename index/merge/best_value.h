// Picks one of the values that the rows of a group have in a column.

#ifndef AKIN_INDEX_MERGE_BEST_VALUE_H_
#define AKIN_INDEX_MERGE_BEST_VALUE_H_

#include <cstdint>
#include <span>
#include <string_view>

namespace akin {

// Whether it has nothing but white space.
bool IsBlankCell(std::string_view cell);

struct RankedValue {
  std::string_view value;
  int64_t rank = 0;
};

// The value with the highest rank. Ties go to the more frequent, then the longer, then the first in
// byte order. `values` is not empty, and is reordered.
std::string_view BestValue(std::span<RankedValue> values);

}  // namespace akin

#endif  // AKIN_INDEX_MERGE_BEST_VALUE_H_
