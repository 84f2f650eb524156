// A connection to SQLite, to PostgreSQL or through ODBC. Every value is text, or kNull of
// base/null.h. Bytes are written as PostgreSQL writes them: \x00ff.

#ifndef AKIN_TABLE_SQL_CONNECTION_H_
#define AKIN_TABLE_SQL_CONNECTION_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "table/sql/address.h"
#include "table/sql/product.h"

namespace akin::sql {

enum class Kind : uint8_t {
  // SQLite lets a column have no type.
  kAny,
  kText,
  kInteger,
  kReal,
  // A decimal.
  kNumber,
  kBytes,
  // Such as a date or a boolean.
  kOther,
};

struct Column {
  std::string name;
  // From Columns() of SQLite or PostgreSQL, as CREATE TABLE would take it: "numeric(10,2)".
  std::string type;
  Kind kind = Kind::kText;

  // Only DetailedColumns() sets the rest. It gives `type` without its sizes.

  // In characters.
  std::optional<int64_t> length;
  // The decimals of a number, or of seconds.
  std::optional<int64_t> scale;
  // Whether the database fills it when a row leaves it out.
  bool has_default = false;
  // SQL Server's IDENTITY, and the code page of its text that is not Unicode.
  bool is_identity = false;
  int64_t code_page = 0;
};

using Row = std::span<const std::string_view>;
using TextRows = std::vector<std::vector<std::string>>;
// The values of $1, $2 and so on, or through ODBC of each ?. They are bound as text, so in SQLite
// one that meets no typed column needs a CAST to be a number.
using Parameters = std::vector<std::string_view>;
// Gives one row after another, each valid until the next, and then an empty one.
using RowFeed = std::function<absl::StatusOr<Row>()>;

// The rows of a query, in constant memory. It must not outlive its connection, which runs nothing
// else until the cursor has ended or is destroyed. In PostgreSQL, leaving many rows unread
// cancels the query, and so fails its transaction.
class Cursor {
 public:
  virtual ~Cursor() = default;

  const std::vector<Column>& columns() const { return columns_; }
  // Moves to the next row, or gives false at the end.
  virtual absl::StatusOr<bool> Next() = 0;
  // Valid until Next(). SQLite's text may be invalid UTF-8.
  Row row() const { return row_; }

 protected:
  std::vector<Column> columns_;
  Row row_;
};

// For one thread at a time. An error starts with the database's label, and has neither a password
// nor a row's value. UNAVAILABLE means that the database is down, cut off or locked, so that a new
// connection may succeed later. Closing rolls back what was not committed.
class Connection {
 public:
  explicit Connection(Address address) : address_(std::move(address)) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  virtual ~Connection() = default;

  const Address& address() const { return address_; }
  Dialect dialect() const { return address_.dialect; }
  virtual const Product& product() const = 0;

  // An identifier, to put in a statement.
  virtual std::string Quote(std::string_view name) const;
  std::string QuoteTable(const TableName& table) const;
  // Each quoted, with commas between.
  std::string QuoteNames(std::span<const Column> columns) const;

  // Runs a statement, or without parameters several, and drops any rows.
  virtual absl::Status Execute(const std::string& sql, const Parameters& parameters) = 0;
  absl::Status Execute(const std::string& sql) { return Execute(sql, {}); }

  virtual absl::StatusOr<std::unique_ptr<Cursor>> Query(const std::string& sql,
                                                        const Parameters& parameters) = 0;
  // For the one query of a connection that reads a user's table, which may be of any size.
  virtual absl::StatusOr<std::unique_ptr<Cursor>> Stream(const std::string& sql) {
    return Query(sql, {});
  }
  // The whole of a small result, with NULL as empty text.
  absl::StatusOr<TextRows> Fetch(const std::string& sql, const Parameters& parameters = {});
  // The first column of Fetch().
  absl::StatusOr<std::vector<std::string>> List(const std::string& sql,
                                                const Parameters& parameters = {});
  // Runs one of product()'s queries, and gives no rows for an empty one. {table} stands for the
  // quoted name, and {catalog}, {schema} and {name} for its parts, all as parameters. {catalog.} is
  // a prefix for the name of a system table.
  absl::StatusOr<TextRows> Inspect(std::string_view query, const TableName& table);

  // Inserts rows in bulk, within a transaction. In a column that is not for text, an empty cell is
  // NULL. `rows` must not use this connection.
  virtual absl::Status Load(const TableName& table, std::span<const Column> columns,
                            const RowFeed& rows) = 0;

  // Starts a transaction that will write. SQLite takes its one write lock at once.
  virtual absl::Status Begin() = 0;
  // Does whatever part of Commit() can be done beforehand, so that little is left to fail.
  virtual absl::Status Prepare();
  virtual absl::Status Commit() { return Execute("COMMIT"); }
  virtual absl::Status Rollback() { return Execute("ROLLBACK"); }

  // Of a table or a view, in order. None if there is no such table.
  virtual absl::StatusOr<std::vector<Column>> Columns(const TableName& table) = 0;
  // The tables and views that a user might mean, as they would write them after #.
  virtual absl::StatusOr<std::vector<std::string>> Tables() = 0;
  // Like Columns(), but a missing table is NOT_FOUND, with the names of those that there are.
  absl::StatusOr<std::vector<Column>> ExistingColumns(const TableName& table);
  // Like Columns(), with all that the catalog says of what they can hold.
  absl::StatusOr<std::vector<Column>> DetailedColumns(const TableName& table);

  // The type to give a new column.
  std::string TypeFor(Kind kind) const;
  // Within a transaction, whose rollback removes the table again. The comment has no quotes.
  virtual absl::Status Create(const TableName& table, std::span<const Column> columns,
                              std::string_view comment);
  // Keeps other writers, but not readers, from a table until the transaction ends, if it can.
  absl::Status Lock(const TableName& table);
  // The tables whose rows a foreign key would change if rows of this one were deleted.
  virtual absl::StatusOr<std::vector<TableName>> Dependents(const TableName& table);

  // The same for two connections that reach one table, however their addresses are spelled.
  virtual absl::StatusOr<std::string> Identify(const TableName& table);

 private:
  const Address address_;
};

enum class Access : uint8_t {
  kRead,
  kWrite,
  // Also makes a SQLite file that is missing, and removes it again if nothing is committed.
  kCreate,
};

// Gives up after ten seconds. So does a transaction that waits for a lock.
absl::StatusOr<std::unique_ptr<Connection>> Connect(const Address& address, Access access);

}  // namespace akin::sql

#endif  // AKIN_TABLE_SQL_CONNECTION_H_
