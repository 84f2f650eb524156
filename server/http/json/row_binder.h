// Turns objects that are keyed by column into the API's rows.

#ifndef AKIN_SERVER_HTTP_JSON_ROW_BINDER_H_
#define AKIN_SERVER_HTTP_JSON_ROW_BINDER_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "absl/status/statusor.h"
#include "akin/v1/table.pb.h"
#include "base/column_expression.h"
#include "server/http/json/columns.h"
#include "server/http/json/value.h"

namespace akin::http {

// An object must have each column once, and nothing else. As everywhere, the letter case and the
// spaces of a name need not agree. A number or a boolean is taken as the text that was typed.
class RowBinder {
 public:
  // For rows with a value for each name in `header`.
  static RowBinder ForTable(std::vector<std::string> header);
  // For the inputs of lookups. In place of a column such as "first+last|alias", an object may have
  // all parts of any of its alternatives.
  static RowBinder ForInputs(const ColumnNames& names);

  // Fills an empty row. An error names the column, and the caller adds the row's number.
  absl::Status Bind(const JsonValue& object, v1::Row& row);

 private:
  size_t AddName(const std::string& name);
  absl::StatusOr<size_t> Position(const std::string& name);
  absl::Status Join(size_t column, v1::Row& row);
  absl::Status Missing(size_t position) const;

  // First the columns, and then the parts of those that are joined.
  std::vector<std::string> names_;
  // For each column: its parts, as positions in `names_`. Empty if it is not joined.
  std::vector<ColumnExpression> parts_;
  std::unordered_map<std::string, size_t> by_name_;
  // By NameKey(). It is filled when a name is first spelled otherwise.
  std::unordered_multimap<std::u32string, size_t> by_key_;
  // For each of `names_`, in the present object.
  std::vector<const JsonValue*> given_;
  std::vector<bool> used_;
};

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_JSON_ROW_BINDER_H_
