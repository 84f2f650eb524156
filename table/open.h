// Opens a table by the name that a user gives it: a file of table/file_format.h, book.xlsx#sheet,
// - for a standard stream, or an address of table/sql/address.h.

#ifndef AKIN_TABLE_OPEN_H_
#define AKIN_TABLE_OPEN_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "table/core/options.h"
#include "table/core/table.h"
#include "table/sql/address.h"

namespace akin {

absl::StatusOr<std::unique_ptr<TableReader>> OpenReader(const std::string& table,
                                                        ReadOptions options = {});

// On a terminal, "-" is an aligned table. Without `options.overwrite`, it replaces only an earlier
// output or a table with the same columns.
absl::StatusOr<std::unique_ptr<TableWriter>> OpenWriter(const std::string& table,
                                                        const std::vector<std::string>& header,
                                                        WriteOptions options = {});

// The rows of a table that is about to be replaced, as far as they can be read. A file with other
// columns than `header` came from other work, and counts as 0.
uint64_t CountOldRows(const std::string& table, const std::vector<std::string>& header,
                      const WriteOptions& options);

using sql::WithoutPassword;

// The file that holds a table. Empty for one on a database server.
std::string FileOf(const std::string& table);

// One name for a database and a query, for CheckNotBehind(). Gives `table` if there is no query.
std::string WithQuery(const std::string& table, const std::string& query);

// For an address of a database server that has none yet.
absl::StatusOr<std::string> WithPassword(const std::string& table, const std::string& password);

// With the path of its file, if that is relative, taken from `folder`: by default the current one.
// Any password stays.
std::string Absolute(const std::string& table, const std::string& folder = "");

// Means the same table in any folder and any environment, except through ODBC. Any password stays.
std::string Pinned(const std::string& table);

// Whether writing to one would change the other, under any name or link. Two tables of one database
// do not overlap. Either may be yet to be made. It may connect to find out.
bool Overlap(const std::string& a, const std::string& b);

// Fails if replacing the rows of `output` would change a table behind one of `inputs`, which may be
// queries or views. It may connect to find out.
absl::Status CheckNotBehind(const std::string& output, const std::vector<std::string>& inputs);

struct Table {
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;
};

// All of a table that is small enough to hold.
absl::StatusOr<Table> ReadTable(const std::string& table, const ReadOptions& options = {});

}  // namespace akin

#endif  // AKIN_TABLE_OPEN_H_
