// Reads a temporary copy of a table. However slow the reader, it holds no lock on the table itself.

#ifndef AKIN_TABLE_CAPTURE_COPY_H_
#define AKIN_TABLE_CAPTURE_COPY_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "table/core/table.h"
#include "table/sql/connection.h"

namespace akin::capture {

// The statement that copies `columns` of `table`, which is quoted. A connection can make one copy.
std::string CopyStatement(const sql::Connection& database, const std::string& table,
                          const std::vector<std::string>& columns);

// Unlike other readers, it passes on rows of any length, and SQLite's text that is not UTF-8: one
// bad row must not stop a table from being followed.
absl::StatusOr<std::unique_ptr<TableReader>> ReadCopy(std::unique_ptr<sql::Connection> database);

}  // namespace akin::capture

#endif  // AKIN_TABLE_CAPTURE_COPY_H_
