#include <atomic>

#include "tests/index/store/firms.h"

namespace akin {
namespace {

using absl::StatusCode;
using ::testing::ElementsAre;

class RebuildTest : public StoreFixture {
 protected:
  void SetUp() override {
    ASSERT_THAT(store_->Create("firms", Firms(), RowsOf(old_), {}, {"here", "1"}), IsOk());
  }

  void Apply(const Batch& batch) { ASSERT_THAT(store_->Apply("firms", batch), IsOk()); }

  const Table old_ = {{"1", "Heron Tools"}, {"2", "Tern Freight"}};
};

TEST_F(RebuildTest, ReportsItsStagesWhileTheOldVersionServes) {
  Definition exact = Firms();
  exact.columns[0].exact = true;
  std::vector<BuildStage> stages;
  const auto on_stage = [&](BuildStage stage) {
    stages.push_back(stage);
    EXPECT_EQ(KeyFor(Get(), "tern frieght"), "2");
  };
  ASSERT_THAT(Rebuild({.definition = exact, .on_stage = on_stage}), IsOk());
  EXPECT_THAT(stages, ElementsAre(BuildStage::kReading, BuildStage::kStoring, BuildStage::kIndexing,
                                  BuildStage::kPublishing));
  EXPECT_EQ(KeyFor(Get(), "tern frieght"), "");
}

TEST_F(RebuildTest, KeepsChangesSinceItsTicketEvenThoseThatChangedNothing) {
  Store::RebuildLock rebuild_lock = Begin();
  Apply(BatchOf({{"1", "Heron Tools"}, {"3", "Auk Paper"}}, {"9"}));
  const RebuildPlan plan = {.rows = Rows{{"1", "stale"}, {"8", "Puffin Mills"}, {"9", "stale"}},
                            .on_stage = [&](BuildStage stage) {
                              Apply(BatchOf({{"4", NameFrom(static_cast<unsigned>(stage))}}));
                            }};
  EXPECT_EQ(store_->Rebuild(std::move(rebuild_lock), plan).value().version, 6);
  const Table expected = {
      {"1", "Heron Tools"}, {"3", "Auk Paper"}, {"4", NameFrom(3)}, {"8", "Puffin Mills"}};
  EXPECT_EQ(Contents(), expected);
  Reopen();
  EXPECT_EQ(Contents(), expected);
}

TEST_F(RebuildTest, KeepsThePositionThatItsRowsReflect) {
  const auto follow = [&](BuildStage) { Apply({.source = Source{"here", "3"}}); };
  EXPECT_EQ(Rebuild({.source = Source{"here", "2"}})->source.position, "2");
  EXPECT_EQ(Rebuild({.source = Source{"here", "4"}, .on_stage = follow})->source.position, "3");
  EXPECT_EQ(Rebuild({.source = Source{"there", "5"}, .on_stage = follow})->source.position, "5");
}

TEST_F(RebuildTest, FitsChangesToNewColumnsOrGivesWay) {
  const auto change = [&](BuildStage) { Apply(BatchOf({{"3", "Auk Paper"}})); };
  Definition wider = Firms();
  wider.header.emplace_back("town");
  EXPECT_THAT(Rebuild({.definition = wider}), Fails(StatusCode::kInvalidArgument, "header"));
  EXPECT_THAT(Rebuild({wider, Rows{{"1", "a", "Ely"}}, {}, false, change}),
              Fails(StatusCode::kAborted, "new columns"));
  Definition rekeyed = Firms();
  rekeyed.key = "name";
  EXPECT_THAT(Rebuild({.definition = rekeyed, .on_stage = change}),
              Fails(StatusCode::kAborted, "key"));
  EXPECT_EQ(Contents().size(), 3);

  Definition swapped = Firms();
  swapped.header = {"name", "id"};
  ASSERT_THAT(Rebuild({swapped, Rows{{"a", "1"}}, {}, false, change}), IsOk());
  EXPECT_EQ(Contents(), (Table{{"a", "1"}, {"Auk Paper", "3"}}));
}

TEST_F(RebuildTest, LeavesTheOldVersionIfItFailsOrIsCancelled) {
  EXPECT_THAT(Rebuild({.rows = Rows{{"1", "a"}, {"2", "b"}, {"1", "c"}}}),
              Fails(StatusCode::kInvalidArgument, "row 3: the key \"id\" is a duplicate"));
  EXPECT_THAT(Rebuild({.rows = Rows()}), Fails(StatusCode::kFailedPrecondition, "force"));
  for (const BuildStage last : {BuildStage::kReading, BuildStage::kStoring, BuildStage::kIndexing,
                                BuildStage::kPublishing}) {
    std::atomic<bool> cancelled = false;
    EXPECT_THAT(Rebuild({.on_stage = [&](BuildStage stage) { cancelled = stage >= last; }},
                        {.cancelled = [&] { return cancelled.load(); }}),
                Fails(StatusCode::kCancelled, ""));
  }
  EXPECT_THAT(folder_.List("indexes"), ElementsAre("firms"));
  Reopen();
  EXPECT_EQ(Get().number, 1);
  EXPECT_EQ(Contents(), old_);
  EXPECT_EQ(Rebuild({.rows = Rows(), .force = true})->row_count, 0);
}

TEST_F(RebuildTest, RunsAloneAndEndsWithADrop) {
  Store::RebuildLock rebuild_lock = Begin();
  EXPECT_THAT(Rebuild(), Fails(StatusCode::kFailedPrecondition, "already being rebuilt"));
  ASSERT_THAT(store_->Drop("firms"), IsOk());
  Create({{"7", "Auk Paper"}});
  EXPECT_THAT(store_->Rebuild(std::move(rebuild_lock), {.rows = RowsOf(old_)}),
              Fails(StatusCode::kAborted, "dropped"));
  EXPECT_EQ(Contents(), (Table{{"7", "Auk Paper"}}));

  const auto drop = [&](BuildStage stage) {
    if (stage == BuildStage::kPublishing) store_->Drop("firms").IgnoreError();
  };
  EXPECT_THAT(Rebuild({.on_stage = drop}), Fails(StatusCode::kAborted, "dropped"));
  EXPECT_THAT(folder_.List("indexes"), testing::IsEmpty());
}

}  // namespace
}  // namespace akin
