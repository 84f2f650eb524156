// A database for each test of change capture, and the two kinds of subscriber.

#ifndef AKIN_TESTS_TABLE_CAPTURE_FIXTURE_H_
#define AKIN_TESTS_TABLE_CAPTURE_FIXTURE_H_

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "table/capture/change_log.h"
#include "table/capture/subscription.h"
#include "table/open.h"
#include "tests/support.h"
#include "tests/table/sql/postgres_server.h"

namespace akin::capture {

using Lines = std::vector<std::string>;
using Rows = std::multiset<std::string>;

// Ends the test on an error.
template <typename T>
T Must(absl::StatusOr<T> result) {
  if (!result.ok()) throw std::runtime_error(result.status().ToString());
  return *std::move(result);
}

inline void Must(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

// "1|Ann|NULL".
inline std::string Line(const Cells& cells) {
  return Join(cells.size(), [&](size_t i) { return cells[i].value_or("NULL"); }, "|");
}

inline Rows RowsOf(TableReader& table) {
  Rows rows;
  while (Must(table.Next())) rows.insert(Line(CopyCells(table.row())));
  return rows;
}

inline Rows RowsOf(const std::string& table) { return RowsOf(*Must(OpenReader(table))); }

// Takes every change. The key is the first column.
class Historian {
 public:
  Historian(const std::string& table, const Lines& columns, std::string name = "history",
            const std::string& purpose = "test")
      : log(Must(ChangeLog::Open(table, purpose))), name_(std::move(name)) {
    Subscribe(columns);
    position = Must(log->End());
  }

  void Subscribe(const Lines& columns) {
    Must(log->Subscribe(name_, {.columns = columns, .key = {0}}, std::nullopt));
  }

  // Each is such as "U 1|Ann", or "G".
  Lines Take() {
    Must(log->End());
    Lines lines;
    for (bool more = true; more;) {
      const Batch batch = Must(log->Read(name_, position, 100));
      for (const Change& change : batch.changes) {
        lines.emplace_back(1, static_cast<char>(change.operation));
        if (change.operation != Operation::kGap) lines.back().append(" ").append(Line(change.row));
        position = change.position;
      }
      more = batch.more;
    }
    return lines;
  }

  void Acknowledge() { Must(log->Acknowledge(name_, position)); }

  const std::unique_ptr<ChangeLog> log;
  Position position;

 private:
  const std::string name_;
};

// Keeps a copy, as an index does. The key is the first column, "id".
class Replica {
 public:
  explicit Replica(const std::string& table, const std::string& name = "replica",
                   std::chrono::seconds patience = std::chrono::hours(1))
      : source(table, "id", name, patience) {
    Start();
  }

  void Start() {
    const TableSnapshot snapshot = Must(source.Start());
    position = snapshot.position;
    columns_ = snapshot.rows->header();
    rows_.clear();
    while (Must(snapshot.rows->Next())) {
      const Cells row = CopyCells(snapshot.rows->row());
      rows_[row[0].value_or("")] = Line(row);
    }
  }

  absl::StatusOr<TableDifference> Poll(size_t limit = 100) {
    AKIN_ASSIGN_OR_RETURN(TableDifference difference, source.Poll(position, columns_, limit));
    for (const std::string& key : difference.removed) rows_.erase(key);
    for (const Cells& row : difference.rows) rows_[*row[0]] = Line(row);
    position = difference.position;
    return difference;
  }

  Rows CatchUp(size_t limit = 100) {
    while (Must(Poll(limit)).more) {
    }
    Rows rows;
    for (const auto& [key, row] : rows_) rows.insert(row);
    return rows;
  }

  void Acknowledge() { Must(source.Acknowledge(position)); }

  Subscription source;
  std::string position;

 private:
  Lines columns_;
  std::map<std::string, std::string> rows_;
};

class DatabaseTest : public testing::Test {
 protected:
  explicit DatabaseTest(sql::Dialect dialect) : sqlite_(dialect == sql::Dialect::kSqlite) {
    if (sqlite_) {
      database_ = fmt::format("sqlite:{}", folder_.Write("shop.db", ""));
    } else {
      // Emptying a database is much quicker than making one.
      static const std::string shared = PostgresServer::Shared().NewDatabase();
      name_ = shared;
      database_ = PostgresServer::Shared().Url(name_);
    }
    user_ = Connect();
    Run(sqlite_ ? "PRAGMA synchronous = OFF"
                : "DROP SCHEMA public CASCADE; CREATE SCHEMA public; GRANT USAGE ON SCHEMA public "
                  "TO PUBLIC");
  }

  std::unique_ptr<sql::Connection> Connect() const {
    return Must(sql::Connect(Must(sql::ParseAddress(database_)), sql::Access::kWrite));
  }
  void Run(const std::string& statements) const { Must(user_->Execute(statements)); }
  std::string Table(const std::string& name = "t") const {
    return fmt::format("{}#{}", database_, name);
  }

  // The names of all that capture has installed.
  Lines Installed() const {
    Lines names;
    for (const auto& row : Must(user_->Fetch(fmt::format(
             "SELECT name FROM ({}) AS o WHERE name LIKE '%akin_capture%'",
             sqlite_ ? "SELECT name FROM sqlite_schema"
                     : "SELECT relname AS name FROM pg_class WHERE relpersistence != 't' UNION ALL "
                       "SELECT proname FROM pg_proc UNION ALL SELECT tgname FROM pg_trigger")))) {
      names.push_back(row[0]);
    }
    return names;
  }

  // The rows of every change table.
  Rows Logged() const {
    Rows rows;
    for (const std::string& name : Installed()) {
      if (name.ends_with("_changes")) rows.merge(RowsOf(Table(name)));
    }
    return rows;
  }

  const bool sqlite_;
  Scratch folder_;
  // Of a PostgreSQL database.
  std::string name_;
  std::string database_;
  std::unique_ptr<sql::Connection> user_;
};

class EachDatabaseTest : public DatabaseTest, public testing::WithParamInterface<std::string> {
 protected:
  EachDatabaseTest()
      : DatabaseTest(GetParam() == "Sqlite" ? sql::Dialect::kSqlite : sql::Dialect::kPostgres) {}
};

#define AKIN_ON_EACH_DATABASE(suite)                                         \
  INSTANTIATE_TEST_SUITE_P(On, suite, testing::Values("Sqlite", "Postgres"), \
                           [](const auto& info) { return info.param; })

}  // namespace akin::capture

#endif  // AKIN_TESTS_TABLE_CAPTURE_FIXTURE_H_
