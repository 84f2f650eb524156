// Cells as numbers, and numbers as cells.

#ifndef AKIN_CLEANSE_EXPRESSION_NUMBERS_H_
#define AKIN_CLEANSE_EXPRESSION_NUMBERS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

struct sqlite3;

namespace akin::cleanse {

using Numeric = std::variant<int64_t, double>;

// Of text such as "007", " -1.50" or "1e3", but not "1,000" or "12 kg".
std::optional<Numeric> ParseNumber(std::string_view text);

// Of true, t, yes and y, or their opposites, in any case.
std::optional<bool> ParseTruth(std::string_view text);

// To 15 digits, which a double is sure to keep: 3, 0.3, 0.00001.
std::string RealText(double number);

// Adds number(), nullif() and what term.h calls, and the collation akin_cells, which has blank
// cells first, then numbers by value, then all other text. akin_order is the same, but ends the
// statement with SQLITE_INTERRUPT when it meets a number with marks, such as 1,500.
void AddNumberFunctions(sqlite3* database);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_EXPRESSION_NUMBERS_H_
