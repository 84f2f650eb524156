// Where in a file each row was, for messages.

#ifndef AKIN_TABLE_CORE_LINE_NUMBERS_H_
#define AKIN_TABLE_CORE_LINE_NUMBERS_H_

#include <cstdint>
#include <iterator>
#include <map>

namespace akin {

class LineNumbers {
 public:
  // Takes the line of the next row. Both are counted from 1.
  void Add(uint64_t line) {
    const uint64_t offset = line - ++rows_;
    if (offset != offsets_.rbegin()->second) offsets_.emplace(rows_, offset);
  }

  uint64_t LineOf(uint64_t row) const { return row + std::prev(offsets_.upper_bound(row))->second; }

 private:
  uint64_t rows_ = 0;
  // From each row on, how far line numbers are ahead of row numbers. Most files need one entry.
  std::map<uint64_t, uint64_t> offsets_ = {{0, 1}};
};

}  // namespace akin

#endif  // AKIN_TABLE_CORE_LINE_NUMBERS_H_
