// Entities and decisions stay in step with the rows, on each road that changes an index.

#include <filesystem>

#include "tests/index/store/firms.h"

namespace akin {
namespace {

using absl::StatusCode;
using ::testing::SizeIs;
using enum Decision::Type;

class EntitiesTest : public StoreFixture {
 protected:
  void SetUp() override {
    ASSERT_THAT(store_->Create("firms", GroupedFirms(), RowsOf(table_)), IsOk());
  }

  Ids CurrentIds() { return IdsOf(Get()); }
  void Apply(const Batch& batch) { ASSERT_THAT(store_->Apply("firms", batch), IsOk()); }

  absl::Status Keep(const Definition& asked = Firms()) {
    return store_->Keep("firms", asked, std::vector<KeptAnswer>{{{"Awk"}, "4", 0.6}});
  }

  size_t KeptCount() {
    const IndexVersion now = Get();
    return std::ranges::count(now.resolution.Questions(*now.index, 99, {}).value().questions,
                              Question::Type::kLookup, &Question::type);
  }

  const Table table_ = {
      {"1", "Heron Tools"}, {"2", "HERON TOOLS"}, {"3", "Tern Freight"}, {"4", "Auk Paper"}};
};

TEST_F(EntitiesTest, FollowUpsertsSyncsAndDecisionsThroughARestart) {
  Apply(BatchOf({{"5", "tern freight"}}, {"2"}));
  Apply({.upserts = RowsOf(After(Contents(), BatchOf({{"6", "AUK PAPER"}}))), .whole_table = true});
  EXPECT_EQ(Decide(kSame, "1", "4").value().version, 4);
  const Ids ids = CurrentIds();
  EXPECT_EQ(ids.at("5"), ids.at("3"));
  EXPECT_EQ(ids.at("6"), ids.at("1"));
  const std::vector<EntityEvent> log = LogOf(Get());
  Reopen(Store::Access::kRead);
  EXPECT_EQ(Describe().entity_count, 2);
  EXPECT_EQ(Describe().decision_count, 1);
  EXPECT_EQ(CurrentIds(), ids);
  EXPECT_TRUE(LogOf(Get()) == log);
}

TEST_F(EntitiesTest, AVersionThatIsHeldKeepsItsOwn) {
  const IndexVersion old = Get();
  ASSERT_THAT(Decide(kSame, "1", "3"), IsOk());
  EXPECT_EQ(old.resolution.entity_count(), 3);
  EXPECT_EQ(Get().resolution.entity_count(), 2);
}

TEST_F(EntitiesTest, OnlyANewDecisionMakesAVersion) {
  EXPECT_EQ(Decide(kSame, "1", "3").value().version, 2);
  EXPECT_EQ(Decide(kSame, "1", "3").value().version, 2);
  EXPECT_THAT(Decide(kSame, "1", "9"), IsInvalid("input row 1"));
  ASSERT_THAT(Keep(), IsOk());
  EXPECT_EQ(KeptCount(), 1);
  Reopen();
  EXPECT_EQ(KeptCount(), 1);
  EXPECT_EQ(Get().number, 2);
}

TEST_F(EntitiesTest, AnIndexWithoutThemStoresNothingUntilADecision) {
  ASSERT_THAT(store_->Drop("firms"), IsOk());
  Create(table_);
  Apply(BatchOf({{"5", "Puffin Mills"}}));
  ASSERT_THAT(Rebuild(), IsOk());
  EXPECT_EQ(store_->Restore("firms", BackUp(), true).value().entry_count, 0);
  const Decision decision{.type = kSame, .input = {"the bird people"}, .other_key = "4"};
  ASSERT_THAT(store_->Decide("firms", {&decision, 1}, false), IsOk());
  ASSERT_THAT(Rebuild(), IsOk());
  Reopen();
  const IndexVersion preview = store_->Preview("firms", BatchOf({}, {"1"})).value();
  const Answer answer =
      preview.resolution.Lookup(*preview.index, Rows{{"the bird people"}}, {}, {}).value()[0];
  EXPECT_EQ(answer.at(0).row.Cells()[0], "4");
}

TEST_F(EntitiesTest, IdsAreNeverPreviewed) {
  EXPECT_THAT(store_->Preview("firms", BatchOf({{"5", "Puffin Mills"}})),
              Fails(StatusCode::kFailedPrecondition, "must be stored"));
}

TEST_F(EntitiesTest, AReaderCanWriteOnlyWhileItIsAlone) {
  Reopen(Store::Access::kRead);
  const auto decide = [&] { return Decide(kSame, "1", "3").status(); };
  const auto in_use = Fails(StatusCode::kFailedPrecondition, "in use");
  auto other = Store::Open(folder_.Path(), Store::Access::kRead).value();
  EXPECT_THAT(store_->AsWriter(decide), in_use);
  other.reset();
  EXPECT_THAT(Store::Open(folder_.Path(), Store::Access::kWrite), in_use);
  EXPECT_THAT(store_->AsWriter(decide), IsOk());
  EXPECT_THAT(decide(), Fails(StatusCode::kFailedPrecondition, "only for reading"));
  EXPECT_THAT(Store::Open(folder_.Path(), Store::Access::kRead), IsOk());
}

TEST_F(EntitiesTest, ARebuildKeepsWhatIsGivenAndDecidedMeanwhile) {
  Ids shown;
  const auto meanwhile = [&](BuildStage stage) {
    if (stage != BuildStage::kPublishing) return;
    Apply(BatchOf({{"5", "Puffin Mills"}}));
    EXPECT_THAT(Decide(kDifferent, "1", "2"), IsOk());
    EXPECT_THAT(Keep(), IsOk());
    shown = CurrentIds();
  };
  const Table more = After(table_, BatchOf({{"0", "Guillemot Foods"}}));
  ASSERT_THAT(Rebuild({.rows = RowsOf(more), .on_stage = meanwhile}), IsOk());
  Reopen();
  Ids ids = CurrentIds();
  const EntityId newest = ids.extract("0").mapped();
  EXPECT_EQ(ids, shown);
  for (const auto& [key, id] : shown) EXPECT_GT(newest, id);
  EXPECT_THAT(LogOf(Get(), 3), SizeIs(1));
  EXPECT_EQ(KeptCount(), 1);
}

TEST_F(EntitiesTest, ARebuildTurnsThemOffAndOnWithNewIdsAndTheOldDecisions) {
  ASSERT_THAT(Decide(kSame, "1", "3"), IsOk());
  const EntityId last = Get().resolution.Entities().back();
  EXPECT_EQ(Rebuild({.definition = Firms()}).value().entity_count, 0);
  EXPECT_THAT(LogOf(Get(), 2), SizeIs(table_.size()));
  Reopen();
  EXPECT_EQ(Rebuild({.definition = GroupedFirms()}).value().entity_count, 2);
  EXPECT_GT(Get().resolution.Entities().front(), last);
}

TEST_F(EntitiesTest, ANewKeyOrNewColumnsAreRefusedWhereTheyWouldMislead) {
  Definition rekeyed = GroupedFirms();
  rekeyed.key = "name";
  const auto refused = Fails(StatusCode::kFailedPrecondition, "know its rows by \"id\"");
  EXPECT_THAT(Rebuild({.definition = rekeyed}), refused);
  rekeyed.entities = false;
  const auto meanwhile = [&](BuildStage) { EXPECT_THAT(Decide(kSame, "1", "3"), IsOk()); };
  EXPECT_THAT(Rebuild({.definition = rekeyed, .on_stage = meanwhile}), refused);

  Definition wider = GroupedFirms();
  wider.columns.push_back({"id"});
  Decision decision{.type = kSame, .input = {"the bird people"}, .other_key = "4"};
  ASSERT_THAT(store_->Decide("firms", {&decision, 1}, false), IsOk());
  EXPECT_THAT(Rebuild({.definition = wider}), Fails(StatusCode::kFailedPrecondition, "columns"));

  decision.type = kForget;
  ASSERT_THAT(store_->Decide("firms", {&decision, 1}, false), IsOk());
  ASSERT_THAT(Decide(kForget, "1", "3"), IsOk());
  ASSERT_THAT(Keep(), IsOk());
  ASSERT_THAT(Rebuild({.definition = rekeyed, .rows = Rows{{"1", "4"}, {"2", "5"}}}), IsOk());
  EXPECT_EQ(KeptCount(), 0);
  EXPECT_THAT(Keep(), Fails(StatusCode::kAborted, "another key"));
}

TEST_F(EntitiesTest, ATuningOfLinksRegroups) {
  Apply(BatchOf({{"5", "Tern Frieght"}}));
  const auto tune = [&](const Calibration& calibration) {
    return store_->Calibrate("firms", [&](const Index&) { return calibration; });
  };
  const Ids before = CurrentIds();
  ASSERT_EQ(before.at("5"), before.at("3"));
  ASSERT_THAT(tune({{"link.base", -30}}), IsOk());
  Reopen();
  EXPECT_NE(CurrentIds().at("5"), CurrentIds().at("3"));
  EXPECT_EQ(CurrentIds().at("1"), before.at("1"));
  ASSERT_THAT(Rebuild({.definition = GroupedFirms()}), IsOk());
  EXPECT_NE(CurrentIds().at("5"), CurrentIds().at("3"));

  // Groups that were made without a tuning must not be served with it.
  ASSERT_THAT(Rebuild({.definition = Firms()}), IsOk());
  const auto meanwhile = [&](BuildStage) { EXPECT_THAT(tune({}), IsOk()); };
  EXPECT_THAT(Rebuild({.definition = GroupedFirms(), .on_stage = meanwhile}),
              Fails(StatusCode::kAborted, "tuned"));
}

TEST_F(EntitiesTest, ARestoredBackupGivesNoIdThatItsOriginalHasGiven) {
  ASSERT_THAT(Decide(kSame, "1", "3"), IsOk());
  const Ids backed_up = CurrentIds();
  const std::string backup = BackUp();
  Apply(BatchOf({{"5", "Puffin Mills"}}));
  const EntityId given = CurrentIds().at("5");
  ASSERT_THAT(store_->Drop("firms"), IsOk());
  EXPECT_EQ(store_->Restore("firms", backup, false).value().decision_count, 1);
  Reopen();
  EXPECT_EQ(CurrentIds(), backed_up);
  Apply(BatchOf({{"6", "Guillemot Foods"}}));
  EXPECT_GT(CurrentIds().at("6"), given);
}

TEST_F(EntitiesTest, AReplacedIndexKeepsThemOrStays) {
  ASSERT_THAT(Decide(kSame, "1", "3"), IsOk());
  const Ids ids = CurrentIds();
  const auto replace = [&] {
    return store_->Replace("firms", GroupedFirms(), RowsOf(table_), {}, {});
  };
  Tamper("DELETE FROM rows WHERE key = '2'");
  std::filesystem::remove(folder_.Path(kTokens));
  Reopen();
  ASSERT_THAT(store_->Get("firms"), Fails(StatusCode::kDataLoss, "damaged"));
  EXPECT_EQ(replace().value().decision_count, 1);
  EXPECT_EQ(CurrentIds(), ids);

  for (const char* sql : {"DROP TABLE entries", "DELETE FROM manifest"}) {
    Tamper(sql);
    Reopen();
    EXPECT_THAT(replace(), Fails(StatusCode::kDataLoss, "Restore the index"));
  }
}

TEST_F(EntitiesTest, AReplicaRefusesThem) {
  const std::string backup = BackUp();
  const auto refused = Fails(StatusCode::kFailedPrecondition, "single server");
  store_.reset();
  options_.replica = true;
  EXPECT_THAT(Store::Open(folder_.Path(), Store::Access::kServe, options_), refused);
  std::filesystem::remove_all(folder_.Path("indexes"));
  Reopen(Store::Access::kServe);
  EXPECT_THAT(store_->Create("firms", GroupedFirms(), {}), refused);
  EXPECT_THAT(store_->Restore("firms", backup, false), refused);
  Create(table_);
  EXPECT_THAT(Rebuild({.definition = GroupedFirms()}), refused);
  EXPECT_THAT(Decide(kSame, "1", "3"), refused);
  EXPECT_THAT(Keep(), refused);
}

TEST_F(EntitiesTest, MergeRulesAreCheckedAndStored) {
  using Pick = MergeRule::Pick;
  Definition definition = GroupedFirms();
  const auto create = [&](std::vector<MergeRule> rules) {
    definition.merge_rules = std::move(rules);
    return store_->Create("ruled", definition, {});
  };
  EXPECT_THAT(create({{"town"}}), IsInvalid("no column \"town\""));
  EXPECT_THAT(create({{"name", Pick::kNewest, "day"}}), IsInvalid("no column \"day\""));
  EXPECT_THAT(create({{"name", Pick::kNewest}}), IsInvalid("a column to go by"));
  EXPECT_THAT(create({{"name", Pick::kPreferred, "id"}}), IsInvalid("preferred values"));
  EXPECT_THAT(create({{"name"}, {"name", Pick::kLongest}}), IsInvalid("two rules"));
  ASSERT_THAT(create({{"*", Pick::kLongest}, {"name", Pick::kPreferred, "id", {"2", "1"}}}),
              IsOk());
  Reopen();
  EXPECT_TRUE(store_->Describe("ruled").value().definition.merge_rules == definition.merge_rules);
}

}  // namespace
}  // namespace akin
