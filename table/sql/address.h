// Where a table of a database is, as a user writes it:
//
//   sqlite:file.db#table
//   postgresql://user@host/database#schema.table
//   odbc:DSN#schema.table, or odbc:Driver=...;Server=...#schema.table
//
// Through ODBC a name may also be as SQL Server writes it: [database].[schema].[table].
// A query in parentheses may stand for the table: sqlite:file.db#(SELECT ...)

#ifndef AKIN_TABLE_SQL_ADDRESS_H_
#define AKIN_TABLE_SQL_ADDRESS_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace akin::sql {

enum class Dialect : uint8_t { kSqlite, kPostgres, kOdbc };

// As the database spells it, without quotes.
struct TableName {
  // As a user would write it after #.
  std::string Label() const;

  // Empty for the default one.
  std::string schema;
  std::string name;
  // SQL Server's database, if it is not the connection's.
  std::string catalog;
};

struct Address {
  // These have no password, and parse again: "sqlite:a.db" and "sqlite:a.db#orders".
  std::string DatabaseLabel() const;
  std::string Label() const;

  bool is_file() const { return dialect == Dialect::kSqlite && target != ":memory:"; }

  // For ODBC: the target as settings, even if it is only a DSN.
  std::string ConnectionString() const;
  void AddPassword(std::string_view password);

  // A driver's own message, with any password of this address replaced by ***.
  std::string Censor(std::string_view message) const;

  Dialect dialect = Dialect::kSqlite;
  // For the driver alone, as it may hold a password: a path, a URL or a connection string.
  std::string target;
  // Its name is empty if the address has no #table.
  TableName table;
  std::string query;
};

// Whether `table` is meant for a database, even if it is malformed.
bool IsAddress(std::string_view table);

// An error repeats nothing of `table`, since a malformed one may have its password anywhere.
absl::StatusOr<Address> ParseAddress(std::string_view table);

// The file of a SQLite database. Empty for any other address.
std::string DatabaseFile(std::string_view table);

// Any table's name, fit to show or to store. A malformed address becomes a few words that say so.
std::string WithoutPassword(const std::string& table);

}  // namespace akin::sql

#endif  // AKIN_TABLE_SQL_ADDRESS_H_
