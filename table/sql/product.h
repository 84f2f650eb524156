// What differs between database products, whichever driver reaches them: the names of types, and
// the queries of the catalog.

#ifndef AKIN_TABLE_SQL_PRODUCT_H_
#define AKIN_TABLE_SQL_PRODUCT_H_

#include <cstdint>
#include <string_view>

namespace akin::sql {

// MariaDB includes MySQL.
enum class Vendor : uint8_t { kSqlite, kPostgres, kMariaDb, kSqlServer, kOracle, kOther };

struct Product {
  Vendor vendor = Vendor::kOther;

  // The types of new columns.
  std::string_view text_type, integer_type, real_type, number_type, bytes_type;
  // The limits of DECIMAL(precision, scale). Zero if `number_type` needs no such help.
  int max_precision = 0;
  int max_scale = 0;

  // Run once on a connection that will write.
  std::string_view write_settings;

  // Queries for Connection::Inspect(). A product that akin knows less well leaves some empty.

  // For each column: its name, type, length, scale, "default" or "identity" if the database can
  // fill it, and code page.
  std::string_view columns;
  // Text that is the same however the table is reached and spelled, even if it is missing.
  std::string_view identity;
  // The schema and name of each table whose foreign key would pass on a deletion from this one.
  std::string_view dependents;
  // The SQL behind a view of this name, and "TABLE name" for each partition.
  std::string_view definitions;
  // The SQL of each function or procedure of this name, unless `definitions` gives it.
  std::string_view routines;
  // Why the rows cannot be replaced safely, as the rest of a sentence that names the table.
  std::string_view obstacle;
  // A row if the table is only columns and rows, with no key, index, trigger or grant.
  std::string_view bare;
  // Text that contains the comment given to Connection::Create().
  std::string_view comment;
};

const Product& ProductOf(Vendor vendor);

// From what ODBC gives as SQL_DBMS_NAME.
Vendor VendorNamed(std::string_view name);

}  // namespace akin::sql

#endif  // AKIN_TABLE_SQL_PRODUCT_H_
