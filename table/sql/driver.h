// The three kinds of Connection, and what they share.

#ifndef AKIN_TABLE_SQL_DRIVER_H_
#define AKIN_TABLE_SQL_DRIVER_H_

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "table/sql/connection.h"

namespace akin::sql {

// To connect, or for a lock.
inline constexpr int kTimeoutSeconds = 10;

absl::StatusOr<std::unique_ptr<Connection>> ConnectSqlite(const Address& address, Access access);
absl::StatusOr<std::unique_ptr<Connection>> ConnectPostgres(const Address& address);
absl::StatusOr<std::unique_ptr<Connection>> ConnectOdbc(const Address& address, Access access);

// What to add to a PostgreSQL URL so that it names its host, port and database, wherever libpq
// would take those from the environment: "&port=5432&dbname=crm".
std::string ImpliedPostgresSettings(const Address& address);

// By SQLite's rules of affinity, from a column's declared type.
Kind SqliteKind(const std::string& declared);

// For a MariaDB driver that would hold the whole result in memory. The server copies the rows to a
// temporary table, from which they are fetched in pages. Null if it cannot, as for a CALL.
absl::StatusOr<std::unique_ptr<Cursor>> QueryInPages(Connection& connection,
                                                     const std::string& sql);

// A driver's message as one sentence, after the database's label.
absl::Status Failure(const Address& address, absl::StatusCode code, std::string_view message);

// The same for an error with a SQLSTATE. A message that may quote a row is replaced with a general
// one.
absl::Status Failure(const Address& address, std::string_view state, std::string_view message);

// With a ? for each column.
std::string InsertStatement(const Connection& connection, const TableName& table,
                            std::span<const Column> columns);

// Adds to an error of Connection::Load() where it happened, such as "row 7".
absl::Status WhileLoading(const absl::Status& status, const TableName& table,
                          std::string_view place);

// Whether Connection::Load() stores NULL for this cell.
bool LoadsAsNull(std::string_view cell, const Column& column);

}  // namespace akin::sql

#endif  // AKIN_TABLE_SQL_DRIVER_H_
