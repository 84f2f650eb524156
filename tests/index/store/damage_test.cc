// Damage is repaired or reported, and never served.

#include <array>
#include <filesystem>
#include <numeric>
#include <random>

#include "index/store/database.h"
#include "tests/index/store/firms.h"

namespace akin {
namespace {

namespace fs = std::filesystem;
using absl::StatusCode;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr size_t kPageSize = 16384;

class DamageTest : public StoreFixture {
 protected:
  // The padding spreads the rows over several pages, and costs little to index.
  void SetUp() override {
    for (auto& [key, name] : table_) name += " Secret" + std::string(900, ' ');
    Create(table_);
    const Batch batch = BatchOf({{"new", "Secret Paper"}, {"3", "Secret Mills"}}, {"5"});
    ASSERT_THAT(store_->Apply("firms", batch), IsOk());
    table_ = After(table_, batch);
    rows_ = folder_.Read(kRows);
    tokens_ = folder_.Read(kTokens);
  }

  void Install(const std::string& rows, const std::string& tokens) {
    store_.reset();
    fs::remove_all(folder_.Path("indexes/firms"));
    fs::create_directory(folder_.Path("indexes/firms"));
    folder_.Write(kRows, rows);
    folder_.Write(kTokens, tokens);
    Reopen();
  }

  // Whether the damage was reported.
  static bool Reported(const absl::Status& status) {
    if (status.ok()) return false;
    EXPECT_THAT(status, Fails(StatusCode::kDataLoss, "rows.db is damaged"));
    EXPECT_THAT(std::string(status.message()), testing::Not(HasSubstr("Secret")));
    return true;
  }

  // Uses the index in each way that trusts the file.
  void ExpectRightOrReported() {
    if (Reported(store_->Get("firms").status())) return;
    Table expected = table_;
    EXPECT_EQ(Contents(), expected);
    Table renamed = table_;
    for (auto& [key, name] : renamed) name = "x";
    const Batch batch = BatchOf(renamed, {"5"});
    if (!Reported(store_->Apply("firms", batch).status())) expected = renamed;
    EXPECT_EQ(Contents(), expected);
    if (Reported(store_->Verify("firms").status())) return;
    EXPECT_THAT(store_->Verify("firms").value(), IsEmpty());
    ASSERT_THAT(store_->Apply("firms", {.source = Source{"", "it takes changes again"}}), IsOk());
    fs::remove(folder_.Path(kTokens));
    Reopen();
    EXPECT_EQ(Contents(), expected);
  }

  Table table_ = Invent(30);
  std::string rows_;
  std::string tokens_;
};

TEST_F(DamageTest, AUselessTokenFileIsBuiltAgain) {
  ASSERT_THAT(store_->Create("other", Firms(), {{"9", "Tern Freight"}}), IsOk());
  std::vector<std::string> bad = {"", tokens_.substr(0, tokens_.size() - 1), tokens_ + "x",
                                  folder_.Read("indexes/other/tokens")};
  for (size_t flipped = 0; flipped < tokens_.size(); flipped += flipped < 64 ? 4 : 4001) {
    bad.push_back(tokens_);
    bad.back()[flipped] ^= 1;
  }
  for (const std::string& contents : bad) {
    Install(rows_, contents);
    EXPECT_EQ(Contents(), table_);
    EXPECT_TRUE(folder_.Read(kTokens) != contents);
  }
}

TEST_F(DamageTest, AServerIsOutOfReachOfItsTokenFile) {
  ASSERT_THAT(store_->Compact("firms"), IsOk());
  Reopen(Store::Access::kServe);
  const Store::Version version = Get();
  fs::resize_file(folder_.Path(kTokens), 0);
  EXPECT_EQ(ContentsOf(version), table_);
  EXPECT_THAT(store_->Verify("firms").value(), ElementsAre(HasSubstr("token file")));
  EXPECT_THAT(store_->Verify("firms").value(), IsEmpty());
}

TEST_F(DamageTest, WhatTheRowsCanRepairIsRepaired) {
  for (const char* sql : {"UPDATE changes SET new_cells = replace(new_cells, 'Paper', 'Piper')",
                          "DELETE FROM changes WHERE number = 2", "DROP TABLE changes",
                          "DROP TABLE entries", "PRAGMA user_version = 1",
                          ("UPDATE changes SET number = 99 WHERE number = 1; "
                           "INSERT INTO changes VALUES (100, NULL, 'x')"),
                          "ALTER TABLE changes RENAME old_cells TO odd_cells",
                          "PRAGMA user_version = 3", "PRAGMA application_id = 0"}) {
    SCOPED_TRACE(sql);
    Install(rows_, tokens_);
    Tamper(sql);
    EXPECT_EQ(store_->Verify("firms").value().size(), 1);
    EXPECT_THAT(store_->Verify("firms").value(), IsEmpty());
    Install(rows_, tokens_);
    Tamper(sql);
    EXPECT_EQ(Contents(), table_);
  }
}

TEST_F(DamageTest, ADamagedRowIsReportedAndARebuildRecoversItFromTheTokenFile) {
  for (const char* sql :
       {"UPDATE rows SET cells = replace(cells, 'Secret', 'Secrat') WHERE key = '7'",
        "UPDATE rows SET key = '77' WHERE key = '7'", "DELETE FROM rows WHERE key = '7'",
        "UPDATE rows SET key = CAST(key AS BLOB), checksum = 0 WHERE key = '7'",
        "DROP TABLE rows"}) {
    SCOPED_TRACE(sql);
    Install(rows_, tokens_);
    Tamper(sql);
    const std::string damaged = folder_.Read(kRows);
    EXPECT_TRUE(Reported(store_->Apply("firms", BatchOf({{"7", "twin"}})).status()));
    EXPECT_TRUE(Reported(store_->Apply("firms", BatchOf({}, {"7"})).status()));
    EXPECT_TRUE(Reported(store_->Verify("firms").status()));
    EXPECT_TRUE(Reported(store_->Backup("firms").status()));
    ASSERT_THAT(Rebuild(), IsOk());
    EXPECT_EQ(Contents(), table_);
    EXPECT_THAT(store_->Verify("firms").value(), IsEmpty());

    Install(damaged, "");
    EXPECT_TRUE(Reported(store_->Get("firms").status()));
    EXPECT_TRUE(Reported(Rebuild().status()));
    EXPECT_THAT(Rebuild({.rows = RowsOf(table_)}), IsOk());
  }
}

TEST_F(DamageTest, ADamagedManifestStopsOnlyItsOwnIndex) {
  ASSERT_THAT(store_->Create("other", Firms(), {{"9", "Tern Freight"}}), IsOk());
  for (const char* sql :
       {"UPDATE manifest SET definition = replace(definition, 'false', 'true')",
        "UPDATE manifest SET version = 7", "UPDATE manifest SET position = 'x'",
        "UPDATE manifest SET compacted = 1", "UPDATE manifest SET entry_total = 1",
        "UPDATE manifest SET decision_count = 1", "DELETE FROM manifest"}) {
    Install(rows_, tokens_);
    Tamper(sql);
    EXPECT_TRUE(Reported(store_->Get("firms").status())) << sql;
    EXPECT_EQ(KeyFor(store_->Get("other").value(), "tern frieght"), "9");
    EXPECT_THAT(store_->Drop("firms"), IsOk());
  }
}

TEST_F(DamageTest, ANewerFormatIsNotDamage) {
  Tamper("PRAGMA user_version = 3; UPDATE manifest SET checksum = checksum + 1");
  Reopen();
  EXPECT_THAT(store_->Get("firms"), Fails(StatusCode::kFailedPrecondition, "Use a newer akin"));
}

TEST_F(DamageTest, ATruncatedRowFileIsReported) {
  for (size_t size = 0; size < rows_.size(); size += kPageSize / 4) {
    SCOPED_TRACE(size);
    Install(rows_.substr(0, size), tokens_);
    ExpectRightOrReported();
    EXPECT_TRUE(Reported(store_->Verify("firms").status()));
  }
}

TEST_F(DamageTest, AFlippedBitInTheRowFileIsNeverServed) {
  std::mt19937 random(1);
  // SQLite's own headers, which no checksum of ours covers, and then anything that is in use.
  std::vector<size_t> bytes(112);
  std::iota(bytes.begin(), bytes.end(), 0);
  for (size_t page = kPageSize; page < rows_.size(); page += kPageSize) {
    for (size_t i = 0; i < 16; ++i) bytes.push_back(page + i);
  }
  for (const size_t count = bytes.size() + 200; bytes.size() < count;) {
    const size_t byte = random() % rows_.size();
    if (rows_[byte] != 0 && rows_[byte] != ' ') bytes.push_back(byte);
  }
  for (const size_t byte : bytes) {
    const int bit = random() % 8;
    SCOPED_TRACE(testing::Message() << "byte " << byte << ", bit " << bit);
    std::string rows = rows_;
    rows[byte] ^= 1 << bit;
    Install(rows, tokens_);
    ExpectRightOrReported();
  }
}

TEST_F(DamageTest, ARowThatItsPageForgetsIsNotTakenForAbsent) {
  std::string rows = rows_;
  --rows[rows.size() - kPageSize + 4];  // The last page's count of cells.
  Install(rows, tokens_);
  EXPECT_TRUE(Reported(store_->Apply("firms", BatchOf(table_)).status()));
  EXPECT_EQ(Contents(), table_);
}

TEST_F(DamageTest, AnUnfinishedCommitWithATruncatedJournalIsReported) {
  std::string torn;
  std::string journal;
  {
    // So small a cache spills the change into the file before its commit.
    Database database = Database::Open(folder_.Path(kRows)).value();
    ASSERT_THAT(database.Execute("PRAGMA cache_size = 1; BEGIN; UPDATE rows SET cells = cells || "
                                 "cells || cells || cells || cells || cells"),
                IsOk());
    torn = folder_.Read(kRows);
    journal = folder_.Read(std::string(kRows) + "-journal");
  }
  Install(torn, tokens_);
  folder_.Write(std::string(kRows) + "-journal", journal);
  EXPECT_EQ(Contents(), table_);
  EXPECT_THAT(folder_.List("indexes/firms"), ElementsAre("rows.db", "tokens"));

  Install(torn, tokens_);
  folder_.Write(std::string(kRows) + "-journal", journal.substr(0, kPageSize));
  for (int start = 0; start < 2; ++start) {
    EXPECT_TRUE(Reported(store_->Get("firms").status()));
    Reopen();
  }
  ASSERT_THAT(Rebuild(), IsOk());
  EXPECT_EQ(Contents(), table_);
}

class EntryDamageTest : public DamageTest {
 protected:
  void SetUp() override {
    ASSERT_THAT(store_->Create("firms", GroupedFirms(), RowsOf(table_)), IsOk());
    ASSERT_THAT(Decide(Decision::Type::kSame, "1", "2"), IsOk());
    ids_ = IdsOf(Get());
    rows_ = folder_.Read(kRows);
    tokens_ = folder_.Read(kTokens);
  }

  void ExpectWhole() {
    EXPECT_EQ(IdsOf(Get()), ids_);
    EXPECT_EQ(Get().resolution.Decisions().size(), 1);
  }

  static constexpr auto kDamages = std::to_array<const char*>(
      {"DELETE FROM entries WHERE key = (SELECT max(key) FROM entries)",
       "DELETE FROM entries WHERE instr(cells, CAST('test' AS BLOB))",
       "UPDATE entries SET cells = x'01' WHERE instr(cells, CAST('test' AS BLOB))",
       "INSERT INTO entries VALUES (x'ff', x'01', x'', 0)", "DELETE FROM entries",
       "DROP TABLE entries"});

  Ids ids_;
};

TEST_F(EntryDamageTest, IsReportedAndOnlyABackupMendsIt) {
  const std::string backup = BackUp();
  for (const char* sql : kDamages) {
    SCOPED_TRACE(sql);
    Install(rows_, tokens_);
    Tamper(sql);
    EXPECT_THAT(store_->Get("firms"), Fails(StatusCode::kDataLoss, "Restore the index"));
    EXPECT_TRUE(Reported(store_->Verify("firms").status()));
    EXPECT_TRUE(Reported(store_->Backup("firms").status()));
    EXPECT_TRUE(Reported(Rebuild().status()));
    EXPECT_THAT(store_->Restore("copy", folder_.Path(kRows), false),
                Fails(StatusCode::kDataLoss, "not a backup"));
    ASSERT_THAT(store_->Restore("firms", backup, true), IsOk());
    ExpectWhole();
  }
}

TEST_F(EntryDamageTest, IsRepairedFromAVersionThatServes) {
  for (const char* sql : kDamages) {
    SCOPED_TRACE(sql);
    Install(rows_, tokens_);
    ExpectWhole();
    Tamper(sql);
    EXPECT_EQ(store_->Verify("firms").value().size(), 1);
    Reopen();
    ExpectWhole();
  }
}

TEST_F(EntryDamageTest, ALostDecisionIsNotTakenForForgotten) {
  Tamper(kDamages[1]);
  EXPECT_TRUE(Reported(Decide(Decision::Type::kForget, "1", "2").status()));
  ExpectWhole();
}

TEST_F(EntryDamageTest, AFlippedBitIsNeverServed) {
  std::mt19937 random(2);
  // The entries' table was made last, and its one page is the last.
  const size_t page = rows_.size() - kPageSize;
  int reported = 0;
  for (int flips = 0; flips < 100;) {
    const size_t byte = page + (flips < 16 ? flips : random() % kPageSize);
    if (flips >= 16 && rows_[byte] == 0) continue;
    ++flips;
    std::string rows = rows_;
    rows[byte] ^= 1 << random() % 8;
    Install(rows, tokens_);
    if (Reported(store_->Get("firms").status())) {
      ++reported;
    } else {
      ExpectWhole();
    }
  }
  EXPECT_GT(reported, 50);
}

}  // namespace
}  // namespace akin
