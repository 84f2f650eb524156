// A database with the table "birds".

#ifndef AKIN_TESTS_E2E_INDEX_AVIARY_H_
#define AKIN_TESTS_E2E_INDEX_AVIARY_H_

#include <memory>
#include <string>
#include <utility>

#include "table/sql/connection.h"
#include "tests/support.h"

namespace akin {

class Aviary {
 public:
  // The table has no constraints, so that it can hold what no index can.
  explicit Aviary(std::string address) : address_(std::move(address)) {
    Run("CREATE TABLE birds (id text, name text); "
        "INSERT INTO birds VALUES ('1', 'Tern'), ('2', 'Heron')");
  }

  std::string table() const { return address_ + "#birds"; }

  std::unique_ptr<sql::Connection> Connect() const {
    return sql::Connect(sql::ParseAddress(address_).value(), sql::Access::kCreate).value();
  }

  void Run(const std::string& statements) const {
    const auto connection = Connect();
    EXPECT_THAT(connection->Begin(), IsOk());
    EXPECT_THAT(connection->Execute(statements), IsOk()) << statements;
    EXPECT_THAT(connection->Commit(), IsOk());
  }

  // How many tables, triggers and functions there are besides the one table.
  int Installed() const {
    const auto connection = Connect();
    const char* const count =
        connection->dialect() == sql::Dialect::kSqlite
            ? "SELECT count(*) - 1 FROM sqlite_schema WHERE name NOT LIKE 'sqlite%'"
            : "SELECT (SELECT count(*) FROM pg_trigger) + (SELECT count(*) - 1 FROM "
              "pg_stat_user_tables) + (SELECT count(*) FROM pg_proc WHERE oid >= 16384)";
    return std::stoi(connection->Fetch(count).value()[0][0]);
  }

 private:
  const std::string address_;
};

}  // namespace akin

#endif  // AKIN_TESTS_E2E_INDEX_AVIARY_H_
