// Databases that are slow, down or gone.

#include <sys/wait.h>

#include <csignal>
#include <filesystem>

#include "tests/e2e/index/aviary.h"
#include "tests/e2e/index/birds.h"
#include "tests/table/sql/postgres_server.h"

namespace akin {
namespace {

using ::testing::HasSubstr;

class Outage : public BirdsTest {
 protected:
  // Until it is destroyed, whatever reads the table hangs.
  std::unique_ptr<sql::Connection> LockTable() const {
    auto holder = database_.Connect();
    EXPECT_THAT(holder->Execute("BEGIN; LOCK TABLE birds"), IsOk());
    return holder;
  }

  bool SomeoneWaits() const {
    return Eventually([&] {
      return !database_.Connect()->Fetch("SELECT 1 FROM pg_locks WHERE NOT granted")->empty();
    });
  }

  Launch InFolder(std::vector<std::string> arguments) const {
    return {.arguments = std::move(arguments), .folder = folder_.Path()};
  }

  PostgresServer& postgres_ = PostgresServer::Shared();
  Aviary database_{postgres_.Url(postgres_.NewDatabase())};
  const std::string create_ = Create(database_.table()) + " --maintain" + kHere;
};

TEST_F(Outage, ATransactionThatCommitsLateIsNotLost) {
  Akin(create_);
  const ServerProcess server(folder_.Path("data"));
  const auto early = database_.Connect();
  ASSERT_THAT(early->Execute("BEGIN; INSERT INTO birds VALUES ('3', 'Plover')"), IsOk());
  database_.Run("INSERT INTO birds VALUES ('4', 'Gannet')");
  EXPECT_TRUE(Becomes("Tern=1 Heron=2 Gannet=4", At(server)));
  ASSERT_THAT(early->Commit(), IsOk());
  EXPECT_TRUE(Becomes("Tern=1 Heron=2 Plover=3 Gannet=4", At(server)));
}

TEST_F(Outage, LookupsGoOnWhileTheDatabaseIsDown) {
  Akin(create_);
  const ServerProcess server(folder_.Path("data"));
  postgres_.Stop();
  EXPECT_TRUE(Shows("problem", At(server)));
  EXPECT_TRUE(Shows("lag         0.", At(server), false));
  EXPECT_EQ(Birds(At(server)), "Tern=1 Heron=2");
  EXPECT_THAT(Refusal("index drop birds" + At(server)), HasSubstr("force"));
  postgres_.Start();
  database_.Run("DELETE FROM birds WHERE id = '1'");
  EXPECT_TRUE(Becomes("Heron=2", At(server)));
  EXPECT_TRUE(Shows("problem", At(server), false));
}

TEST_F(Outage, AnIndexCanBeDroppedWhenItsDatabaseIsGone) {
  const Aviary file(fmt::format("sqlite:{}", folder_.Path("birds.db")));
  Akin(Create(file.table()) + " --maintain" + kHere);
  std::filesystem::remove(folder_.Path("birds.db"));
  EXPECT_EQ(Birds(), "Tern=1 Heron=2");
  EXPECT_THAT(Show(), HasSubstr("problem"));
  EXPECT_THAT(Try(std::string("index drop birds --force") + kHere).err, HasSubstr("triggers"));
  EXPECT_EQ(Akin(std::string("index list") + kHere),
            "name,rows,version,problem,entities,decisions\n");
}

TEST_F(Outage, AHungTableHoldsUpNeitherOtherIndexesNorTheShutdown) {
  const Aviary other(fmt::format("sqlite:{}", folder_.Path("other.db")));
  Akin(Create(other.table(), "other") + " --maintain" + kHere);
  Akin(create_);
  database_.Run("DELETE FROM birds WHERE id = '1'");
  const auto lock = LockTable();
  ServerProcess server(folder_.Path("data"));
  ASSERT_TRUE(SomeoneWaits());
  other.Run("DELETE FROM birds WHERE id = '2'");
  EXPECT_TRUE(Becomes("Tern=1", At(server), "other"));
  EXPECT_EQ(Birds(At(server)), "Tern=1 Heron=2");
  EXPECT_EQ(server.Stop(SIGTERM), 0);
}

TEST_F(Outage, InterruptingARebuildLeavesTheOldVersion) {
  Akin(Create(database_.table()) + kHere);
  database_.Run("DELETE FROM birds WHERE id = '1'");
  const ServerProcess server(folder_.Path("data"));
  const auto lock = LockTable();
  Process rebuild(
      InFolder({"index", "rebuild", "birds", "--from-source", "--server", server.address()}));
  ASSERT_TRUE(SomeoneWaits());
  EXPECT_EQ(WTERMSIG(rebuild.Stop(SIGINT)), SIGINT);
  EXPECT_THAT(Show(At(server)), HasSubstr("version     1\n"));
  // The table is still locked, so only a cancelled rebuild makes way for this one.
  Akin("index rebuild birds" + At(server));
  EXPECT_EQ(Birds(At(server)), "Tern=1 Heron=2");
}

TEST_F(Outage, InterruptingACreateLeavesNoTriggers) {
  database_.Run("INSERT INTO birds SELECT i, md5(i::text) FROM generate_series(3, 300000) i");
  Process create(InFolder({"index", "create", "birds", "--reference", database_.table(), "--key",
                           "id", "--on", "name", "--maintain", "--data-dir", "data"}));
  ASSERT_TRUE(Eventually([&] { return database_.Installed() > 0; }));
  EXPECT_EQ(WTERMSIG(create.Stop(SIGINT)), SIGINT) << create.log();
  EXPECT_EQ(database_.Installed(), 0);
  EXPECT_THAT(folder_.List("data/indexes"), testing::IsEmpty());
}

class KilledCreate : public Outage {
 protected:
  void SetUp() override {
    database_.Run("INSERT INTO birds SELECT i, md5(i::text) FROM generate_series(3, 300000) i");
    Process create(InFolder({"index", "create", "birds", "--reference", database_.table(), "--key",
                             "id", "--on", "name", "--maintain", "--data-dir", "data"}));
    ASSERT_TRUE(Eventually([&] { return database_.Installed() > 0; }));
    create.Stop(SIGKILL);
    ASSERT_GT(database_.Installed(), 0);
  }
};

TEST_F(KilledCreate, TheNextCommandThatReachesTheDatabaseRemovesTheTriggers) {
  const std::string list = std::string("index list") + kHere;
  postgres_.Stop();
  EXPECT_THAT(Try(list).err, HasSubstr("cannot remove the triggers"));
  postgres_.Start();
  EXPECT_EQ(Akin(list), "name,rows,version,problem,entities,decisions\n");
  EXPECT_EQ(database_.Installed(), 0);
  EXPECT_THAT(folder_.List("data/subscriptions"), testing::IsEmpty());
}

TEST_F(KilledCreate, AServerRemovesTheTriggers) {
  const ServerProcess server(folder_.Path("data"));
  EXPECT_TRUE(Eventually([&] { return database_.Installed() == 0; }));
  EXPECT_THAT(folder_.List("data/indexes"), testing::IsEmpty());
}

TEST_F(Outage, TheTriggersOfADamagedIndexStayUntilItIsDropped) {
  Akin(create_);
  folder_.Write("data/indexes/birds/rows.db", "a ruin");
  Akin(std::string("index list") + kHere);
  EXPECT_GT(database_.Installed(), 0);
  Akin(std::string("index drop birds") + kHere);
  EXPECT_EQ(database_.Installed(), 0);
}

TEST_F(Outage, ACreateThatNeverReachedItsTableLeavesNothingToCleanUp) {
  Refusal(Create("sqlite:mistyped.db#birds") + " --maintain" + kHere);
  EXPECT_EQ(Try(std::string("index list") + kHere).err, "");
}

TEST_F(Outage, ANewReplicaTurnsReadyOnceItsDatabaseIsUp) {
  postgres_.Stop();
  ServerProcess server(
      folder_.Path("data"),
      Configured(fmt::format("sources: {{db: {{table: '{}'}}}}\n"
                             "indexes: {{birds: {{source: db, key: id, columns: [name], "
                             "maintain: true}}}}\n",
                             database_.table())),
      ServerProcess::Until::kListening);
  EXPECT_TRUE(server.AwaitLog("out of step"));
  EXPECT_NE(Try("health" + At(server)).code, 0);
  EXPECT_THAT(Akin("index list" + At(server)), HasSubstr("not built yet"));
  postgres_.Start();
  ASSERT_TRUE(Eventually([&] { return Try("health" + At(server)).code == 0; }));
  EXPECT_EQ(Birds(At(server)), "Tern=1 Heron=2");
}

}  // namespace
}  // namespace akin
