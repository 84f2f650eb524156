#include "index/store/store.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "index/store/database.h"
#include "index/store/row_file.h"
#include "tests/support.h"

namespace akin {
namespace {

using absl::StatusCode;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr const char* kTokens = "indexes/firms/tokens";
constexpr const char* kRows = "indexes/firms/rows.db";

Definition Firms() { return {.header = {"id", "name"}, .key = "id", .columns = {{"name"}}}; }

class StoreTest : public testing::Test {
 protected:
  void SetUp() override {
    Reopen();
    ASSERT_THAT(store_->Create("firms", Firms(), {{"2", "Tern Freight"}, {"1", "Heron Tools"}}),
                IsOk());
  }

  void Reopen(Store::Access access = Store::Access::kWrite) {
    store_.reset();
    store_ = Store::Open(folder_.Path(), access).value();
  }

  static std::string Find(const Store::Version& version, std::string_view name = "tern frieght") {
    const Answer answer = version.index->Lookup(Rows{{name}}, {}).value()[0];
    return answer.empty() ? "" : std::string(answer[0].row.Cells()[0]);
  }

  std::string Find() { return Find(store_->Get("firms").value()); }

  // Changes the SQLite file behind the store's back, and makes the store depend on it.
  void Tamper(const std::string& sql) {
    ASSERT_THAT(Database::Open(folder_.Path(kRows))->Execute(sql), IsOk());
    std::filesystem::remove(folder_.Path(kTokens));
    Reopen();
  }

  Scratch folder_;
  std::unique_ptr<Store> store_;
};

TEST_F(StoreTest, KeepsEveryPartOfADefinition) {
  Definition definition = Firms();
  definition.columns = {
      {"name", false, 0.1, {{true, false, true, false}, true, " 、", Numerals::kBoth}},
      {"id", true, 1, {.distinguish = {false, true, false, true}}}};
  definition.synonyms = {{"Ltd", "Limited"}, {"(주)", "주식회사"}};
  ASSERT_THAT(store_->Create("all", definition, {}), IsOk());
  Reopen();
  EXPECT_TRUE(store_->Get("all").value().index->definition() == definition);
  EXPECT_THAT(store_->Names(), ElementsAre("all", "firms"));
}

TEST_F(StoreTest, OpensWithoutReadingTheRows) {
  ASSERT_THAT(Database::Open(folder_.Path(kRows))->Execute("DROP TABLE rows"), IsOk());
  Reopen(Store::Access::kRead);
  EXPECT_EQ(Find(), "2");
}

TEST_F(StoreTest, KeepsRowsAcrossManyInserts) {
  Rows rows;
  for (int i = 0; i < 1000; ++i) {
    rows.Add(std::vector{"a long key " + std::to_string(i), std::string(i, 'x')});
  }
  ASSERT_THAT(store_->Rebuild("firms", Firms(), rows), IsOk());
  const Rows read = RowFile::Open(folder_.Path(kRows))->ReadRows({}).value();
  const auto as_set = [](const Rows& table) {
    std::set<std::string_view> set;
    for (size_t i = 0; i < table.size(); ++i) set.insert(table[i].packed());
    return set;
  };
  EXPECT_EQ(as_set(read), as_set(rows));
}

TEST_F(StoreTest, RebuildsAUselessTokenFile) {
  ASSERT_THAT(store_->Create("other", Firms(), {{"9", "Tern Freight"}}), IsOk());
  const std::string good = folder_.Read(kTokens);
  std::vector<std::string> bad = {"", good.substr(0, good.size() - 1), good + "x",
                                  folder_.Read("indexes/other/tokens")};
  // The magic, the image version, the ICU version, the fingerprint and the image.
  for (const size_t flipped : {size_t{0}, size_t{8}, size_t{12}, size_t{16}, good.size() / 2}) {
    bad.push_back(good);
    bad.back()[flipped] ^= 1;
  }
  for (const std::string& contents : bad) {
    Reopen();
    folder_.Write(kTokens, contents);
    EXPECT_EQ(Find(), "2");
    EXPECT_NE(folder_.Read(kTokens), contents);
  }
  Tamper("SELECT 1");
  EXPECT_EQ(Find(), "2");
  EXPECT_THAT(folder_.List("indexes/firms"), ElementsAre("rows.db", "tokens"));
}

class DamageTest : public StoreTest, public testing::WithParamInterface<std::string> {};

TEST_P(DamageTest, IsReportedAndNeverServed) {
  Tamper(GetParam());
  EXPECT_THAT(store_->Get("firms"), Fails(StatusCode::kDataLoss, "rows.db is damaged"));
  EXPECT_THAT(store_->Drop("firms"), IsOk());
}

INSTANTIATE_TEST_SUITE_P(
    Store, DamageTest,
    testing::Values("UPDATE rows SET cells = replace(cells, 'Tern', 'Torn')",
                    "UPDATE rows SET key = '3' WHERE key = '2'", "DELETE FROM rows WHERE key = '1'",
                    "UPDATE manifest SET definition = replace(definition, 'false', 'true')",
                    "UPDATE manifest SET version = 7", "DELETE FROM manifest", "DROP TABLE rows"));

TEST_F(StoreTest, RefusesANewerFormat) {
  Tamper("PRAGMA user_version = 2; UPDATE manifest SET checksum = 2");
  EXPECT_THAT(store_->Get("firms"), Fails(StatusCode::kFailedPrecondition, "Use a newer akin"));
}

TEST_F(StoreTest, AFailedChangeLeavesNoTrace) {
  const Rows twins = {{"1", "a"}, {"2", "b"}, {"1", "c"}};
  EXPECT_THAT(
      store_->Rebuild("firms", Firms(), twins),
      Fails(StatusCode::kInvalidArgument, "reference row 3: the key \"id\" is a duplicate"));
  EXPECT_THAT(store_->Create("new", Firms(), {{"1", "a"}, {" ", "b"}}),
              Fails(StatusCode::kInvalidArgument, "reference row 2: the key \"id\" is blank"));
  EXPECT_THAT(
      store_->Rebuild("firms", Firms(), Rows{{"1", "a"}}, {.cancelled = [] { return true; }}),
      Fails(StatusCode::kCancelled, ""));
  EXPECT_THAT(store_->Create("firms", Firms(), {}), Fails(StatusCode::kAlreadyExists, "firms"));
  EXPECT_THAT(store_->Calibrate("firms", [](const Index&) { return Calibration{{"x", NAN}}; }),
              Fails(StatusCode::kInvalidArgument, "finite"));
  EXPECT_THAT(folder_.List("indexes"), ElementsAre("firms"));
  EXPECT_THAT(folder_.List("indexes/firms"), ElementsAre("rows.db", "tokens"));
  Reopen();
  EXPECT_EQ(store_->Get("firms").value().number, 1);
  EXPECT_EQ(Find(), "2");
}

TEST_F(StoreTest, AVersionServesForAsLongAsItIsHeld) {
  Reopen();
  const Store::Version old = store_->Get("firms").value();
  ASSERT_THAT(store_->Rebuild("firms", Firms(), Rows{{"7", "Tern Freight"}}), IsOk());
  EXPECT_EQ(Find(), "7");
  ASSERT_THAT(store_->Drop("firms"), IsOk());
  EXPECT_EQ(Find(old), "2");
  EXPECT_THAT(store_->Get("firms"), Fails(StatusCode::kNotFound, "no index \"firms\""));
  EXPECT_THAT(folder_.List("indexes"), IsEmpty());
}

TEST_F(StoreTest, ACalibrationSurvivesARestartAndARebuild) {
  Calibration fitted = {{"some signal", -1.0 / 3}};
  const std::string tokens = folder_.Read(kTokens);
  const auto calibration = [&] { return store_->Get("firms")->index->definition().calibration; };
  ASSERT_THAT(store_->Calibrate("firms", [&](const Index&) { return fitted; }), IsOk());
  EXPECT_EQ(calibration(), fitted);
  Reopen();
  EXPECT_EQ(calibration(), fitted);
  EXPECT_EQ(folder_.Read(kTokens), tokens);
  EXPECT_EQ(store_->Rebuild("firms", Firms(), std::nullopt).value().version, 3);
  EXPECT_EQ(calibration(), fitted);
}

TEST_F(StoreTest, ANameIsNeverAPath) {
  for (const char* name : {"", ".", "..", "../firms", "firms/", "/tmp", "-a", "a b", "a.db"}) {
    EXPECT_THAT(store_->Create(name, Firms(), {}), Fails(StatusCode::kInvalidArgument, "name"));
    EXPECT_THAT(store_->Get(name), Fails(StatusCode::kInvalidArgument, "name"));
    EXPECT_THAT(store_->Drop(name), Fails(StatusCode::kInvalidArgument, "name"));
  }
}

TEST_F(StoreTest, HasOneWriterOrManyReaders) {
  const auto in_use = Fails(StatusCode::kFailedPrecondition, "in use");
  EXPECT_THAT(Store::Open(folder_.Path(), Store::Access::kWrite), in_use);
  EXPECT_THAT(Store::Open(folder_.Path(), Store::Access::kRead), in_use);
  Reopen(Store::Access::kRead);
  EXPECT_THAT(Store::Open(folder_.Path(), Store::Access::kWrite), in_use);
  EXPECT_THAT(Store::Open(folder_.Path(), Store::Access::kRead), IsOk());
  EXPECT_THAT(store_->Drop("firms"), Fails(StatusCode::kFailedPrecondition, "only for reading"));
}

TEST_F(StoreTest, SweepsUpAfterACrash) {
  folder_.Write("indexes/firms.0badcafe.draft", "half");
  Reopen();
  EXPECT_THAT(folder_.List("indexes"), ElementsAre("firms"));
}

}  // namespace
}  // namespace akin
