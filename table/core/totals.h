// Recognises the rows of totals and subtotals that people put below their data.

#ifndef AKIN_TABLE_CORE_TOTALS_H_
#define AKIN_TABLE_CORE_TOTALS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace akin {

class TotalsDetector {
 public:
  enum class Row : uint8_t {
    kData,
    // It has a label such as "Total" and then only numbers, but a firm may have that name.
    kLabelledOnly,
    // The same, and one of its numbers is the sum of those above.
    kTotals,
  };

  // Takes every row of a table, in order. All have the same length.
  Row Classify(std::span<const std::string_view> row);

 private:
  struct Sums {
    double all = 0;
    double since_subtotal = 0;
    // Whether the column has been 1, 2, 3...
    bool counts_rows = true;
    // The count of text cells minus that of numbers. Once it is high, the column is not parsed.
    int64_t text_minus_numbers = 0;
  };

  void Add(std::span<const std::string_view> row);

  std::vector<Sums> columns_;
  uint64_t rows_ = 0;
};

}  // namespace akin

#endif  // AKIN_TABLE_CORE_TOTALS_H_
