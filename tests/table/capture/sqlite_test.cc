#include <chrono>
#include <thread>

#include "tests/table/capture/fixture.h"

namespace akin::capture {
namespace {

using enum absl::StatusCode;
using testing::ElementsAre;
using testing::IsEmpty;

class SqliteCaptureTest : public DatabaseTest {
 protected:
  SqliteCaptureTest() : DatabaseTest(sql::Dialect::kSqlite) {}
};

TEST_F(SqliteCaptureTest, SeesEveryRowThatReplaceDeletes) {
  Run("CREATE TABLE t (id INTEGER PRIMARY KEY, mail TEXT UNIQUE COLLATE NOCASE)");
  Historian history(Table(), {"id", "mail"});
  for (const char* recursive : {"OFF", "ON"}) {
    Run(
        fmt::format("PRAGMA recursive_triggers = {}; DELETE FROM t;"
                    "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')",
                    recursive));
    history.Take();
    Run("REPLACE INTO t VALUES (1, 'B'); UPDATE OR REPLACE t SET mail = 'c' WHERE id = 1");
    EXPECT_THAT(history.Take(), ElementsAre("D 1|a", "D 2|b", "I 1|B", "D 3|c", "U 1|c"));
  }
}

TEST_F(SqliteCaptureTest, RecordsNoDeleteForACollisionThatWasIgnored) {
  Run("CREATE TABLE t (id TEXT UNIQUE, n); INSERT INTO t VALUES ('x', 0), ('a', 1);"
      "DELETE FROM t WHERE id = 'x'");
  Historian history(Table(), {"id", "n"});
  Run("INSERT OR IGNORE INTO t VALUES ('a', 2); VACUUM;"
      "INSERT INTO t VALUES ('a', 3) ON CONFLICT (id) DO UPDATE SET n = 3;"
      "INSERT INTO t VALUES ('b', 4)");
  EXPECT_THAT(history.Take(), ElementsAre("U a|3", "I b|4"));
}

TEST_F(SqliteCaptureTest, UnderstandsExpressionsFiltersAndDefaults) {
  Run(R"x(CREATE TABLE t (id INTEGER PRIMARY KEY, mail, live, code NOT NULL UNIQUE DEFAULT none);
         CREATE UNIQUE INDEX "odd(, name" ON t (lower(trim([mail], ',)')) DESC /* , */) -- (
           WHERE t . live > 0.5;
         INSERT INTO t VALUES (1, 'a', 1, 'p'), (2, 'a', 0, 'q'), (3, 'c', 0, 'none'))x");
  Historian history(Table(), {"id"});
  Run("REPLACE INTO t VALUES (4, 'A,', 1, NULL); UPDATE OR REPLACE t SET live = 1 WHERE id = 2");
  EXPECT_THAT(history.Take(), ElementsAre("D 1", "D 3", "I 4", "D 4", "U 2"));
  EXPECT_TRUE(Must(history.log->Intact()));
}

TEST_F(SqliteCaptureTest, TakesATableThatIsCalledNew) {
  Run(R"(CREATE TABLE new (id INTEGER PRIMARY KEY, c1 NOT NULL UNIQUE DEFAULT "id");
         INSERT INTO new VALUES (1, 'id'), (2, 'b'))");
  Historian history(Table("new"), {"id", "c1"});
  Run("REPLACE INTO new VALUES (3, NULL)");
  EXPECT_THAT(history.Take(), ElementsAre("D 1|id", "I 3|id"));
}

TEST_F(SqliteCaptureTest, RecordsAGapForAUniqueIndexThatItDidNotKnow) {
  Run("CREATE TABLE t (id INTEGER PRIMARY KEY, mail)");
  Historian history(Table(), {"id"});
  Run("CREATE INDEX plain ON t (mail)");
  EXPECT_TRUE(Must(history.log->Intact()));
  Run("CREATE UNIQUE INDEX only ON t (mail)");
  history.Subscribe({"id"});
  EXPECT_THAT(history.Take(), ElementsAre("G"));
  Run("DROP INDEX only");
  history.Subscribe({"id"});
  EXPECT_THAT(history.Take(), IsEmpty());
}

TEST_F(SqliteCaptureTest, RecordsAnInsertBeforeWhatTheUsersOwnTriggerDoesToIt) {
  Run("CREATE TABLE t (id INTEGER PRIMARY KEY, stamp)");
  Historian history(Table(), {"id", "stamp"});
  Run("CREATE TRIGGER stamp AFTER INSERT ON t BEGIN UPDATE t SET stamp = 'x' WHERE id = NEW.id; "
      "END;"
      "INSERT INTO t (id) VALUES (1)");
  EXPECT_THAT(history.Take(), ElementsAre("I 1|NULL", "U 1|x"));
  history.Subscribe({"id", "stamp"});
  Run("INSERT INTO t (id) VALUES (2)");
  EXPECT_THAT(history.Take(), ElementsAre("I 2|NULL", "U 2|x"));
}

TEST_F(SqliteCaptureTest, KeepsTheOrderWhenANewerTriggerChangesAKeyOrDeletes) {
  Run("CREATE TABLE t (id TEXT UNIQUE, n);"
      "CREATE TRIGGER make_room BEFORE INSERT ON t BEGIN DELETE FROM t WHERE id = NEW.id; END");
  Historian history(Table(), {"id", "n"});
  Run(R"(CREATE TRIGGER tidy AFTER INSERT ON t BEGIN
           UPDATE t SET id = upper(id) WHERE id = NEW.id AND n = 1;
           DELETE FROM t WHERE n = 2;
         END;
         CREATE TRIGGER count AFTER UPDATE OF id ON t BEGIN
           UPDATE t SET n = 9 WHERE id = NEW.id;
         END;
         INSERT INTO t VALUES ('a', 1), ('b', 2), ('c', 3), ('c', 3))");
  EXPECT_THAT(history.Take(), ElementsAre("I a|1", "D a|1", "I A|1", "U A|9", "I b|2", "D b|2",
                                          "I c|3", "D c|3", "I c|3"));
}

TEST_F(SqliteCaptureTest, KeepsValuesAsAReadGivesThem) {
  Run("CREATE TABLE t (id, r REAL, b BLOB, n NUMERIC, s TEXT, rowid)");
  Historian history(Table("T"), {"id", "r", "b", "n", "s", "rowid"});
  Replica replica(Table());
  Run("INSERT INTO t VALUES ('007', 0.1 + 0.2, x'00ff', '1.50', 7, 1e300)");
  const std::string row = *RowsOf(Table()).begin();
  EXPECT_THAT(replica.CatchUp(), ElementsAre(row));
  EXPECT_THAT(RowsOf(*Must(history.log->TakeSnapshot({"id", "r", "b", "n", "s", "rowid"})).rows),
              ElementsAre(row));
  Run("DELETE FROM t");
  EXPECT_THAT(history.Take(), ElementsAre(fmt::format("I {}", row), fmt::format("D {}", row)));
}

TEST_F(SqliteCaptureTest, RefusesToDropACapturedColumnAndGoesOn) {
  Run("CREATE TABLE t (id, name)");
  Historian history(Table(), {"id", "name"});
  EXPECT_FALSE(user_->Execute("ALTER TABLE t DROP COLUMN name").ok());
  Run("INSERT INTO t VALUES (1, 'a')");
  EXPECT_THAT(history.Take(), ElementsAre("I 1|a"));
}

TEST_F(SqliteCaptureTest, NoticesThatTheDatabaseWasRestored) {
  Run("CREATE TABLE t (id)");
  Replica replica(Table());
  const std::string backup = folder_.Read("shop.db");
  Run("INSERT INTO t VALUES (1)");
  replica.CatchUp();
  user_.reset();
  folder_.Write("shop.db", backup);
  user_ = Connect();
  // The same number is given to another change.
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  Run("INSERT INTO t VALUES (2); INSERT INTO t VALUES (3)");
  EXPECT_THAT(replica.Poll(), Fails(kOutOfRange, "read again"));
}

}  // namespace
}  // namespace akin::capture
