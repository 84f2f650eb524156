// No run of changes, decisions, rebuilds, restores and crashes breaks what entities promise.

#include "tests/index/store/history.h"

#include <cstdlib>

#include "tests/index/store/faulty_disk.h"
#include "tests/index/store/firms.h"

namespace akin {
namespace {

// The parameter is the number of rows that never change.
class HistoryTest : public StoreFixture,
                    public IndexUnderTest,
                    public testing::WithParamInterface<int> {
 protected:
  Snapshot Read(uint64_t since) override {
    const IndexVersion version = Get();
    Snapshot snapshot{.version = version.number, .ids = IdsOf(version)};
    for (const auto& [key, id] : snapshot.ids) {
      snapshot.facts.rows[key] = version.index->FindRow(key).value().Cells()[1];
    }
    for (const Decision& decision : version.resolution.Decisions()) {
      snapshot.facts.decisions[std::minmax(decision.key, decision.other_key)] =
          decision.type == Decision::Type::kSame;
    }
    snapshot.events = LogOf(version, since);
    const Manifest manifest = Describe();
    EXPECT_EQ(manifest.row_count, snapshot.ids.size());
    EXPECT_EQ(manifest.entity_count, version.resolution.Entities().size());
    EXPECT_EQ(manifest.decision_count, snapshot.facts.decisions.size());
    return snapshot;
  }

  absl::Status Change(const Table& upserts, const std::vector<std::string>& removals) override {
    return store_->Apply("firms", BatchOf(upserts, removals)).status();
  }

  absl::Status Decide(const Decision& decision) override {
    return StoreFixture::Decide(decision.type, decision.key, decision.other_key).status();
  }

  absl::Status Rebuild(const std::function<void()>& meanwhile) override {
    return StoreFixture::Rebuild({.on_stage = [&](BuildStage) { meanwhile(); }}).status();
  }

  void BackUp() override { StoreFixture::BackUp(); }

  absl::Status Restore() override {
    return store_->Restore("firms", folder_.Path("backup"), true).status();
  }

  absl::Status Kill(const std::function<absl::Status()>& call, unsigned dice) override {
    // An upsert takes some tens of file operations, and a rebuild over a hundred.
    std::optional<FaultyDisk> disk(std::in_place, Fault::kDeath, dice / 2 % (dice % 2 ? 60 : 200));
    absl::Status status = call();
    disk.reset();
    Reopen();
    return status;
  }
};

TEST_P(HistoryTest, KeepsDecisionsChangesAndIds) {
  const char* seed = std::getenv("AKIN_TEST_SEED");
  options_.compact_at = 30;
  Reopen();
  ASSERT_THAT(store_->Create("firms", GroupedFirms(), RowsOf(Invent(GetParam()))), IsOk());
  History history(*this, GetParam() + (seed == nullptr ? 0 : std::stoi(seed)));
  const int steps = GetParam() < kLarge ? 400 : 60;
  for (int step = 0; step < steps && !HasFailure(); ++step) history.Step();
  EXPECT_THAT(store_->Verify("firms").value(), testing::IsEmpty());
  if (GetParam() == kLarge) return;
  EXPECT_GT(history.counts().kills_that_undid, 0);
  EXPECT_GT(history.counts().refusals, 0);
  EXPECT_GT(history.counts().restores, 0);
  EXPECT_THAT(history.counts().events, testing::SizeIs(7));  // Each type.
}

INSTANTIATE_TEST_SUITE_P(Rows, HistoryTest, testing::Values(0, 60, kLarge));

}  // namespace
}  // namespace akin
