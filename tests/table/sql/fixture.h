// A database for each test, and whole tables read from it and written to it.

#ifndef AKIN_TESTS_TABLE_SQL_FIXTURE_H_
#define AKIN_TESTS_TABLE_SQL_FIXTURE_H_

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "base/null.h"
#include "base/status.h"
#include "table/open.h"
#include "table/sql/connection.h"
#include "tests/table/sql/mariadb_server.h"
#include "tests/table/sql/postgres_server.h"

namespace akin::sql {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using enum absl::StatusCode;

// The text "NULL" stands for NULL.
using Rows = std::vector<std::vector<std::string>>;

inline absl::StatusOr<Rows> Read(const std::string& table, const ReadOptions& options = {}) {
  AKIN_ASSIGN_OR_RETURN(const auto reader, OpenReader(table, options));
  Rows rows = {reader->header()};
  AKIN_RETURN_IF_ERROR(ForEachRow(*reader, [&](Row row) {
    rows.emplace_back();
    for (const std::string_view cell : row) rows.back().emplace_back(IsNull(cell) ? "NULL" : cell);
    return absl::OkStatus();
  }));
  return rows;
}

inline absl::StatusOr<std::unique_ptr<TableWriter>> Prepared(const std::string& table,
                                                             const Rows& rows,
                                                             const WriteOptions& options = {}) {
  AKIN_ASSIGN_OR_RETURN(auto writer, OpenWriter(table, rows[0], options));
  for (const auto& row : std::span(rows).subspan(1)) {
    Parameters cells(row.begin(), row.end());
    std::ranges::replace(cells, std::string_view("NULL"), kNull);
    AKIN_RETURN_IF_ERROR(writer->Write(cells));
  }
  AKIN_RETURN_IF_ERROR(writer->Prepare());
  return writer;
}

inline absl::Status Write(const std::string& table, const Rows& rows,
                          const WriteOptions& options = {}) {
  AKIN_ASSIGN_OR_RETURN(const auto writer, Prepared(table, rows, options));
  return writer->Commit();
}

class DatabaseTest : public testing::Test {
 protected:
  // `driver` is Sqlite, Postgres, OdbcSqlite, OdbcPostgres or OdbcMariaDb.
  explicit DatabaseTest(const std::string& driver)
      : on_postgres_(driver.ends_with("Postgres")),
        on_mariadb_(driver.ends_with("MariaDb")),
        through_odbc_(driver.starts_with("Odbc")) {
    if (on_postgres_) {
      name_ = PostgresServer::Shared().NewDatabase();
      native_ = PostgresServer::Shared().Url(name_);
      database_ = through_odbc_ ? PostgresServer::Shared().Odbc(name_) : native_;
    } else if (on_mariadb_) {
      name_ = MariaDbServer::Shared().NewDatabase();
      database_ = native_ = MariaDbServer::Shared().Odbc(name_);
    } else {
      native_ = fmt::format("sqlite:{}", folder_.Path("가.db"));
      database_ = through_odbc_
                      ? fmt::format("odbc:Driver=SQLite3;Database={}", folder_.Path("가.db"))
                      : native_;
    }
  }

  std::string At(const std::string& table) const { return fmt::format("{}#{}", database_, table); }
  std::string Native(const std::string& table) const {
    return fmt::format("{}#{}", native_, table);
  }

  // MariaDB takes one statement at a time, so its statements are split at each "; ".
  void Sql(const std::string& sql) const {
    const auto connection = Connect(*ParseAddress(native_), Access::kCreate).value();
    const std::vector<std::string> parts = absl::StrSplit(sql, "; ");
    for (const std::string& statement : on_mariadb_ ? parts : std::vector{sql}) {
      ASSERT_THAT(connection->Execute(statement), IsOk()) << statement;
    }
  }

  const bool on_postgres_;
  const bool on_mariadb_;
  const bool through_odbc_;
  Scratch folder_;
  std::string name_;
  // Without ODBC, where that can be done.
  std::string native_;
  std::string database_;
};

class AnyDatabase : public testing::WithParamInterface<std::string>, public DatabaseTest {
 protected:
  AnyDatabase() : DatabaseTest(GetParam()) {}
};

}  // namespace akin::sql

#endif  // AKIN_TESTS_TABLE_SQL_FIXTURE_H_
