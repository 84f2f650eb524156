#include "tests/table/capture/fixture.h"

namespace akin::capture {
namespace {

using enum absl::StatusCode;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

constexpr std::chrono::seconds kNoPatience(0);

class SubscriptionTest : public EachDatabaseTest {
 protected:
  SubscriptionTest() {
    Run("CREATE TABLE t (id integer, name text); INSERT INTO t VALUES (1, 'Ann'), (2, 'Bo')");
  }
};

TEST_P(SubscriptionTest, FollowsKeysThatSwapOrShiftAcrossBatches) {
  Replica replica(Table());
  Run("UPDATE t SET id = 3 - id");
  EXPECT_THAT(replica.CatchUp(1), ElementsAre("1|Bo", "2|Ann"));
  Run("UPDATE t SET name = 'same'; UPDATE t SET id = id + 1");
  EXPECT_THAT(replica.CatchUp(1), ElementsAre("2|same", "3|same"));
}

TEST_P(SubscriptionTest, ShowsKeysThatAreNullOrDoubled) {
  Replica replica(Table());
  Run("INSERT INTO t VALUES (NULL, 'nobody'), (1, 'twin')");
  EXPECT_THAT(Must(replica.Poll()).rows, SizeIs(3));
  Run("DELETE FROM t WHERE name IN ('nobody', 'twin')");
  const TableDifference difference = Must(replica.Poll());
  EXPECT_THAT(difference.removed, ElementsAre(""));
  EXPECT_THAT(difference.rows, ElementsAre(Cells{"1", "Ann"}));
}

TEST_P(SubscriptionTest, GoesOnFromEitherSideOfALostAcknowledgement) {
  Replica replica(Table());
  const std::string before = replica.position;
  Run("DELETE FROM t WHERE id = 1");
  replica.CatchUp();
  Subscription restarted(Table(), "ID", "replica");
  EXPECT_THAT(Must(restarted.Poll(before, {"id"})).removed, ElementsAre("1"));
  EXPECT_THAT(Must(restarted.Poll(replica.position, {"id"})).removed, IsEmpty());
}

TEST_P(SubscriptionTest, TellsAnOldBackupOrAStrangerToReadAgain) {
  Replica replica(Table());
  const std::string old = replica.position;
  Run("DELETE FROM t WHERE id = 1");
  replica.CatchUp();
  replica.Acknowledge();
  EXPECT_THAT(replica.source.Poll(old, {"id"}), Fails(kOutOfRange, "read again"));
  EXPECT_THAT(replica.source.Poll("nonsense", {"id"}), Fails(kOutOfRange, "read again"));
  EXPECT_THAT(Subscription(Table(), "id", "stranger").Poll(replica.position, {"id"}),
              Fails(kOutOfRange, "read again"));
  Must(replica.source.Leave());
  EXPECT_THAT(replica.Poll(), Fails(kOutOfRange, "read again"));
}

TEST_P(SubscriptionTest, StopsWaitingForOneThatNeverReturns) {
  Replica alive(Table(), "alive");
  Replica gone(Table(), "gone", kNoPatience);
  alive.Acknowledge();
  EXPECT_THAT(gone.Poll(), IsOk()) << "being idle is not being late";
  Run("DELETE FROM t");
  alive.CatchUp();
  alive.Acknowledge();
  EXPECT_THAT(Logged(), SizeIs(1));
  EXPECT_THAT(gone.Poll(), Fails(kOutOfRange, "read again"));
  gone.Start();
  Must(alive.source.Leave());
  EXPECT_THAT(Installed(), IsEmpty());
}

TEST_P(SubscriptionTest, UninstallsWithTheLastToLeave) {
  Replica first(Table(), "first");
  Replica second(Table(), "second");
  Must(first.source.Leave());
  Run("DELETE FROM t WHERE id = 1");
  EXPECT_THAT(second.CatchUp(), ElementsAre("2|Bo"));
  Run("DROP TABLE t");
  EXPECT_THAT(Subscription(Table(), "id", "second").Leave(), IsOk());
  EXPECT_THAT(Installed(), IsEmpty());
  EXPECT_THAT(second.source.Leave(), IsOk());
}

TEST_P(SubscriptionTest, ReadsAgainAfterAlterOrReplacement) {
  Replica first(Table(), "first");
  Replica second(Table(), "second");
  for (const char* change :
       {"ALTER TABLE t ADD COLUMN town text DEFAULT 'Oslo'", "ALTER TABLE t DROP COLUMN name",
        "DROP TABLE t; CREATE TABLE t (id integer, town text DEFAULT 'Oslo')"}) {
    Run(fmt::format("{}; INSERT INTO t (id) SELECT count(*) + 10 FROM t", change));
    for (Replica* replica : {&first, &second}) {
      EXPECT_THAT(replica->Poll(), Fails(kOutOfRange, "read again")) << change;
      replica->Start();
      EXPECT_EQ(replica->CatchUp(), RowsOf(Table()));
    }
  }
}

TEST_P(SubscriptionTest, HoldsNoLockWhileASnapshotIsRead) {
  Subscription source(Table(), "id", "slow");
  const TableSnapshot snapshot = Must(source.Start());
  ASSERT_TRUE(Must(snapshot.rows->Next()));
  Run(sqlite_ ? "DROP TABLE t" : "SET lock_timeout = '5s'; DROP TABLE t");
  EXPECT_THAT(RowsOf(*snapshot.rows), ElementsAre("2|Bo"));
}

TEST_P(SubscriptionTest, WritesNothingWhenIdle) {
  Replica replica(Table());
  const std::string query = sqlite_ ? "PRAGMA data_version" : "SELECT txid_current()";
  const auto mark = [&] { return std::stoll(Must(user_->Fetch(query))[0][0]); };
  const auto before = mark();
  const std::string position = replica.position;
  for (int i = 0; i < 50; ++i) EXPECT_EQ(Must(replica.Poll()).position, position);
  // Autovacuum may take a few transaction ids of its own.
  EXPECT_LE(mark() - before, sqlite_ ? 0 : 25);
}

TEST_P(SubscriptionTest, SaysWhatItCannotFollow) {
  Run("CREATE VIEW v AS SELECT * FROM t");
  const auto start = [](const std::string& table, const std::string& key = "id") {
    return Subscription(table, key, "x").Start().status();
  };
  EXPECT_THAT(start(Table("v")), Fails(kInvalidArgument, "is a view"));
  EXPECT_THAT(start(Table("missing")), Fails(kNotFound, "missing"));
  EXPECT_THAT(start(Table(), "nmae"), Fails(kInvalidArgument, "no column \"nmae\""));
  EXPECT_THAT(start("firms.csv"), Fails(kInvalidArgument, "SQLite or PostgreSQL"));
  EXPECT_THAT(Installed(), IsEmpty());
}

AKIN_ON_EACH_DATABASE(SubscriptionTest);

}  // namespace
}  // namespace akin::capture
