// DuckDB's types, and the SQL that turns a value into a cell of text and back with nothing lost.

#ifndef AKIN_TABLE_PARQUET_TYPES_H_
#define AKIN_TABLE_PARQUET_TYPES_H_

#include <string>
#include <string_view>

#include "table/core/options.h"

namespace akin::parquet {

// `type` is as DESCRIBE gives it, with any names inside it quoted.
CellType CellTypeOf(std::string_view type);

// Both take an expression of SQL, and give another.
std::string ToText(std::string_view value, std::string_view type);
std::string FromText(std::string_view text, std::string_view type);

}  // namespace akin::parquet

#endif  // AKIN_TABLE_PARQUET_TYPES_H_
