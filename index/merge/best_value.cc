#include "index/merge/best_value.h"

#include <algorithm>
#include <cstddef>
#include <tuple>

#include "absl/strings/ascii.h"

namespace akin {

bool IsBlankCell(std::string_view cell) { return std::ranges::all_of(cell, absl::ascii_isspace); }

std::string_view BestValue(std::span<RankedValue> values) {
  std::ranges::sort(values, {}, &RankedValue::value);
  std::string_view best;
  std::tuple<int64_t, ptrdiff_t, size_t> highest(INT64_MIN, 0, 0);
  for (auto run = values.begin(); run != values.end();) {
    const auto end =
        std::ranges::upper_bound(run, values.end(), run->value, {}, &RankedValue::value);
    const std::tuple merit(std::ranges::max_element(run, end, {}, &RankedValue::rank)->rank,
                           end - run, run->value.size());
    if (merit > highest) {
      best = run->value;
      highest = merit;
    }
    run = end;
  }
  return best;
}

}  // namespace akin
