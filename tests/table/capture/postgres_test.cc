#include <atomic>
#include <thread>

#include "tests/table/capture/fixture.h"

namespace akin::capture {
namespace {

using enum absl::StatusCode;
using testing::ElementsAre;
using testing::IsEmpty;

class PostgresCaptureTest : public DatabaseTest {
 protected:
  PostgresCaptureTest() : DatabaseTest(sql::Dialect::kPostgres) {
    Run("CREATE TABLE t (id integer PRIMARY KEY, name text)");
  }
};

TEST_F(PostgresCaptureTest, GivesChangesAsTheyCommit) {
  Historian history(Table(), {"id"});
  const auto slow = Connect();
  Must(slow->Execute("BEGIN; INSERT INTO t VALUES (1)"));
  Run("INSERT INTO t VALUES (2)");
  EXPECT_THAT(history.Take(), ElementsAre("I 2"));
  history.Acknowledge();
  Historian late(Table(), {"id"}, "late");
  EXPECT_THAT(RowsOf(*Must(late.log->TakeSnapshot({"id"})).rows), ElementsAre("2"));
  Must(slow->Commit());
  EXPECT_THAT(history.Take(), ElementsAre("I 1"));
  EXPECT_THAT(late.Take(), ElementsAre("I 1"));
}

TEST_F(PostgresCaptureTest, RecordsTheRowsThatTruncateRemoves) {
  Run("INSERT INTO t VALUES (1, 'a'), (2, NULL)");
  Historian history(Table(), {"id", "name"});
  Run("TRUNCATE t");
  EXPECT_THAT(history.Take(), ElementsAre("D 1|a", "D 2|NULL"));

  const auto strict = Connect();
  Must(strict->Execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1"));
  Run("INSERT INTO t VALUES (3, 'unseen')");
  Must(strict->Execute("TRUNCATE t; COMMIT"));
  EXPECT_THAT(history.Take(), ElementsAre("I 3|unseen", "G"));
}

TEST_F(PostgresCaptureTest, WritesValuesAsAReadGivesThemWhateverTheWritersSettings) {
  Run("CREATE TYPE pair AS (a int, b int); CREATE TABLE u (id date, a timestamptz, b bool, c bytea,"
      "d float8, e interval, f char(3), g inet, h int[], i pair, j jsonb, k numeric(5, 2))");
  Historian history(Table("u"), {"id", "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k"});
  Replica replica(Table("u"));
  Run(R"(SET DateStyle = German; SET TimeZone = 'Asia/Seoul'; SET bytea_output = escape;
         SET extra_float_digits = -5; SET IntervalStyle = iso_8601;
         INSERT INTO u VALUES ('2024-03-01', '2024-03-01 09:00', true, '\x00ff', 1 / 3.0, '1 day',
                               'a', '127.0.0.1', '{1,NULL}', (NULL, NULL), '{"a":1}', 1.5))");
  const std::string row = *RowsOf(Table("u")).begin();
  EXPECT_THAT(replica.CatchUp(), ElementsAre(row));
  Run("TRUNCATE u");
  EXPECT_THAT(history.Take(), ElementsAre(fmt::format("I {}", row), fmt::format("D {}", row)));
}

TEST_F(PostgresCaptureTest, NeverFailsAWriteAfterAlter) {
  Historian history(Table(), {"id", "name"});
  Run("INSERT INTO t VALUES (1, '7'); ALTER TABLE t ALTER name TYPE integer USING name::integer;"
      "UPDATE t SET name = 8; ALTER TABLE t RENAME id TO code; UPDATE t SET name = 9;"
      "ALTER TABLE t DROP name; ALTER TABLE t ADD secret text DEFAULT 'hunter2';"
      "UPDATE t SET code = 2; TRUNCATE t");
  EXPECT_THAT(history.Take(),
              ElementsAre("I 1|7", "U 1|8", "U 1|9", "D 1|NULL", "I 2|NULL", "D 2|NULL"));
  Run(fmt::format("DROP TABLE {}; INSERT INTO t VALUES (3)",
                  history.log->triggers().Quoted("changes")));
  EXPECT_FALSE(Must(history.log->Intact()));
}

TEST_F(PostgresCaptureTest, NeedsRightsOfTheOwnerButNoneOfAWriter) {
  Run(fmt::format(
      "CREATE ROLE owner_{0} LOGIN PASSWORD 'pw'; CREATE ROLE clerk_{0} LOGIN PASSWORD 'pw';"
      "GRANT CREATE ON SCHEMA public TO owner_{0}; ALTER TABLE t OWNER TO owner_{0};"
      "GRANT ALL ON t TO clerk_{0}",
      name_));
  const auto as = [&](const std::string& role) {
    return fmt::format("{}#t",
                       PostgresServer::Shared().Url(name_, fmt::format("{}_{}:pw", role, name_)));
  };
  EXPECT_THAT(Subscription(as("clerk"), "id", "x").Start(), Fails(kPermissionDenied, "owner"));
  Historian history(as("owner"), {"id"});
  Run(
      fmt::format("SET ROLE clerk_{}; SET search_path = ''; INSERT INTO public.t VALUES (1);"
                  "TRUNCATE public.t",
                  name_));
  EXPECT_THAT(history.Take(), ElementsAre("I 1", "D 1"));
  EXPECT_THAT(user_->Execute(fmt::format("TABLE {}", history.log->triggers().Quoted("changes"))),
              Fails(kPermissionDenied, ""));
}

TEST_F(PostgresCaptureTest, FollowsAPartitionedTable) {
  Run("CREATE SCHEMA \"My s\"; CREATE TABLE \"My s\".p (id int, n int) PARTITION BY RANGE (n);"
      "CREATE TABLE low PARTITION OF \"My s\".p FOR VALUES FROM (0) TO (10);"
      "CREATE TABLE high (n int, id int);"
      "ALTER TABLE \"My s\".p ATTACH PARTITION high FOR VALUES FROM (10) TO (20)");
  Historian history(Table("My s.p"), {"id", "n"});
  Run("SET search_path = \"My s\", public; INSERT INTO p VALUES (1, 1), (2, 2);"
      "UPDATE p SET n = 11 WHERE id = 1; TRUNCATE high; TRUNCATE p");
  EXPECT_THAT(history.Take(), ElementsAre("I 1|1", "I 2|2", "D 1|1", "I 1|11", "D 1|11", "D 2|2"));
  for (const char* change : {"ALTER TABLE p DETACH PARTITION high", "DROP TABLE low",
                             "ALTER TABLE p ATTACH PARTITION high DEFAULT"}) {
    EXPECT_TRUE(Must(history.log->Intact()));
    Run(change);
    history.Subscribe({"id", "n"});
    EXPECT_THAT(history.Take(), ElementsAre("G")) << change;
  }
  Must(history.log->Unsubscribe("history"));
  EXPECT_THAT(Installed(), IsEmpty());
}

TEST_F(PostgresCaptureTest, SeesReplicatedRowsAndTriggersThatWereOff) {
  Replica replica(Table());
  Run("SET session_replication_role = replica; INSERT INTO t VALUES (1, 'a')");
  EXPECT_THAT(replica.CatchUp(), ElementsAre("1|a"));
  Run("ALTER TABLE t DISABLE TRIGGER ALL; DELETE FROM t; ALTER TABLE t ENABLE TRIGGER ALL");
  EXPECT_THAT(replica.Poll(), Fails(kOutOfRange, "triggers"));
}

TEST_F(PostgresCaptureTest, RecordsAChangeBeforeWhatTheUsersOwnTriggersDoToIt) {
  Run(R"(CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS
           $$BEGIN UPDATE t SET name = 'x' WHERE name IS NULL; RETURN NEW; END$$;
         CREATE FUNCTION restore() RETURNS trigger LANGUAGE plpgsql AS
           $$BEGIN INSERT INTO t VALUES (OLD.id, 'back'); RETURN NULL; END$$;
         CREATE TRIGGER a AFTER INSERT OR UPDATE OF id ON t FOR EACH ROW EXECUTE FUNCTION stamp();
         CREATE TRIGGER a2 AFTER DELETE ON t FOR EACH ROW EXECUTE FUNCTION restore())");
  Historian history(Table(), {"id", "name"});
  Run("INSERT INTO t VALUES (1)");
  EXPECT_THAT(history.Take(), ElementsAre("I 1|NULL", "U 1|x"));
  // The trigger of the first row changes the second, whose own triggers are still to run.
  Run("INSERT INTO t VALUES (2), (3)");
  EXPECT_THAT(history.Take(), ElementsAre("I 2|NULL", "U 2|x", "I 3|NULL", "U 3|x"));
  Run("UPDATE t SET id = id + 10, name = NULL WHERE id > 1");
  EXPECT_THAT(history.Take(),
              ElementsAre("D 2|x", "I 12|NULL", "U 12|x", "D 3|x", "I 13|NULL", "U 13|x"));
  Run("DELETE FROM t WHERE id = 1");
  EXPECT_THAT(history.Take(), ElementsAre("D 1|x", "I 1|back"));
  Run("DROP TRIGGER a ON t; CREATE TRIGGER z BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION "
      "stamp(); INSERT INTO t VALUES (4), (5)");
  EXPECT_THAT(history.Take(), ElementsAre("I 4|NULL", "U 4|x", "I 5|NULL"));
}

TEST_F(PostgresCaptureTest, KeepsItsLogOutOfAPublication) {
  const auto published = [&] {
    return Must(user_->List("SELECT tablename FROM pg_publication_tables"));
  };
  for (const char* scope : {"ALL TABLES", "TABLES IN SCHEMA public"}) {
    Historian earlier(Table(), {"id"}, "earlier", "earlier");
    Run(fmt::format("INSERT INTO t VALUES (1); CREATE PUBLICATION p FOR {}", scope));
    earlier.Subscribe({"id"});
    Historian later(Table(), {"id"}, "later", "later");
    EXPECT_THAT(published(), ElementsAre("t"));
    Run("DELETE FROM t; DROP PUBLICATION p");
    EXPECT_THAT(earlier.Take(), ElementsAre("I 1", "D 1"));
    EXPECT_THAT(later.Take(), ElementsAre("D 1"));
    Must(earlier.log->Unsubscribe("earlier"));
    Must(later.log->Unsubscribe("later"));
  }
}

TEST_F(PostgresCaptureTest, NoticesThatALabelOfAnEnumWasRenamed) {
  Run("CREATE TYPE size AS ENUM ('s'); CREATE TABLE u (id int, size size)");
  Replica replica(Table("u"));
  Run("ALTER TYPE size RENAME VALUE 's' TO 'small'");
  EXPECT_THAT(replica.Poll(), Fails(kOutOfRange, "altered"));
}

TEST_F(PostgresCaptureTest, RefusesTablesWhoseRowsChangeUnseen) {
  Run("CREATE UNLOGGED TABLE u (id int); CREATE TABLE child () INHERITS (t)");
  EXPECT_THAT(Subscription(Table("u"), "id", "x").Start(), Fails(kInvalidArgument, "unlogged"));
  EXPECT_THAT(Subscription(Table(), "id", "x").Start(), Fails(kInvalidArgument, "inherited"));
}

TEST_F(PostgresCaptureTest, LetsWritersPassWhileItWaitsToInstall) {
  const auto slow = Connect();
  Must(slow->Execute("BEGIN; INSERT INTO t VALUES (1)"));
  std::atomic<bool> ended = false;
  const std::jthread installer([&] {
    EXPECT_THAT(Subscription(Table(), "id", "x").Start(), IsOk());
    ended = true;
  });
  while (!ended && Must(user_->Fetch("SELECT 1 FROM pg_locks WHERE NOT granted")).empty()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  EXPECT_THAT(user_->Execute("SET lock_timeout = '5s'; INSERT INTO t VALUES (2)"), IsOk());
  EXPECT_THAT(slow->Commit(), IsOk());
}

TEST(PostgresOutageTest, NoticesThatACrashEmptiedAnUnloggedLog) {
  PostgresServer server;
  const std::string database = server.Url(server.NewDatabase());
  const auto run = [&](const std::string& statement) {
    Must(Must(sql::Connect(Must(sql::ParseAddress(database)), sql::Access::kWrite))
             ->Execute(statement));
  };
  run("CREATE TABLE t (id int PRIMARY KEY); CREATE PUBLICATION p FOR ALL TABLES");
  Replica replica(fmt::format("{}#t", database));
  run("INSERT INTO t VALUES (1)");
  server.Stop(SIGQUIT);
  server.Start();
  run("INSERT INTO t VALUES (2)");
  EXPECT_THAT(replica.Poll(), Fails(kUnavailable, ""));
  EXPECT_THAT(replica.Poll(), Fails(kOutOfRange, "read again"));
  replica.Start();
  run("INSERT INTO t VALUES (3)");
  EXPECT_THAT(replica.CatchUp(), ElementsAre("1", "2", "3"));
}

TEST(PostgresOutageTest, LosesNothingWhileTheDatabaseIsDown) {
  PostgresServer server;
  const std::string database = server.Url(server.NewDatabase());
  const auto run = [&](const std::string& statement) {
    Must(Must(sql::Connect(Must(sql::ParseAddress(database)), sql::Access::kWrite))
             ->Execute(statement));
  };
  run("CREATE TABLE t (id int)");
  Replica replica(fmt::format("{}#t", database));
  run("INSERT INTO t VALUES (1)");
  server.Stop();
  EXPECT_THAT(replica.Poll(), Fails(kUnavailable, ""));
  server.Start();
  run("INSERT INTO t VALUES (2)");
  EXPECT_THAT(replica.CatchUp(), ElementsAre("1", "2"));
}

}  // namespace
}  // namespace akin::capture
