// Upserts, removals, syncs with files, and backups.

#include <sys/stat.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <optional>
#include <thread>

#include "tests/e2e/index/birds.h"

namespace akin {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class Changes : public BirdsTest {
 protected:
  Changes() { folder_.Write("birds.csv", "id,name\n1,Tern\n2,Heron\n"); }
};

// Whether there is a server.
class ChangesAnywhere : public Changes, public testing::WithParamInterface<bool> {
 protected:
  ChangesAnywhere() {
    if (GetParam()) where_ = At(server_.emplace(folder_.Path("data")));
    Akin(Create("birds.csv") + where_);
  }

  std::optional<ServerProcess> server_;
  std::string where_ = kHere;
};

INSTANTIATE_TEST_SUITE_P(EmbeddedAndServed, ChangesAnywhere, testing::Bool());

TEST_P(ChangesAnywhere, UpsertsByColumnNameAndARetryIsHarmless) {
  folder_.Write("new.csv", "Name,ID\nPlover,2\nGannet,3\n");
  EXPECT_THAT(Try("index upsert birds new.csv" + where_).err,
              AllOf(HasSubstr("1 inserted, 1 updated, 0 removed"), HasSubstr("version 2 ")));
  EXPECT_THAT(Try("index upsert birds new.csv" + where_).err,
              AllOf(HasSubstr("2 unchanged"), HasSubstr("version 2 ")));
  EXPECT_EQ(Birds(where_), "Tern=1 Plover=2 Gannet=3");
  EXPECT_THAT(Try("index remove birds 1 3 9" + where_).err, HasSubstr("2 removed, 1 not found"));
  EXPECT_EQ(Birds(where_), "Plover=2");
}

TEST_P(ChangesAnywhere, ABadBatchChangesNothing) {
  const auto refusal = [&](const std::string& table) {
    folder_.Write("new.csv", table);
    return Refusal("index upsert birds new.csv" + where_);
  };
  EXPECT_THAT(refusal("id,name\n3,Gannet\n,Plover\n"), HasSubstr("new.csv:3: the key"));
  EXPECT_THAT(refusal("id,name\n3,Gannet\n3,Plover\n"),
              HasSubstr("duplicate of that at new.csv:2"));
  EXPECT_THAT(refusal("id,bird\n3,Gannet\n"), HasSubstr("no column \"name\""));
  EXPECT_THAT(refusal("id,name,wings\n3,Gannet,2\n"), HasSubstr("no column \"wings\""));
  EXPECT_EQ(Birds(where_), "Tern=1 Heron=2");
}

TEST_P(ChangesAnywhere, ABatchMayExceedAMessage) {
  folder_.Write("birds.csv", "id,name,song\n1,Tern,\n");
  Akin("index rebuild birds --reference birds.csv" + where_);
  std::string table = "id,name,song\n";
  for (int id = 2; id < 42; ++id)
    table += fmt::format("{},Wren,{}\n", id, std::string(500'000, 'a'));
  folder_.Write("new.csv", table + ",Gannet,\n");
  EXPECT_THAT(Refusal("index upsert birds new.csv" + where_), HasSubstr("new.csv:42"));
  EXPECT_THAT(Show(where_), HasSubstr("rows        1\n"));
  folder_.Write("new.csv", table + "42,Gannet,\n");
  Akin("index upsert birds new.csv" + where_);
  EXPECT_THAT(Show(where_), HasSubstr("rows        42\n"));
}

TEST_P(ChangesAnywhere, SyncsWithAGivenTableButNotAnEmptyOneByMistake) {
  const std::string sync = "index sync birds --reference new.csv" + where_;
  folder_.Write("new.csv", "name,wings,id\nTern,2,1\nGannet,2,3\n");
  EXPECT_THAT(Try(sync).err, HasSubstr("1 inserted, 0 updated, 1 removed, 1 unchanged"));
  folder_.Write("new.csv", "id,name\n");
  EXPECT_THAT(Refusal(sync), HasSubstr("force"));
  EXPECT_EQ(Birds(where_), "Tern=1 Gannet=3");
  Akin(sync + " --force");
  EXPECT_EQ(Birds(where_), "");
}

TEST_P(ChangesAnywhere, ATableThatIsCutOffNeedsForce) {
  std::string table = "id,name\n";
  for (int id = 1; id <= 300; ++id) table += fmt::format("{},Wren\n", id);
  folder_.Write("new.csv", table);
  Akin("index sync birds --reference new.csv" + where_);
  folder_.Write("new.csv", table.substr(0, table.find("31,")));
  for (const std::string command : {"sync", "rebuild"}) {
    EXPECT_THAT(Refusal(fmt::format("index {} birds --reference new.csv{}", command, where_)),
                HasSubstr("only 30 rows, and the index has 300"));
  }
  EXPECT_THAT(Show(where_), HasSubstr("rows        300\n"));
  Akin("index sync birds --reference new.csv --force" + where_);
  EXPECT_THAT(Show(where_), HasSubstr("rows        30\n"));
}

TEST_F(Changes, OnlyTheOwnerCanReadAnIndexOrItsBackup) {
  namespace fs = std::filesystem;
  const mode_t old_mask = umask(0);
  const std::string where = " --data-dir new/data/";
  Akin(Create("birds.csv") + where);
  Akin("index backup birds new/copy" + where);
  Akin("index restore twin new/copy" + where);
  fs::remove(folder_.Path("new/data/indexes/birds/tokens"));
  EXPECT_EQ(Birds(where), "Tern=1 Heron=2");
  umask(old_mask);
  int files = 0;
  for (const auto& entry : fs::recursive_directory_iterator(folder_.Path("new"))) {
    files += entry.is_regular_file();
    EXPECT_EQ(entry.status().permissions() & ~fs::perms::owner_all, fs::perms::none) << entry;
  }
  EXPECT_EQ(files, 5);
}

TEST_P(ChangesAnywhere, BacksUpAndRestores) {
  Akin("index backup birds copy" + where_);
  Akin("index remove birds 1" + where_);
  EXPECT_THAT(Refusal("index restore birds copy" + where_), HasSubstr("already exists"));
  folder_.Write("half", folder_.Read("copy").substr(0, 5000));
  EXPECT_THAT(Refusal("index restore birds half --replace" + where_), HasSubstr("damaged"));
  EXPECT_EQ(Birds(where_), "Heron=2");
  Akin("index restore birds copy --replace" + where_);
  EXPECT_EQ(Birds(where_), "Tern=1 Heron=2");
  EXPECT_THAT(Try("index verify birds" + where_).err, HasSubstr("no damage"));
  EXPECT_THAT(folder_.List("data/indexes"), testing::ElementsAre("birds"));
}

TEST_F(Changes, RemembersItsFileAndHowToReadIt) {
  folder_.Write("birds.csv", "\xE9t\xE9\n1|Tern\n");
  Akin(std::string("index create birds --reference birds.csv --key column1 --on column2 "
                   "--reference-encoding latin1 --reference-skip-rows 1 --reference-no-header "
                   "--reference-separator '|'") +
       kHere);
  folder_.Write("birds.csv", "\xE9t\xE9\n1|Tern\n2|H\xE9ron, gris, grand\n");
  Process sync(
      {.arguments = {"index", "sync", "birds", "--data-dir", folder_.Path("data")}, .folder = "/"});
  ASSERT_EQ(sync.Wait(), 0) << sync.log();
  EXPECT_THAT(
      Akin(std::string("lookup probes.csv --index birds --on name=column2 --threshold 0.1") +
           kHere),
      HasSubstr("Héron, gris"));
}

TEST_F(Changes, TheLastTableGivenIsTheSource) {
  Akin(Create("birds.csv") + kHere);
  folder_.Write("new.csv", "id,name\n1,Tern\n2,Heron\n");
  Akin(std::string("index sync birds --reference new.csv") + kHere);
  folder_.Write("new.csv", "id,name,wings\n3,Gannet,2\n");
  Akin(std::string("index rebuild birds --from-source") + kHere);
  EXPECT_EQ(Birds(), "Gannet=3");
  EXPECT_THAT(Show(), HasSubstr("id, name, wings"));
}

TEST_F(Changes, AStreamIsNoSource) {
  for (const char* stream : {"-", "/dev/stdin"}) {
    EXPECT_THAT(Refusal(Create(stream) + " --maintain <birds.csv" + kHere),
                HasSubstr("read again"));
    Akin(Create(stream) + " <birds.csv" + kHere);
    EXPECT_THAT(Refusal(std::string("index sync birds") + kHere), HasSubstr("has no source"));
    Akin(std::string("index drop birds") + kHere);
  }
}

TEST_F(Changes, AServerSyncsOnScheduleAndOutlastsABadFile) {
  Akin(Create("birds.csv") + " --sync-seconds 1" + kHere);
  const ServerProcess server(folder_.Path("data"));
  const auto publish = [&](const std::string& table) {
    const std::string next = folder_.Write("next.csv", table);
    // An old file needs no wait to prove that it is still.
    std::filesystem::last_write_time(next, std::chrono::file_clock::now() - std::chrono::hours(1));
    std::filesystem::rename(next, folder_.Path("birds.csv"));
  };
  publish("id,name\n1,Tern\n3,Gannet\n");
  EXPECT_TRUE(Becomes("Tern=1 Gannet=3", At(server)));
  publish("id,name\n");
  EXPECT_TRUE(Shows("no rows", At(server)));
  EXPECT_EQ(Birds(At(server)), "Tern=1 Gannet=3");
  publish("id,name\n4,Curlew\n");
  EXPECT_TRUE(Becomes("Curlew=4", At(server)));
  EXPECT_TRUE(Shows("problem", At(server), false));
}

TEST_F(Changes, AScheduledSyncWaitsUntilItsFileIsStill) {
  Akin(Create("birds.csv") + " --sync-seconds 1" + kHere);
  const ServerProcess server(folder_.Path("data"));
  std::ofstream file(folder_.Path("birds.csv"));
  // The writer pauses for longer than the schedule, with the second row missing.
  for (const char* part : {"id,name\n1,Tern\n", "3,Gannet\n", "2,Heron\n"}) {
    file << part << std::flush;
    std::this_thread::sleep_for(std::chrono::milliseconds(1500));
  }
  EXPECT_TRUE(Becomes("Tern=1 Heron=2 Gannet=3", At(server)));
  EXPECT_THAT(Show(At(server)), HasSubstr("version     2\n"));
}

}  // namespace
}  // namespace akin
