#include "tests/index/entities/people.h"

namespace akin {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Ids, AreGivenInTheOrderOfTheKeysWhateverThatOfTheRows) {
  const Lines expected = {"1: 1 2 3", "2: 4 5", "3: 6", "4: 7", "5: 8"};
  EXPECT_EQ(EntitiesOf(PeopleIndex().resolution), expected);
  EXPECT_EQ(EntitiesOf(PeopleIndex(Lines(kPeople.rbegin(), kPeople.rend())).resolution), expected);
}

TEST(Ids, NewRowsJoinOrMakeEntitiesAndMoveNoOther) {
  LiveIndex live = PeopleIndex();
  ASSERT_THAT(live.Change(RowsOf({"9|Priya Ragunathan|priya.r@example.net|Cardiff",
                                  "10|Felix Underhill|felix@example.com|Bath", "11|||"})),
              IsOk());
  EXPECT_THAT(EventsSince(live.resolution, 1),
              ElementsAre("9 joined 0>3", "10 made 0>6", "11 made 0>7"));
}

TEST(Ids, TheOlderWinsAMergeAndTheOtherLeadsToIt) {
  LiveIndex live = PeopleIndex();
  ASSERT_THAT(Decide(live, {Same("7", "6")}), IsOk());
  ASSERT_THAT(Decide(live, {Same("6", "5")}), IsOk());
  EXPECT_THAT(EventsSince(live.resolution, 1),
              ElementsAre("7 merged 4>3", "6 merged 3>2", "7 merged 3>2"));
  EXPECT_EQ(live.resolution.SuccessorOf(4), 2);
  EXPECT_EQ(live.resolution.SuccessorOf(99), 0);
}

TEST(Ids, TheLargerPartKeepsItsIdInASplitAndNoIdComesBack) {
  LiveIndex live = PeopleIndex();
  ASSERT_THAT(Decide(live, {Different("1", "2"), Different("1", "3")}), IsOk());
  ASSERT_THAT(live.Change({}, Lines{"1", "4"}), IsOk());
  ASSERT_THAT(live.Change(RowsOf({"9|Felix Underhill|felix@example.com|Bath"})), IsOk());
  EXPECT_THAT(EventsSince(live.resolution, 1),
              ElementsAre("1 split 1>6", "4 left 2>0", "1 ended 6>0", "9 made 0>7"));
  EXPECT_EQ(live.resolution.SuccessorOf(6), 0);
}

TEST(Ids, TheRowThatStaysAsItWasKeepsTheId) {
  LiveIndex live = PeopleIndex();
  ASSERT_THAT(live.Change(RowsOf({"4|Felix Underhill|felix@example.com|Bath"})), IsOk());
  EXPECT_THAT(EventsSince(live.resolution, 1), ElementsAre("4 split 2>6"));
}

TEST(Ids, ARemovalCanSplitAnEntity) {
  LiveIndex live = PeopleIndex();
  ASSERT_THAT(Decide(live, {Same("6", "7"), Same("7", "8")}), IsOk());
  ASSERT_THAT(live.Change({}, Lines{"7"}), IsOk());
  EXPECT_THAT(EventsSince(live.resolution, 2), ElementsAre("7 left 3>0", "8 split 3>6"));
}

TEST(Ids, ARebuildKeepsThoseWhoseGroupsStand) {
  LiveIndex live = PeopleIndex();
  ASSERT_THAT(Decide(live, {Same("6", "7"), Different("4", "5")}), IsOk());
  ASSERT_THAT(live.Rebuild(), IsOk());
  EXPECT_THAT(EventsSince(live.resolution, 2), IsEmpty());
}

TEST(Ids, AFollowerIsToldWhenARestoreHasLostItsPartOfTheLog) {
  const Resolution restored = PeopleIndex().resolution.Restored({}, 5);
  const auto ignore = [](const EntityEvent& /*event*/) { return absl::OkStatus(); };
  EXPECT_THAT(restored.ForEachEvent(3, ignore),
              Fails(absl::StatusCode::kFailedPrecondition, "Start from 0"));
  for (const uint64_t since : {0, 1, 5}) EXPECT_THAT(restored.ForEachEvent(since, ignore), IsOk());
}

TEST(Ids, ARestoreLogsTheWayBackAndGivesNoIdThatTheOriginalGave) {
  const LiveIndex backup = PeopleIndex();
  LiveIndex live = backup;
  ASSERT_THAT(Decide(live, {Same("6", "7")}), IsOk());
  ASSERT_THAT(live.Change(RowsOf({"9|Felix Underhill|felix@example.com|Bath"})), IsOk());
  EXPECT_THAT(EventsSince(backup.resolution.Restored(live.resolution, 4), 3),
              ElementsAre("9 ended 6>0", "7 split 3>4"));

  LiveIndex elsewhere{backup.index, backup.resolution.Restored({}, 2), 2};
  ASSERT_THAT(elsewhere.Change(RowsOf({"10|Greta Voss|gv@example.com|Hull"})), IsOk());
  EXPECT_GT(elsewhere.resolution.EntityOf("10"), 6);
  EXPECT_LT(elsewhere.resolution.EntityOf("10"), 1'000'000'000'000'000);
}

}  // namespace
}  // namespace akin
