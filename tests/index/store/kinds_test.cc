// The kinds that were detected in an index's columns stay with it until it is rebuilt.

#include <sys/stat.h>

#include <filesystem>

#include "fmt/format.h"
#include "index/store/definition/definition_json.h"
#include "tests/index/store/firms.h"

namespace akin {
namespace {

using ::testing::IsEmpty;

Table Mailboxes(int count) {
  Table table = Invent(count);
  for (auto& [key, value] : table) value = fmt::format("user{}@example.com", key);
  return table;
}

Table Streets(int count) {
  Table table = Invent(count);
  for (auto& [key, value] : table) value = fmt::format("1{} Sedge Lane Fenwick", key);
  return table;
}

class StoredKinds : public StoreFixture {
 protected:
  // Also checks that the manifest and the index that serves agree.
  ColumnKind Kind() {
    const std::vector<ColumnProfile> served = Get().index->definition().profiles;
    EXPECT_TRUE(Describe().definition.profiles == served);
    return served.at(0).kind;
  }

  void Upsert(const Table& table) { ASSERT_THAT(store_->Apply("firms", BatchOf(table)), IsOk()); }

  // A token file that is written again is another file.
  ino_t TokenFileId() {
    struct stat facts{};
    EXPECT_EQ(stat(folder_.Path(kTokens).c_str(), &facts), 0);
    return facts.st_ino;
  }

  void ExpectKindToLast(ColumnKind kind) {
    EXPECT_EQ(Kind(), kind);
    const ino_t tokens = TokenFileId();
    Reopen(Store::Access::kRead);
    EXPECT_EQ(Kind(), kind);
    EXPECT_EQ(TokenFileId(), tokens);
    Reopen();
    EXPECT_THAT(store_->Verify("firms").value(), IsEmpty());
    ASSERT_THAT(store_->Compact("firms"), IsOk());
    EXPECT_EQ(Kind(), kind);
    std::filesystem::remove(folder_.Path(kTokens));
    Reopen();
    EXPECT_EQ(Kind(), kind);
    ASSERT_THAT(store_->Restore("firms", BackUp(), /*replace=*/true), IsOk());
    EXPECT_EQ(Kind(), kind);
  }

  void InstallOldIndex() {
    std::filesystem::create_directory(folder_.Path("indexes/firms"));
    std::filesystem::copy_file(kTuned, folder_.Path(kRows));
  }

  // Release 0.1 made this of 60 invented people, and tuned it. Never write it again.
  static constexpr const char* kTuned = AKIN_FIXTURES "/format-1-tuned.backup";
};

TEST_F(StoredKinds, OutlastAChangeOfEveryRowUntilARebuild) {
  for (const int rows : {100, kLarge}) {
    Create(Mailboxes(rows));
    Upsert(Streets(rows));
    ExpectKindToLast(ColumnKind::kEmail);
    ASSERT_THAT(Rebuild(), IsOk());
    ExpectKindToLast(ColumnKind::kAddress);
    ASSERT_THAT(store_->Drop("firms"), IsOk());
  }
}

TEST_F(StoredKinds, SettleOnceAnEmptyIndexIsFilled) {
  Create({});
  Upsert(Streets(3));
  Reopen();
  Upsert(Mailboxes(60));
  EXPECT_EQ(Kind(), ColumnKind::kEmail);
  // The token file is still that of the empty index. Replaying its log as one change would now
  // find addresses.
  Upsert(Streets(60));
  ExpectKindToLast(ColumnKind::kEmail);
}

TEST_F(StoredKinds, ComeFromChangesThatArriveDuringTheRebuildOfATinyIndex) {
  Create(Streets(2));
  const auto fill = [&](BuildStage stage) {
    if (stage == BuildStage::kPublishing) Upsert(Mailboxes(60));
  };
  ASSERT_THAT(Rebuild({.on_stage = fill}), IsOk());
  ExpectKindToLast(ColumnKind::kEmail);
}

TEST_F(StoredKinds, AreWrittenAsTheyWereDetected) {
  const Definition definition = {
      .header = {"id", "a", "b"},
      .columns = {{.name = "a+b|b", .kind = ColumnKind::kLongitude}, {"a"}},
      .profiles = {{ColumnKind::kLongitude},
                   {ColumnKind::kPerson, Part::kFamily, true, true, true, {"없음"}}},
      .calibration = {{"match.base", 0.5}}};
  EXPECT_TRUE(DefinitionFromJson(ToJson(definition)).value() == definition);
}

TEST_F(StoredKinds, ComeToAnIndexOfRelease01WithoutChangingItsFile) {
  InstallOldIndex();
  const std::string original = folder_.Read(kRows);
  Reopen(Store::Access::kRead);
  EXPECT_EQ(Kind(), ColumnKind::kPerson);
  const ino_t tokens = TokenFileId();
  Reopen(Store::Access::kServe);
  EXPECT_EQ(Kind(), ColumnKind::kPerson);
  EXPECT_EQ(TokenFileId(), tokens);
  EXPECT_EQ(folder_.Read(kRows), original);

  Reopen();
  Batch mailboxes;
  for (const auto& [key, mail] : Mailboxes(200))
    mailboxes.upserts.Add(std::vector{key, mail, mail});
  ASSERT_THAT(store_->Apply("firms", mailboxes), IsOk());
  ExpectKindToLast(ColumnKind::kPerson);
}

TEST_F(StoredKinds, TheWeightsOfRelease01BecomeOffsetsOnce) {
  InstallOldIndex();
  const Calibration offsets = Describe().definition.calibration;
  // The file has -4.055, 1.289 and -0.904, and that release had -4.138, 1.211 and -0.904.
  EXPECT_NEAR(offsets.at("match.base"), 0.083, 1e-9);
  EXPECT_NEAR(offsets.at("match.similarity"), 0.078, 1e-9);
  EXPECT_EQ(offsets.at("match.same_number_other_word"), 0);
  EXPECT_FALSE(offsets.contains("match.other_street"));

  ASSERT_THAT(store_->Apply("firms", {.removals = {"60"}}), IsOk());
  Reopen();
  EXPECT_EQ(Get().index->definition().calibration, offsets);
  ASSERT_THAT(Rebuild(), IsOk());
  ASSERT_THAT(store_->Restore("copy", BackUp(), false), IsOk());
  ASSERT_THAT(store_->Restore("old", kTuned, false), IsOk());
  Reopen();
  for (const char* name : {"firms", "copy", "old"}) {
    EXPECT_EQ(store_->Describe(name).value().definition.calibration, offsets) << name;
  }
}

}  // namespace
}  // namespace akin
