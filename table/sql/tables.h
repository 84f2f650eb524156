// TableReader and TableWriter for a database.

#ifndef AKIN_TABLE_SQL_TABLES_H_
#define AKIN_TABLE_SQL_TABLES_H_

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "table/core/options.h"
#include "table/core/table.h"
#include "table/sql/address.h"
#include "table/sql/connection.h"

namespace akin::sql {

// Reads one snapshot on a connection of its own, which it closes after the last row.
absl::StatusOr<std::unique_ptr<TableReader>> OpenReader(const Address& address,
                                                        const ReadOptions& options);

// The rows of a query on `connection`. Messages call them `name`.
absl::StatusOr<std::unique_ptr<TableReader>> ReadQuery(
    std::unique_ptr<Connection> connection, const std::string& query, std::string name,
    const std::vector<std::string>& excluded = {});

// Checks the table at once, but changes and locks nothing until Prepare(). `options.types` has an
// entry for each of `header`.
absl::StatusOr<std::unique_ptr<TableWriter>> OpenWriter(const Address& address,
                                                        const std::vector<std::string>& header,
                                                        const WriteOptions& options);

// For a look at a table that is to be written. Null for a SQLite file that can be made but is not
// there yet.
absl::StatusOr<std::unique_ptr<Connection>> ConnectToInspect(const Address& address);

// The kind of column to make for such cells.
Kind KindFor(const CellType& type);
// See TableReader::type().
std::optional<CellType> TypeOf(Kind kind);

// However they are spelled. It connects only if the tables have one name.
bool AreOneTable(const Address& a, const Address& b);

// The keys are from Connection::Identify().
using TablesByIdentity = std::map<std::string, TableName>;

// The table itself, its partitions and, if it is a view, all that the view reads.
absl::StatusOr<TablesByIdentity> TablesBehind(Connection& connection, const TableName& table);

// Whether replacing the rows of `destination` would change a table behind `source`, which may be a
// query or a view. It cannot see into SQL that is built at run time, or hidden from this user.
absl::StatusOr<bool> ReadsFrom(const Address& source, const Address& destination);

}  // namespace akin::sql

#endif  // AKIN_TABLE_SQL_TABLES_H_
