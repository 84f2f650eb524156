#include "tests/cleanse/changes/history_test.h"
#include "tests/table/sql/postgres_server.h"

namespace akin {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TEST_F(HistoryTest, TheExampleMasksEveryChange) {
  CopyExample("history");
  const auto shop = Connect(fmt::format("sqlite:{}", folder_.Path("shop.db")));
  ASSERT_THAT(shop->Execute(folder_.Read("shop.sql")), IsOk());
  Akin("cleanse job.yaml");
  ASSERT_THAT(shop->Execute(
                  "UPDATE members SET grade = 'G' WHERE id = 2; DELETE FROM members WHERE id = 1"),
              IsOk());
  Akin("cleanse job.yaml");
  EXPECT_THAT(
      News(),
      ElementsAre("1,김**,010-****-5678,gold,insert,1", "2,이**,010-****-6789,silver,insert,2",
                  "2,이**,010-****-6789,gold,update,3", "1,김**,010-****-5678,gold,delete,4"));
  EXPECT_THAT(folder_.Read("job.state"), Not(HasSubstr("010-")));
}

TEST_F(HistoryTest, SpellsOutTextThatIsNotUtf8) {
  const auto shop = Connect(fmt::format("sqlite:{}", folder_.Path("shop.db")));
  ASSERT_THAT(shop->Execute("CREATE TABLE t (id, name)"), IsOk());
  const std::string job = Job("table: 'sqlite:shop.db#t', key: id");
  Cleanse(job);
  ASSERT_THAT(shop->Execute("INSERT INTO t VALUES (1, CAST(x'41ff' AS TEXT))"), IsOk());
  Cleanse(job);
  EXPECT_THAT(News(), ElementsAre("1,\\x41ff,insert,1"));
}

TEST_F(HistoryTest, ComparesATableOfOdbc) {
  PostgresServer& server = PostgresServer::Shared();
  const std::string name = server.NewDatabase();
  const auto shop = Connect(server.Url(name));
  ASSERT_THAT(shop->Execute("CREATE TABLE t (id int, name text); INSERT INTO t VALUES (1, NULL)"),
              IsOk());
  const std::string job = Job(fmt::format("table: '{}#t', key: id", server.Odbc(name)));
  Cleanse(job);
  ASSERT_THAT(shop->Execute("UPDATE t SET name = 'x'; UPDATE t SET name = ''"), IsOk());
  Cleanse(job);
  EXPECT_THAT(News(), ElementsAre("1,,insert,1", "1,,update,2"));
}

class CapturedTest : public HistoryTest, public testing::WithParamInterface<std::string> {
 protected:
  CapturedTest() {
    if (sqlite()) {
      database_ = fmt::format("sqlite:{}", folder_.Path("shop.db"));
    } else {
      static const std::string name = PostgresServer::Shared().NewDatabase();
      database_ = PostgresServer::Shared().Url(name);
    }
    user_ = Connect(database_);
    if (!sqlite()) Run("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    Run("CREATE TABLE t (id integer PRIMARY KEY, name text, pin text);"
        "INSERT INTO t VALUES (1, 'Ann', 'hunter2')");
  }

  static bool sqlite() { return GetParam() == "Sqlite"; }
  void Run(const std::string& statements) const { ASSERT_THAT(user_->Execute(statements), IsOk()); }
  std::string Source(const std::string& more = "") const {
    return fmt::format("table: '{}#t', key: [id], {}", database_, more);
  }

  // The text of each table that was installed.
  Lines Installed() const {
    Lines tables;
    const auto names = user_->Fetch(
        sqlite() ? "SELECT name FROM sqlite_schema WHERE type = 'table' AND name LIKE 'akin%'"
                 : "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename LIKE "
                   "'akin%'");
    for (const auto& name : names.value()) {
      tables.push_back(
          testing::PrintToString(user_->Fetch(fmt::format("SELECT * FROM {}", name[0])).value()));
    }
    return tables;
  }

  std::string database_;
  std::unique_ptr<sql::Connection> user_;
};

TEST_P(CapturedTest, GivesEveryChangeBetweenTwoRuns) {
  const std::string job = Job(Source(), "pin");
  Cleanse(job);
  EXPECT_THAT(News(), ElementsAre("1,Ann,insert,1"));
  Run("INSERT INTO t VALUES (2, 'Bo', 'hunter2'); UPDATE t SET name = 'Cy' WHERE id = 2;"
      "DELETE FROM t WHERE id = 2; UPDATE t SET id = 3");
  EXPECT_THAT(Installed(), Not(testing::Contains(HasSubstr("hunter2"))));
  EXPECT_THAT(Cleanse(job), HasSubstr("2 delete, 2 insert, 1 update"));
  EXPECT_THAT(News(), ElementsAre("2,Bo,insert,2", "2,Cy,update,3", "2,Cy,delete,4",
                                  "1,Ann,delete,5", "3,Ann,insert,6"));
  EXPECT_THAT(Installed(), Not(testing::Contains(HasSubstr("Cy"))));
  Cleanse(job);
  EXPECT_THAT(News(), IsEmpty());
}

TEST_P(CapturedTest, WritesTheHistoryBesideTheTable) {
  const std::string history = fmt::format("{}#history", database_);
  const std::string job = Job(Source("existing: skip"), "pin",
                              fmt::format("{{write: {{table: '{}', append: true}}}}", history));
  Cleanse(job);
  Run("WITH RECURSIVE n (i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i <= 6000)"
      "INSERT INTO t (id) SELECT i FROM n");
  Cleanse(job);
  EXPECT_THAT(user_
                  ->Fetch(R"(SELECT count(*), max("_Number"), count(name) FROM history
                              WHERE id = "_Number" + 1)")
                  .value(),
              ElementsAre(ElementsAre("6000", "6000", "0")));
}

TEST_P(CapturedTest, ChangesNothingInACheckAPeekOrAFailure) {
  const std::string failing = Job(Source(), "pin", "{split: [{when: \"name = 'nobody'\"}]}");
  for (const char* name : {"Bo", "Cy"}) {
    Run(fmt::format("UPDATE t SET name = '{}'", name));
    const Lines installed = Installed();
    const std::string state = folder_.Read("job.state");
    Cleanse(Job(Source(), "pin"), "--check");
    EXPECT_THAT(Akin("cleanse job.yaml --peek 5"), HasSubstr(name));
    EXPECT_EQ(Installed(), installed);
    EXPECT_THAT(Failure(failing), HasSubstr("change "));
    EXPECT_EQ(Installed().empty(), installed.empty());
    EXPECT_EQ(folder_.Read("job.state"), state);
    Cleanse(Job(Source(), "pin"));
  }
  EXPECT_THAT(News(), ElementsAre("1,Bo,insert,1", "1,Cy,update,2"));
}

TEST_P(CapturedTest, LosesNothingWhenKilled) {
  for (const char* name : {"Bo", "Cy"}) {
    folder_.Write("job.yaml", Job(Source(), "pin", BeforeCommit("kill -9 $PPID")));
    EXPECT_NE(Try("cleanse job.yaml").code, 0);
    Run(fmt::format("UPDATE t SET name = '{}'", name));
  }
  Cleanse(Job(Source(), "pin"));
  EXPECT_THAT(News(), ElementsAre("1,Ann,insert,1", "1,Bo,update,2", "1,Cy,update,3"));
}

TEST_P(CapturedTest, KeepsTwoJobsApart) {
  Cleanse(Job(Source("state: a.state"), "pin"));
  Cleanse(Job(Source("state: b.state"), "", "{write: b.csv}"));
  Run("DELETE FROM t");
  Cleanse(Job(Source("state: b.state, uninstall: true"), "", "{write: b.csv}"));
  EXPECT_THAT(folder_.Read("b.csv"), HasSubstr("1,Ann,hunter2,delete"));
  Cleanse(Job(Source("state: a.state, uninstall: true"), "pin"));
  EXPECT_THAT(News(), ElementsAre("1,Ann,insert,1", "1,Ann,delete,2"));
  EXPECT_THAT(Installed(), IsEmpty());
}

TEST_P(CapturedTest, FollowsColumnsThatAreAddedRenamedOrExcluded) {
  Cleanse(Job(Source(), "", "{write: out.csv}"));
  Run("UPDATE t SET name = 'Bo'; ALTER TABLE t RENAME COLUMN name TO title;"
      "ALTER TABLE t ADD COLUMN town text");
  Cleanse(Job(Source(), "pin"));
  Run("UPDATE t SET town = 'Oslo'");
  Cleanse(Job(Source(), "pin"));
  EXPECT_THAT(News(), ElementsAre("1,Bo,,update,2", "1,Bo,Oslo,update,3"));
}

TEST_P(CapturedTest, StopsAtAGapUntilToldToReload) {
  Cleanse(Job(Source(), "pin"));
  const std::string backup = folder_.Read("job.state");
  Run("DELETE FROM t; DROP TABLE t; CREATE TABLE t (id integer, name text, pin text);"
      "INSERT INTO t VALUES (2, 'Bo', NULL)");
  for (const char* flags : {"--peek 1", "", ""}) {
    EXPECT_THAT(Failure(Job(Source(), "pin"), flags), HasSubstr("after_gap: reload"));
  }
  Cleanse(Job(Source("after_gap: reload"), "pin"));
  Cleanse(Job(Source(), "pin"));
  EXPECT_THAT(News(), ElementsAre("1,Ann,insert,1", "1,Ann,delete,2", "2,Bo,reload,3"));
  folder_.Write("job.state", backup);
  EXPECT_THAT(Failure(Job(Source(), "pin")), HasSubstr("restored from a backup"));
}

TEST_P(CapturedTest, ComparesAViewOnlyWhenAsked) {
  Run("CREATE VIEW v AS SELECT id, name FROM t");
  const std::string view = fmt::format("table: '{}#v', key: id", database_);
  EXPECT_THAT(Failure(Job(view), "--check"), HasSubstr("method: compare"));
  Cleanse(Job(fmt::format("{}, method: compare", view)));
  EXPECT_THAT(News(), ElementsAre("1,Ann,insert,1"));
  EXPECT_THAT(Installed(), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(On, CapturedTest, testing::Values("Sqlite", "Postgres"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace akin
