// Indexes that follow a table, in SQLite and in PostgreSQL.

#include <dirent.h>
#include <sys/file.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <list>
#include <memory>
#include <thread>

#include "tests/e2e/index/aviary.h"
#include "tests/e2e/index/birds.h"
#include "tests/table/sql/postgres_server.h"

namespace akin {
namespace {

using ::testing::HasSubstr;

class Maintain : public BirdsTest, public testing::WithParamInterface<sql::Dialect> {
 protected:
  Maintain() : database_(NewDatabase()) { Akin(create_ + kHere); }

  bool postgres() const { return GetParam() == sql::Dialect::kPostgres; }
  void Index(const std::string& arguments) const {
    Akin(fmt::format("index {}{}", arguments, kHere));
  }

  Aviary database_;
  const std::string create_ = Create(database_.table()) + " --maintain";

 private:
  std::string NewDatabase() const {
    if (!postgres()) return fmt::format("sqlite:{}", folder_.Path("birds.db"));
    PostgresServer& server = PostgresServer::Shared();
    return server.Url(server.NewDatabase());
  }
};

INSTANTIATE_TEST_SUITE_P(Databases, Maintain,
                         testing::Values(sql::Dialect::kSqlite, sql::Dialect::kPostgres));

TEST_P(Maintain, TheEmbeddedServiceCatchesUpBeforeItAnswers) {
  database_.Run(
      "INSERT INTO birds VALUES ('3', 'Plover'); UPDATE birds SET id = '7' WHERE id = '1';"
      "DELETE FROM birds WHERE id = '2'");
  EXPECT_EQ(Birds(), "Tern=7 Plover=3");
  // It kept what it caught up on.
  database_.Run("ALTER TABLE birds RENAME TO flown");
  const Outcome stale = Try(Probe() + kHere);
  EXPECT_THAT(stale.out, HasSubstr("Tern,7\n"));
  EXPECT_THAT(stale.err, HasSubstr("\"birds\" is out of step"));
  database_.Run("ALTER TABLE flown RENAME TO birds");
  database_.Run(postgres() ? "TRUNCATE birds" : "DELETE FROM birds");
  EXPECT_EQ(Birds(), "");
}

TEST_P(Maintain, AReaderShowsOnlyIdsThatItHasStored) {
  Index("rebuild birds --entities");
  database_.Run("INSERT INTO birds VALUES ('5', 'Plover')");
  const std::string entities = std::string("entities birds") + kHere;
  {
    // Another reader has the directory.
    const std::unique_ptr<DIR, int (*)(DIR*)> data(opendir(folder_.Path("data").c_str()), closedir);
    ASSERT_EQ(flock(dirfd(data.get()), LOCK_SH), 0);
    const Outcome stale = Try(entities);
    EXPECT_THAT(stale.out, testing::AllOf(HasSubstr("Tern"), testing::Not(HasSubstr("Plover"))));
    EXPECT_THAT(stale.err, HasSubstr("\"birds\" is out of step"));
  }
  const std::string shown = Akin(entities);
  EXPECT_THAT(shown, HasSubstr("Plover"));
  database_.Run("INSERT INTO birds VALUES ('4', 'Avocet')");
  EXPECT_THAT(Akin(entities), testing::AllOf(testing::StartsWith(shown), HasSubstr("Avocet")));
}

TEST_P(Maintain, SeveralEmbeddedLookupsAllCatchUp) {
  for (const char* id : {"3", "4"}) {
    database_.Run(fmt::format("UPDATE birds SET id = '{}' WHERE name = 'Tern'", id));
    std::list<Process> lookups;
    for (int i = 0; i < 5; ++i) {
      lookups.emplace_back(Launch{.arguments = {"lookup", "probes.csv", "--index", "birds",
                                                "--select", "name,ref_id", "--data-dir", "data"},
                                  .folder = folder_.Path()});
    }
    for (Process& lookup : lookups) {
      EXPECT_EQ(lookup.Wait(), 0) << lookup.log();
      EXPECT_THAT(lookup.out(), HasSubstr(fmt::format("Tern,{}\n", id)));
    }
  }
}

TEST_P(Maintain, AServerFollowsAndMissesNothingWhileItIsDown) {
  {
    ServerProcess server(folder_.Path("data"));
    database_.Run("INSERT INTO birds VALUES ('3', 'Plover')");
    EXPECT_TRUE(Becomes("Tern=1 Heron=2 Plover=3", At(server)));
    server.Stop(SIGKILL);
  }
  database_.Run("UPDATE birds SET id = CASE id WHEN '1' THEN '2' WHEN '2' THEN '1' ELSE id END");
  const ServerProcess server(folder_.Path("data"));
  EXPECT_TRUE(Becomes("Tern=2 Heron=1 Plover=3", At(server)));
  database_.Run("ALTER TABLE birds ADD COLUMN wings integer");
  database_.Run(postgres() ? "TRUNCATE birds" : "DELETE FROM birds");
  database_.Run("INSERT INTO birds VALUES ('4', 'Gannet', 2)");
  EXPECT_TRUE(Becomes("Gannet=4", At(server)));
}

TEST_P(Maintain, CopiesAndOtherIndexesFollowTheSameTable) {
  Akin(Create(database_.table(), "more") + " --maintain" + kHere);
  std::filesystem::copy(folder_.Path("data"), folder_.Path("copy"),
                        std::filesystem::copy_options::recursive);
  const ServerProcess first(folder_.Path("data"));
  database_.Run("INSERT INTO birds VALUES ('3', 'Plover')");
  EXPECT_TRUE(Becomes("Tern=1 Heron=2 Plover=3", At(first)));
  EXPECT_TRUE(Becomes("Tern=1 Heron=2 Plover=3", At(first), "more"));
  const ServerProcess second(folder_.Path("copy"));
  EXPECT_TRUE(Becomes("Tern=1 Heron=2 Plover=3", At(second)));

  Akin("index drop birds" + At(first));
  Akin("index drop more" + At(first));
  Akin("index drop more" + At(second));
  EXPECT_GT(database_.Installed(), 0);
  database_.Run("DELETE FROM birds WHERE id = '1'");
  EXPECT_TRUE(Becomes("Heron=2 Plover=3", At(second)));
  Akin("index drop birds" + At(second));
  EXPECT_EQ(database_.Installed(), 0);
}

TEST_P(Maintain, LeavesOutWhatItCannotIndexAndSaysSo) {
  database_.Run(
      fmt::format("INSERT INTO birds VALUES (NULL, 'Plover'), ('2', 'Gannet'), ('5', 'Curlew');"
                  "UPDATE birds SET name = '{}' WHERE id = '1'",
                  std::string(70'000, 'x')));
  EXPECT_EQ(Birds(), "Curlew=5");
  EXPECT_THAT(Try(Probe() + kHere).err,
              HasSubstr("left out, for a blank key (1 key), a repeated key (1 key), over 65536"));
  Index("rebuild birds --from-source");
  const ServerProcess server(folder_.Path("data"));
  EXPECT_TRUE(Shows("a repeated key (1 key)", At(server)));
  database_.Run(
      "UPDATE birds SET id = '3' WHERE id IS NULL;"
      "UPDATE birds SET id = '4' WHERE name = 'Gannet';"
      "UPDATE birds SET name = 'Tern' WHERE id = '1'");
  EXPECT_TRUE(Becomes("Tern=1 Heron=2 Plover=3 Gannet=4 Curlew=5", At(server)));
  EXPECT_TRUE(Shows("problem", At(server), false));
  EXPECT_THAT(server.log(), HasSubstr("left out"));
}

TEST_P(Maintain, LeavesOutARowThatIsTooLongOnlyOnceItIsJoined) {
  database_.Run("ALTER TABLE birds ADD COLUMN song text");
  Index("rebuild birds --from-source --on name+song");
  database_.Run(
      fmt::format("INSERT INTO birds (id, name, song) VALUES ('8', '{0}', '{0}'), "
                  "('9', 'Curlew', 'trill')",
                  std::string(40'000, 'x')));
  const Outcome outcome = Try(std::string("lookup --index birds --value 'Curlew trill'") + kHere);
  EXPECT_THAT(outcome.out, HasSubstr("Curlew trill,9,"));
  EXPECT_THAT(outcome.err, HasSubstr("over 65536 bytes in a compared value"));
}

TEST_P(Maintain, CreateRefusesARowThatFollowingWouldLeaveOut) {
  Index("drop birds");
  database_.Run(fmt::format(
      "ALTER TABLE birds ADD COLUMN song text; UPDATE birds SET song = {} WHERE id = '2'",
      postgres() ? "repeat('x', 2000000)" : "CAST(x'ff' AS text)"));
  EXPECT_THAT(Refusal(create_ + kHere), HasSubstr(postgres() ? "MiB" : "not UTF-8"));
}

TEST_P(Maintain, TakesRowsOnlyFromItsTable) {
  folder_.Write("new.csv", "id,name\n3,Gannet\n");
  for (const char* command :
       {"upsert birds new.csv", "remove birds 1", "sync birds --reference - <new.csv",
        "rebuild birds --reference - <new.csv"}) {
    EXPECT_THAT(Refusal(fmt::format("index {}{}", command, kHere)), HasSubstr("is maintained"));
  }
  Index("rebuild birds --no-upkeep");
  EXPECT_EQ(database_.Installed(), 0);
  Index("upsert birds new.csv");
  EXPECT_EQ(Birds(), "Tern=1 Heron=2 Gannet=3");
  Index("rebuild birds --maintain");
  database_.Run("DELETE FROM birds WHERE id = '1'");
  EXPECT_EQ(Birds(), "Heron=2");
}

TEST_P(Maintain, LeavesNothingBehind) {
  const int installed = database_.Installed();
  EXPECT_THAT(Refusal(create_ + kHere), HasSubstr("already exists"));
  EXPECT_EQ(database_.Installed(), installed);
  Index("rebuild birds --key name");
  EXPECT_EQ(database_.Installed(), installed);
  Index("drop birds");
  EXPECT_EQ(database_.Installed(), 0);

  Index(fmt::format("create birds --reference '{}' --key ID --on Name --maintain",
                    database_.table()));
  EXPECT_EQ(Birds(), "Tern=1 Heron=2");
  Index("drop birds");
  EXPECT_EQ(database_.Installed(), 0);

  database_.Run("INSERT INTO birds VALUES ('1', 'Plover')");
  EXPECT_THAT(Refusal(create_ + kHere), HasSubstr("duplicate"));
  EXPECT_THAT(Refusal(create_ + " --on wings" + kHere), HasSubstr("no column \"wings\""));
  EXPECT_EQ(database_.Installed(), 0);
}

TEST_P(Maintain, KeepsTheChangesThatArriveDuringRebuilds) {
  const ServerProcess server(folder_.Path("data"));
  std::atomic<bool> done = false;
  int rows = 2;
  std::jthread writer([&] {
    while (!done) {
      database_.Run(
          fmt::format("INSERT INTO birds (id, name) VALUES ('w{0}', 'Wren'); "
                      "UPDATE birds SET id = 't{0}' WHERE name = 'Tern'",
                      ++rows));
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  });
  for (int i = 0; i < 6; ++i) {
    if (i == 3) database_.Run("ALTER TABLE birds ADD COLUMN wings integer");
    Akin(fmt::format("index rebuild birds {}{}", i % 2 ? "--from-source" : "", At(server)));
  }
  done = true;
  writer.join();
  EXPECT_TRUE(Becomes(fmt::format("Tern=t{} Heron=2", rows), At(server)));
  EXPECT_TRUE(Shows(fmt::format("rows        {}\n", rows), At(server)));
  EXPECT_THAT(Show(At(server)), HasSubstr("wings"));
}

TEST_P(Maintain, ARestoredIndexCatchesUp) {
  Index("backup birds copy");
  database_.Run("DELETE FROM birds WHERE id = '1'");
  EXPECT_EQ(Birds(), "Heron=2");
  Index("restore birds copy --replace");
  EXPECT_EQ(Birds(), "Heron=2");
}

}  // namespace
}  // namespace akin
