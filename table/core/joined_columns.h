// Finds the columns that a ColumnExpression such as "first+last|alias" names.

#ifndef AKIN_TABLE_CORE_JOINED_COLUMNS_H_
#define AKIN_TABLE_CORE_JOINED_COLUMNS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/column_expression.h"
#include "table/core/table.h"

namespace akin {

// The names between the signs, for use while the header is not known. `expression` may yet turn out
// to be one column's name.
std::vector<std::string> NamesIn(const std::string& expression);

// The names in `header` of the columns that take part, each once and in order.
std::vector<std::string> NamesOf(const ColumnExpression& expression,
                                 const std::vector<std::string>& header);

// A column that is missing gets the error of TableReader::Find().
absl::StatusOr<ColumnExpression> FindJoined(const TableReader& table,
                                            const std::string& expression);

}  // namespace akin

#endif  // AKIN_TABLE_CORE_JOINED_COLUMNS_H_
