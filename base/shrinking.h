// When a source has so few rows that it is more likely broken than changed.

#ifndef AKIN_BASE_SHRINKING_H_
#define AKIN_BASE_SHRINKING_H_

#include <cstdint>

namespace akin {

// True if nothing is left, or less than half of a table that is not tiny.
constexpr bool IsDrasticShrinking(uint64_t rows_before, uint64_t rows_after) {
  constexpr uint64_t kTinyTable = 20;
  return rows_after == 0 ? rows_before > 0
                         : rows_before >= kTinyTable && 2 * rows_after < rows_before;
}

}  // namespace akin

#endif  // AKIN_BASE_SHRINKING_H_
