// Random writes, after which both kinds of subscriber must agree with the table itself.

#include <atomic>
#include <random>
#include <thread>

#include "tests/table/capture/fixture.h"

namespace akin::capture {
namespace {

// One of `statements`, with a small number in place of each ?.
std::string Pick(const Lines& statements, std::mt19937& random) {
  std::string statement = statements[random() % statements.size()];
  for (char& letter : statement) {
    if (letter == '?') letter = '0' + random() % 10;
  }
  return statement;
}

// Fails on a change that does not fit the rows.
void Replay(const Lines& changes, Rows& rows) {
  for (const std::string& change : changes) {
    ASSERT_NE(change, "G");
    const std::string row = change.substr(2);
    if (change[0] == 'D') {
      ASSERT_TRUE(rows.contains(row)) << change;
      rows.erase(rows.find(row));
      continue;
    }
    if (change[0] == 'U') {
      const std::string key = row.substr(0, row.find('|') + 1);
      ASSERT_EQ(std::erase_if(rows, [&](const std::string& old) { return old.starts_with(key); }),
                1)
          << change;
    }
    rows.insert(row);
  }
}

class RandomSqliteTest : public DatabaseTest, public testing::WithParamInterface<std::string> {
 protected:
  RandomSqliteTest() : DatabaseTest(sql::Dialect::kSqlite) {}
};

TEST_P(RandomSqliteTest, AgreesWithTheTable) {
  const Lines statements = {
      "INSERT INTO t (id, a, b) VALUES (?, ?, ?)",
      "REPLACE INTO t (id, a, b) VALUES (?, ?, ?), (?, '?', NULL)",
      "INSERT OR IGNORE INTO t (id, a, b) VALUES (?, ?, ?), (1?, ?, ?)",
      "INSERT OR FAIL INTO t (id, a, b) VALUES (?, NULL, ?), (?, ?, ?)",
      "INSERT INTO t (id, a, b) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET b = ?",
      "UPDATE OR REPLACE t SET a = ? WHERE id > ?",
      "UPDATE OR REPLACE t SET b = (b + ?) % 10",
      "UPDATE OR REPLACE t SET id = (id + ?) % 10 WHERE a < ?",
      "UPDATE OR IGNORE t SET a = ?, id = ? WHERE b = ?",
      "DELETE FROM t WHERE id = ?",
      "BEGIN; DELETE FROM t; ROLLBACK",
      "PRAGMA recursive_triggers = 0; SELECT ?",
      "PRAGMA recursive_triggers = 1; SELECT ?",
  };
  Run(GetParam());
  Historian history(Table(), {"id", "a", "b"});
  Replica replica(Table());
  Rows replayed;
  std::mt19937 random(1);
  for (int round = 0; round < 150; ++round) {
    std::string done;
    for (int i = 0; i < 4; ++i) {
      const std::string statement = Pick(statements, random);
      const absl::Status status = user_->Execute(statement);
      if (!status.ok()) {
        ASSERT_THAT(status.ToString(), testing::HasSubstr("constraint"));
      }
      done.append(statement).append(";\n");
    }
    ASSERT_NO_FATAL_FAILURE(Replay(history.Take(), replayed)) << done;
    ASSERT_EQ(replayed, RowsOf(*Must(history.log->Copy({"id", "a", "b"})))) << done;
    ASSERT_EQ(replica.CatchUp(1 + random() % 20), RowsOf(Table())) << done;
  }
}

INSTANTIATE_TEST_SUITE_P(
    Schemas, RandomSqliteTest,
    testing::Values(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, a INT UNIQUE, b INT)",
        "CREATE TABLE t (id TEXT UNIQUE ON CONFLICT REPLACE, a TEXT, b INT, UNIQUE (a, b))",
        "CREATE TABLE t (id INT UNIQUE, a INT DEFAULT 3, b INT NOT NULL DEFAULT 3,"
        " PRIMARY KEY (b, a)) WITHOUT ROWID",
        "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, sum AS (a + b) UNIQUE)",
        "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT);"
        "CREATE UNIQUE INDEX i ON t (a % 4, b > 7) WHERE b > 2"));

class RandomPostgresTest : public DatabaseTest {
 protected:
  RandomPostgresTest() : DatabaseTest(sql::Dialect::kPostgres) {}

  void Write(int seed) const {
    const Lines statements = {
        "INSERT INTO t VALUES (??, ?) ON CONFLICT (id) DO UPDATE SET a = ?",
        "INSERT INTO t VALUES (??, NULL), (??, ?) ON CONFLICT DO NOTHING",
        "UPDATE t SET a = ? WHERE id % 10 = ?",
        "UPDATE t SET id = ?? WHERE id = (SELECT min(id) FROM t WHERE a = ?)",
        "DELETE FROM t WHERE id = ??",
        "SAVEPOINT s; DELETE FROM t WHERE a = ?; ROLLBACK TO s",
        "SELECT pg_sleep(0.00?)",
    };
    const auto writer = Connect();
    Must(writer->Execute("SET deadlock_timeout = '20ms'"));
    std::mt19937 random(seed);
    for (int round = 0; round < 120; ++round) {
      std::string script = "BEGIN;";
      if (random() % 60 == 0) script += "TRUNCATE t;";
      for (int i = 0; i < 3; ++i) script.append(Pick(statements, random)).append(";");
      // Keys collide, and writers deadlock.
      if (!writer->Execute(script + "COMMIT").ok()) Must(writer->Rollback());
    }
  }
};

TEST_F(RandomPostgresTest, AgreesWithTheTableUnderSeveralWriters) {
  Run("CREATE TABLE t (id int PRIMARY KEY, a int)");
  Historian history(Table(), {"id", "a"});
  Replica first(Table(), "first");
  Replica second(Table(), "second");
  Rows replayed;
  size_t changes = 0;
  const auto follow = [&] {
    const Lines taken = history.Take();
    changes += taken.size();
    Replay(taken, replayed);
    history.Acknowledge();
    first.CatchUp(7);
    first.Acknowledge();
  };
  {
    std::atomic<int> writing = 3;
    std::vector<std::jthread> threads;
    for (const int seed : {1, 2, 3}) {
      threads.emplace_back([&, seed] {
        Write(seed);
        --writing;
      });
    }
    threads.emplace_back([&] {
      while (writing > 0) {
        second.CatchUp();
        second.Acknowledge();
      }
    });
    while (writing > 0) follow();
  }
  follow();
  EXPECT_GT(changes, 500);
  const Rows table = RowsOf(Table());
  EXPECT_EQ(replayed, table);
  EXPECT_EQ(first.CatchUp(), table);
  EXPECT_EQ(second.CatchUp(), table);
}

}  // namespace
}  // namespace akin::capture
