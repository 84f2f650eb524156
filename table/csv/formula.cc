#include "table/csv/formula.h"

#include "absl/strings/ascii.h"
#include "base/number.h"

namespace akin {

bool NeedsFormulaEscape(std::string_view cell) {
  if (cell.empty() || absl::ascii_isalnum(cell.front())) return false;
  const size_t start = cell.find_first_not_of("' \t\r\n");
  if (start == std::string_view::npos) return false;
  cell.remove_prefix(start);
  if (cell[0] == '=' || cell[0] == '@') return true;
  if (cell[0] != '+' && cell[0] != '-') return false;
  return cell.find_first_not_of("0123456789 ().,-", 1) != std::string_view::npos &&
         !ParseAmount(cell, DecimalMark::kPoint) && !ParseAmount(cell, DecimalMark::kComma);
}

std::string_view WithoutFormulaEscape(std::string_view cell) {
  return cell.starts_with('\'') && NeedsFormulaEscape(cell) ? cell.substr(1) : cell;
}

}  // namespace akin
