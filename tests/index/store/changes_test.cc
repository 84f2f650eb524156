// Batches, and their compaction.

#include <array>
#include <random>

#include "base/null.h"
#include "tests/index/store/firms.h"

namespace akin {
namespace {

using absl::StatusCode;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::array<uint64_t, 4> CountsOf(const Applied& applied) {
  return {applied.inserted, applied.updated, applied.removed, applied.unchanged};
}

class ChangesTest : public StoreFixture {
 protected:
  Applied Apply(const Batch& batch) { return store_->Apply("firms", batch).value(); }
};

TEST_F(ChangesTest, AreCountedAndHarmlessToRetry) {
  Create({{"1", "a"}, {"2", "b"}, {"3", "c"}});
  const Batch batch = BatchOf({{"1", "a"}, {"2", "x"}, {"4", "d"}}, {"3", "3", "4", "9", ""});
  EXPECT_THAT(CountsOf(Apply(batch)), ElementsAre(1, 1, 1, 3));
  const std::string file = folder_.Read(kRows);
  EXPECT_THAT(CountsOf(Apply(batch)), ElementsAre(0, 0, 0, 6));
  EXPECT_TRUE(folder_.Read(kRows) == file);
  EXPECT_EQ(Get().number, 2);
  EXPECT_EQ(Contents(), (Table{{"1", "a"}, {"2", "x"}, {"4", "d"}}));
}

TEST_F(ChangesTest, TellNullFromEmpty) {
  Create({{"1", ""}});
  EXPECT_EQ(Apply({.upserts = {{"1", kNull}}}).updated, 1);
  Reopen();
  EXPECT_TRUE(IsNull(Get().index->row(0).Cells()[1]));
}

TEST_F(ChangesTest, FindTheirColumnsByName) {
  Create({});
  Apply({.header = {"name", "other", "id"}, .upserts = {{"Auk Paper", "?", "1"}}});
  EXPECT_EQ(Contents(), (Table{{"1", "Auk Paper"}}));
}

TEST_F(ChangesTest, AreAllOrNothingAndNameTheBadRow) {
  const Table table = {{"1", "a"}};
  Create(table);
  const auto refuses = [&](const Batch& batch, const std::string& words) {
    EXPECT_THAT(store_->Apply("firms", batch), Fails(StatusCode::kInvalidArgument, words));
  };
  refuses({.upserts = {{"2", "b"}, {kNull, "c"}}, .removals = {"1"}}, "row 2: the key");
  refuses({.upserts = {{"2", "b"}, {"3", "b"}, {"2", "c"}}}, "row 3: the key");
  refuses({.upserts = {{"2", "b"}, {"3"}}}, "row 2: give 2 values");
  refuses({.upserts = {{"1", "a"}, {"9", "b"}, {"2", "\xff"}}}, "row 3");
  refuses({.header = {"id", "nome"}, .upserts = {{"2", "b"}}}, "no column \"name\"");
  EXPECT_THAT(store_->Apply("firms", BatchOf({{"2", "b"}}), {.cancelled = [] { return true; }}),
              Fails(StatusCode::kCancelled, ""));
  EXPECT_EQ(Contents(), table);
  Reopen();
  EXPECT_EQ(Get().number, 1);
}

TEST_F(ChangesTest, CarryAPosition) {
  ASSERT_THAT(store_->Create("firms", Firms(), {{"1", "a"}}, {}, {"here", "1"}), IsOk());
  Apply({.source = Source{"here", "2"}});
  EXPECT_THAT(store_->Apply("firms", {.removals = {"1"}, .source = Source{"there", "3"}}),
              Fails(StatusCode::kAborted, "another source"));
  Reopen();
  EXPECT_EQ(Describe().source.position, "2");
  Apply({.upserts = {{"1", "a"}}, .whole_table = true, .source = Source{"there", "4"}});
  Reopen();
  EXPECT_EQ(Describe().source.description, "there");
  EXPECT_EQ(Describe().version, 1);
}

TEST_F(ChangesTest, AnEmptyWholeTableNeedsForce) {
  Create({{"1", "a"}});
  EXPECT_THAT(store_->Apply("firms", {.whole_table = true}),
              Fails(StatusCode::kFailedPrecondition, "force"));
  EXPECT_EQ(Apply({.whole_table = true, .force = true}).removed, 1);
  EXPECT_THAT(Contents(), IsEmpty());
}

TEST_F(ChangesTest, APreviewStoresNothing) {
  Create({{"1", "a"}});
  Reopen(Store::Access::kRead);
  EXPECT_EQ(ContentsOf(store_->Preview("firms", BatchOf({{"2", "b"}}, {"1"})).value()),
            (Table{{"2", "b"}}));
  EXPECT_EQ(Contents(), (Table{{"1", "a"}}));
}

TEST_F(ChangesTest, ACommandCompactsOnlyWhenEnoughIsPending) {
  options_.compact_at = 20;
  Create(Invent(kLarge));
  const std::string tokens = folder_.Read(kTokens);
  for (int command = 1; command < 4; ++command) {
    Reopen();
    EXPECT_EQ(Apply(BatchOf(Invent(5, command))).manifest.pending(), 5 * command);
    EXPECT_GT(Get().index->pending(), 0);
  }
  EXPECT_TRUE(folder_.Read(kTokens) == tokens);
  Apply(BatchOf(Invent(5, 4)));
  Reopen();
  EXPECT_EQ(Get().index->pending() + Describe().pending(), 0);
  EXPECT_THAT(store_->Verify("firms").value(), IsEmpty());
}

TEST_F(ChangesTest, TuningSeesACompactedIndexAndHoldsUpNoChange) {
  Create(Invent(kLarge));
  Apply(BatchOf({{"new", "Auk Paper"}}));
  const auto fit = [&](const Index& index) {
    EXPECT_EQ(index.pending(), 0);
    EXPECT_EQ(index.size(), kLarge + 1);
    Apply(BatchOf({{"newer", "Tern Freight"}}));
    return Calibration{{"x", 1}};
  };
  EXPECT_EQ(store_->Calibrate("firms", fit).value().version, 4);
  EXPECT_EQ(KeyFor(Get(), "Tern Freight"), "newer");
  const auto overtaken = [&](const Index&) { return Calibration{{"x", Rebuild()->version}}; };
  EXPECT_THAT(store_->Calibrate("firms", overtaken), Fails(StatusCode::kAborted, "Tune it again"));
}

class ModelTest : public ChangesTest, public testing::WithParamInterface<int> {
 protected:
  unsigned Below(unsigned limit) { return random_() % limit; }

  Batch RandomBatch() {
    const auto key = [&] { return std::to_string(Below(30)); };
    Table upserts = Below(8) == 0 ? model_ : Table();
    const bool whole_table = !upserts.empty();
    if (whole_table) upserts.erase(key());
    for (unsigned i = 1 + Below(5); i > 0; --i) {
      const std::string chosen = key();
      upserts[chosen] = NameFrom(1'000'000 + 2 * std::stoi(chosen) + Below(2));
    }
    Batch batch = BatchOf(upserts);
    batch.whole_table = whole_table;
    for (unsigned i = whole_table ? 0 : Below(4); i > 0; --i) batch.removals.push_back(key());
    return batch;
  }

  void Change(const Batch& batch) {
    const Table next = After(model_, batch);
    std::array<uint64_t, 3> counts{};
    for (const auto& [key, name] : next) {
      counts[0] += !model_.contains(key);
      counts[1] += model_.contains(key) && model_[key] != name;
    }
    counts[2] = model_.size() + counts[0] - next.size();
    EXPECT_THAT(CountsOf(Apply(batch)), ElementsAre(counts[0], counts[1], counts[2], testing::_));
    version_ += next != model_;
    model_ = next;
  }

  std::mt19937 random_{static_cast<unsigned>(GetParam())};
  Table model_ = Invent(GetParam());
  uint64_t version_ = 1;
};

TEST_P(ModelTest, AgreesWithAMap) {
  options_.compact_at = 25;
  Reopen();
  Create(model_);
  for (int step = 0; step < (GetParam() < kLarge ? 200 : 60) && !HasFailure(); ++step) {
    SCOPED_TRACE(step);
    const unsigned choice = Below(12);
    if (choice == 0) {
      Reopen();
    } else if (choice == 1) {
      ASSERT_THAT(store_->Compact("firms"), IsOk());
      EXPECT_EQ(AnswersOf(*Get().index, model_),
                AnswersOf(*Index::Build(Firms(), RowsOf(model_)).value(), model_));
    } else if (choice == 2) {
      ASSERT_THAT(Rebuild({.on_stage = [&](BuildStage) { Change(RandomBatch()); }}), IsOk());
      ++version_;
    } else if (choice == 3) {
      EXPECT_THAT(store_->Verify("firms").value(), IsEmpty());
    } else {
      Change(RandomBatch());
    }
    EXPECT_EQ(Contents(), model_);
    EXPECT_EQ(Get().number, version_);
    EXPECT_EQ(Describe().row_count, model_.size());
    if (const auto row = model_.find(std::to_string(Below(30))); row != model_.end()) {
      EXPECT_EQ(KeyFor(Get(), row->second), row->first);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Rows, ModelTest, testing::Values(0, 20, kLarge));

}  // namespace
}  // namespace akin
