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
inline constexpr int kPatienceSeconds = 10;

absl::StatusOr<std::unique_ptr<Connection>> ConnectSqlite(const Address& address, Access access);
absl::StatusOr<std::unique_ptr<Connection>> ConnectPostgres(const Address& address);
absl::StatusOr<std::unique_ptr<Connection>> ConnectOdbc(const Address& address, Access access);

// What to add to a PostgreSQL URL so that it names its host, port and database, wherever libpq
// would take those from the environment: "&port=5432&dbname=crm".
std::string ImpliedPostgresSettings(const Address& address);

// Connection::Identify() for those that ODBC reaches too. `mark` stands for the query's one
// parameter, which is the quoted name of the table.
std::string PostgresIdentityQuery(std::string_view mark);
std::string SqliteIdentity(const std::string& path, const TableName& table);

// A driver's message as one sentence, after the database's label.
absl::Status Failure(const Address& address, absl::StatusCode code, std::string_view message);

// The same for an error with a SQLSTATE. A kind of message that may quote a row is replaced with
// words of ours.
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
