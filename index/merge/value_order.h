// Orders the values of a column by what they mean.

#ifndef AKIN_INDEX_MERGE_VALUE_ORDER_H_
#define AKIN_INDEX_MERGE_VALUE_ORDER_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/number.h"

namespace akin {

// "1,500" and "03/04/2020" can each be read in two ways, and the rest of the column says which.
class ValueOrder {
 public:
  // As numbers where they are, else as text. `column` is all of it, or a fair sample.
  static ValueOrder OfNumbers(std::span<const std::string_view> column);
  // The same, but with dates in place of numbers if the column has more of those.
  static ValueOrder OfDatesOrNumbers(std::span<const std::string_view> column);

  // For each value, a number that grows with it, or shrinks unless `highest`. Either way a blank
  // gets 0, and text such as "n/a" gets less than any number or date.
  std::vector<uint32_t> Rank(std::span<const std::string_view> values, bool highest = true) const;

 private:
  std::optional<double> NumberOf(std::string_view value) const;

  DecimalMark mark_ = DecimalMark::kPoint;
  bool has_dates_ = false;
  bool day_first_ = false;
};

}  // namespace akin

#endif  // AKIN_INDEX_MERGE_VALUE_ORDER_H_
