#include "table/core/joined_columns.h"

#include <algorithm>

#include "absl/strings/str_split.h"
#include "base/names.h"
#include "base/status.h"

namespace akin {

std::vector<std::string> NamesIn(const std::string& expression) {
  std::vector<std::string> names = absl::StrSplit(expression, absl::ByAnyChar("+|"));
  // "C++" can only be a name.
  return std::ranges::count(names, "") > 0 ? std::vector{expression} : names;
}

std::vector<std::string> NamesOf(const ColumnExpression& expression,
                                 const std::vector<std::string>& header) {
  std::vector<std::string> names;
  for (const std::vector<size_t>& parts : expression.alternatives) {
    for (const size_t part : parts) {
      if (std::ranges::count(names, header[part]) == 0) names.push_back(header[part]);
    }
  }
  return names;
}

absl::StatusOr<ColumnExpression> FindJoined(const TableReader& table,
                                            const std::string& expression) {
  absl::StatusOr<ColumnExpression> found = ColumnExpression::Parse(expression, table.header());
  if (found.ok()) return found;
  for (const absl::string_view piece : absl::StrSplit(expression, '|')) {
    const std::string alternative(piece);
    if (FindName(table.header(), alternative)) continue;
    for (const std::string& name : NamesIn(alternative)) {
      AKIN_RETURN_IF_ERROR(table.Find(name).status());
    }
  }
  return found;
}

}  // namespace akin
