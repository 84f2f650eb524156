// Cells as numbers, and numbers as cells.

#ifndef AKIN_CLEANSE_EXPRESSION_NUMBERS_H_
#define AKIN_CLEANSE_EXPRESSION_NUMBERS_H_

#include <optional>
#include <string>
#include <string_view>

#include "base/number.h"

struct sqlite3;

namespace akin::cleanse {

// Of true, t, yes and y, or their opposites, in any case.
std::optional<bool> ParseTruth(std::string_view text);

// To 15 digits, which a double is sure to keep: 3, 0.3, 0.00001.
std::string RealText(double number);

// Adds number(), nullif() and what term.h calls, and the collation akin_cells, which has blank
// cells first, then numbers by value, then all other text. akin_order is the same, but ends the
// statement with SQLITE_INTERRUPT when it meets a number with marks, such as $9.
void AddNumberFunctions(sqlite3* database);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_EXPRESSION_NUMBERS_H_
