#include "tests/index/entities/people.h"

namespace akin {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::Not;

auto Contradicts(const std::string& words) {
  return Fails(absl::StatusCode::kFailedPrecondition, words);
}

TEST(Decisions, SameJoinsBothEntitiesWholeAndCanBeTakenBack) {
  LiveIndex live = PeopleIndex();
  ASSERT_THAT(Decide(live, {Same("3", "4")}), IsOk());
  EXPECT_THAT(EntitiesOf(live.resolution), Contains("1: 1 2 3 4 5"));
  ASSERT_THAT(Decide(live, {Forget("4", "3")}), IsOk());
  EXPECT_THAT(EntitiesOf(live.resolution), AllOf(Contains("1: 1 2 3"), Contains("6: 4 5")));
  EXPECT_EQ(live.resolution.decision_count(), 0);
}

TEST(Decisions, DifferentPartsEvenCopiesAndANewRowCannotBridgeThem) {
  const std::string copy = "|Tobias Quill|tq@example.net|York";
  LiveIndex live = PeopleIndex(Plus(kPeople, {"9" + copy}));
  ASSERT_THAT(Decide(live, {Different("7", "9")}), IsOk());
  ASSERT_THAT(live.Change(RowsOf({"10" + copy, "11|Tobias Quil|tq@example.net|York"})), IsOk());
  EXPECT_THAT(EntitiesOf(live.resolution), AllOf(Contains("4: 7 10 11"), Contains("6: 9")));
}

TEST(Decisions, CopiesPartWhenEachIsDecidedToBeAnotherThing) {
  LiveIndex live = PeopleIndex(Plus(kPeople, {"9" + kPeople[6].substr(1)}));
  ASSERT_THAT(Decide(live, {Same("7", "6"), Same("9", "8"), Different("6", "8")}), IsOk());
  EXPECT_THAT(EntitiesOf(live.resolution), AllOf(Contains("3: 6 7"), Contains("5: 8 9")));
}

TEST(Decisions, OneHoldsAgainWhenItsRowComesBack) {
  LiveIndex live = PeopleIndex();
  ASSERT_THAT(Decide(live, {Same("6", "7")}), IsOk());
  ASSERT_THAT(live.Change({}, Lines{"7"}), IsOk());
  EXPECT_THAT(Decide(live, live.resolution.Decisions()), IsOk());
  ASSERT_THAT(live.Change(RowsOf({kPeople[6]})), IsOk());
  EXPECT_THAT(EntitiesOf(live.resolution), Contains("3: 6 7"));
}

TEST(Decisions, AContradictionNamesTheChainAndNoOtherDecision) {
  LiveIndex live = PeopleIndex();
  ASSERT_THAT(Decide(live, {Same("1", "6"), Same("6", "7"), Different("6", "8")}), IsOk());
  EXPECT_THAT(
      Decide(live, {Same("1", "4"), Same("7", "8")}),
      AllOf(Contradicts("input row 2: "), Contradicts(R"("7" are the same (reviewer, 1970)"),
            Contradicts("are different"), Not(Contradicts(R"("1")"))));
  EXPECT_THAT(Decide(live, {Different("7", "6")}), Contradicts("are the same"));
  EXPECT_EQ(live.resolution.decision_count(), 3);
  EXPECT_THAT(Decide(live, {Different("7", "6"), Forget("6", "7")}), IsOk());
}

TEST(Decisions, AContradictionWithinOneBatchNamesItsRows) {
  LiveIndex live = PeopleIndex();
  EXPECT_THAT(Decide(live, {Same("6", "7"), Same("7", "8"), Different("8", "6")}),
              AllOf(Contradicts("input row 3: "), Contradicts("(input row 1)"),
                    Contradicts("(input row 2)"), Not(Contradicts("forget"))));
}

TEST(Decisions, BadOnesAreRefusedWithTheirRow) {
  LiveIndex live = PeopleIndex();
  EXPECT_THAT(Decide(live, {{}, Same("1", "99")}),
              IsInvalid(R"(input row 2: no row of the index has the id "99")"));
  EXPECT_THAT(Decide(live, {Different("1", "1")}), IsInvalid("both keys"));
  EXPECT_THAT(
      Decide(live, {{.type = Decision::Type::kSame, .input = {"", " ", ""}, .other_key = "1"}}),
      IsInvalid("blank"));
  LiveIndex plain = PeopleIndex(kPeople, /*entities=*/false);
  EXPECT_THAT(Decide(plain, {Same("1", "2")}), Contradicts("no entities"));
}

TEST(Decisions, AReviewerCanBeKeptFromUndoingAnother) {
  LiveIndex live = PeopleIndex();
  ASSERT_THAT(Decide(live, {Same("6", "7")}), IsOk());
  Decision undo = Forget("6", "7");
  undo.who = "another";
  EXPECT_THAT(live.resolution.Decide(*live.index, {&undo, 1}, true, 3, {}),
              Contradicts("another person decided"));
  EXPECT_THAT(live.resolution.Decisions(), ElementsAre(Same("6", "7")));
}

}  // namespace
}  // namespace akin
