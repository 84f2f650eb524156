// Reads numbers as people and spreadsheets write them.

#ifndef AKIN_BASE_NUMBER_H_
#define AKIN_BASE_NUMBER_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

namespace akin {

using Numeric = std::variant<int64_t, double>;

enum class DecimalMark : uint8_t { kPoint, kComma };

// Of text such as "007", " -1.50", "1e3", "１２" or "1,500". Thousands may be set apart by the
// other of point and comma, by an apostrophe or by a no-break space, but only in their usual
// places: with kPoint, "12,5" is no number.
std::optional<Numeric> ParseNumber(std::string_view text, DecimalMark mark = DecimalMark::kPoint);

// Also takes a currency or a percent sign, which it ignores, and "(1,200)" or "1,200-" for a
// negative amount.
std::optional<double> ParseAmount(std::string_view text, DecimalMark mark);

}  // namespace akin

#endif  // AKIN_BASE_NUMBER_H_
