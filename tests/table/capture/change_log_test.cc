#include <thread>

#include "tests/table/capture/fixture.h"

namespace akin::capture {
namespace {

using enum absl::StatusCode;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

class ChangeLogTest : public EachDatabaseTest {
 protected:
  ChangeLogTest() {
    Run("CREATE TABLE t (id integer PRIMARY KEY, name text, secret text);"
        "INSERT INTO t VALUES (1, 'Ann', 'hunter2')");
  }
};

TEST_P(ChangeLogTest, GivesEachChangeWithItsWholeRow) {
  Historian history(Table(), {"id", "name"});
  Run("INSERT INTO t VALUES (2, '', 'x'); UPDATE t SET name = NULL WHERE id = 2;"
      "UPDATE t SET id = 3 WHERE id = 2; DELETE FROM t WHERE id = 3");
  Run("BEGIN; INSERT INTO t VALUES (4, 'never', 'x'); ROLLBACK; DELETE FROM t");
  EXPECT_THAT(history.Take(),
              ElementsAre("I 2|", "U 2|NULL", "D 2|NULL", "I 3|NULL", "D 3|NULL", "D 1|Ann"));
  EXPECT_THAT(history.Take(), IsEmpty());
}

TEST_P(ChangeLogTest, PreviewsWithoutNumbering) {
  Historian history(Table(), {"id"});
  Run("INSERT INTO t (id) VALUES (2), (3)");
  const Rows before = Logged();
  EXPECT_THAT(Must(history.log->Preview("history", history.position, 10)).changes, SizeIs(2));
  EXPECT_EQ(Logged(), before);
}

TEST_P(ChangeLogTest, BoundsABatchByItsBytes) {
  Historian history(Table(), {"id", "name"});
  const std::string large(1 << 20, 'x');
  for (int i = 0; i < 20; ++i) Must(user_->Execute("UPDATE t SET name = $1", {large}));
  Must(history.log->End());
  const Batch batch = Must(history.log->Read("history", history.position, 100));
  EXPECT_THAT(batch.changes, SizeIs(16));
  EXPECT_TRUE(batch.more);
  EXPECT_THAT(history.Take(), SizeIs(20));
}

TEST_P(ChangeLogTest, HoldsOnlyTheColumnsOfItsOwnPurpose) {
  Historian job(Table(), {"id", "name"}, "job", "masked");
  Historian other(Table(), {"id", "secret"}, "other", "open");
  Run("UPDATE t SET name = 'Bo'");
  EXPECT_THAT(other.Take(), ElementsAre("U 1|hunter2"));
  EXPECT_THAT(RowsOf(Table(job.log->triggers().Part("changes").name)),
              Not(Contains(HasSubstr("hunter2"))));
}

TEST_P(ChangeLogTest, KeepsItsChangesWhenItsColumnsChange) {
  Historian history(Table(), {"id", "secret", "name"});
  Run("UPDATE t SET name = 'Bo'; ALTER TABLE t RENAME COLUMN name TO title;"
      "ALTER TABLE t ADD COLUMN town text; UPDATE t SET title = 'Cy'");
  history.Subscribe({"id", "title", "town"});
  EXPECT_THAT(Logged(), Not(Contains(HasSubstr("hunter2"))));
  Run("ALTER TABLE t DROP COLUMN secret; UPDATE t SET town = 'Oslo'");
  EXPECT_THAT(history.Take(), ElementsAre("U 1|Bo|NULL", "U 1|Cy|NULL", "U 1|Cy|Oslo"));
}

TEST_P(ChangeLogTest, PrunesWhatAllHaveTaken) {
  Historian fast(Table(), {"id"}, "fast");
  Historian slow(Table(), {"id"}, "slow");
  const Position start = fast.position;
  Run("WITH RECURSIVE n (i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i <= 25000)"
      "INSERT INTO t (id) SELECT i FROM n");
  fast.position = slow.position = Must(fast.log->End());
  fast.Acknowledge();
  EXPECT_THAT(Logged(), SizeIs(25001));
  slow.Acknowledge();
  EXPECT_THAT(Logged(), SizeIs(1));
  EXPECT_THAT(fast.log->Read("fast", start, 1), Fails(kOutOfRange, "read again"));
  EXPECT_THAT(fast.log->Acknowledge("fast", start), Fails(kOutOfRange, "read again"));
}

TEST_P(ChangeLogTest, RecordsAGapWhereTheTableWasReplaced) {
  Historian history(Table(), {"id", "name"});
  Run("UPDATE t SET name = 'Bo'; DROP TABLE t; CREATE TABLE t (name text, id integer);"
      "INSERT INTO t VALUES ('unseen', 5)");
  EXPECT_FALSE(Must(history.log->Intact()));
  history.Subscribe({"id", "name"});
  EXPECT_TRUE(Must(history.log->HasGap(history.position)));
  Run("DELETE FROM t");
  EXPECT_THAT(history.Take(), ElementsAre("U 1|Bo", "G", "D 5|unseen"));
  EXPECT_FALSE(Must(history.log->HasGap(history.position)));
}

TEST_P(ChangeLogTest, TakesOddAndLongNames) {
  const std::string name = fmt::format("a \"b' $$ %s {{0}} @ \\ 김{}", std::string(37, 'x'));
  const std::string column = "o'd\"d %I {} @ $1 \\ */";
  Run(fmt::format("CREATE TABLE {} (\"select\" integer UNIQUE, {} text UNIQUE, was text)",
                  user_->Quote(name), user_->Quote(column)));
  Historian history(Table(user_->Quote(name)), {"select", column, "was"}, "it's \"me\"");
  Run(fmt::format("INSERT INTO {0} VALUES (1, 'a', 'b'); {1} {0}", user_->Quote(name),
                  sqlite_ ? "DELETE FROM" : "TRUNCATE"));
  EXPECT_TRUE(Must(history.log->Intact()));
  EXPECT_THAT(history.Take(), ElementsAre("I 1|a|b", "D 1|a|b"));
}

TEST_P(ChangeLogTest, InstallsOnceForSeveralAtOnce) {
  {
    std::vector<std::jthread> installers;
    for (const char* name : {"a", "b", "c", "d"}) {
      installers.emplace_back([this, name] {
        EXPECT_THAT(Must(ChangeLog::Open(Table(), "test"))->Subscribe(name, {{"id"}, {0}}, {}),
                    IsOk());
      });
    }
  }
  Historian history(Table(), {"id"});
  Run("DELETE FROM t");
  EXPECT_THAT(history.Take(), ElementsAre("D 1"));
  EXPECT_THAT(Logged(), SizeIs(2));
}

TEST_P(ChangeLogTest, TakesASnapshotAtExactlyItsPosition) {
  Historian history(Table(), {"id"});
  const std::jthread writer([&](const std::stop_token& stop) {
    for (int id = 2; !stop.stop_requested(); ++id) {
      EXPECT_THAT(user_->Execute(fmt::format("INSERT INTO t (id) VALUES ({})", id)), IsOk());
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
  });
  for (size_t rows = 0; rows < 200;) {
    const Snapshot snapshot = Must(history.log->TakeSnapshot({"id"}));
    rows = RowsOf(*snapshot.rows).size();
    ASSERT_EQ(rows, 1 + snapshot.position.number - history.position.number);
  }
}

AKIN_ON_EACH_DATABASE(ChangeLogTest);

}  // namespace
}  // namespace akin::capture
