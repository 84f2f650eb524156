// Keeps text from running as a formula when a spreadsheet opens a CSV file. The escape is an
// apostrophe before the cell.

#ifndef AKIN_TABLE_CSV_FORMULA_H_
#define AKIN_TABLE_CSV_FORMULA_H_

#include <string_view>

namespace akin {

// True for a formula such as =1+1 or @SUM(A1), and for one that apostrophes already precede, so
// that the escape can be undone. False for -5 and +82 2 555 0100.
bool NeedsFormulaEscape(std::string_view cell);

// Removes the apostrophe from a cell that was escaped.
std::string_view WithoutFormulaEscape(std::string_view cell);

}  // namespace akin

#endif  // AKIN_TABLE_CSV_FORMULA_H_
