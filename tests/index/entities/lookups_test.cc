#include "tests/index/entities/people.h"

namespace akin {
namespace {

Answer LookUp(const LiveIndex& live, const std::string& input, const LookupOptions& options = {}) {
  return live.resolution.Lookup(*live.index, RowsOf({input}), options, {}).value().front();
}

Decision AboutInput(Decision::Type type, const std::string& input, std::string key) {
  return {.type = type, .input = absl::StrSplit(input, '|'), .other_key = std::move(key)};
}

TEST(ResolvedLookup, ACustomerStoredThreeTimesIsStillASureMatch) {
  const Lines rows = Plus(kPeople, {"9" + kPeople[6].substr(1), "10" + kPeople[6].substr(1)});
  for (const std::string input :
       {"Tobias Quill|tq@example.net|York", "Oswald Peninngton|oswald77@example.com|Bristol"}) {
    EXPECT_EQ(LookUp(PeopleIndex(rows, /*entities=*/false), input).at(0).verdict, Verdict::kReview);
    const Answer answer = LookUp(PeopleIndex(rows), input, {.min_confidence = 0, .max_matches = 9});
    EXPECT_EQ(answer.at(0).verdict, Verdict::kMatch) << input;
    EXPECT_NE(answer.at(0).entity, 0);
    EXPECT_EQ(std::ranges::count(answer, answer.at(0).entity, &Match::entity), 1);
  }
}

TEST(ResolvedLookup, ALargeEntityDoesNotHideItsRival) {
  Lines rows = Plus(kPeople, {"99|Jonathan Smithers|someone.else@example.net|Boston"});
  std::vector<Decision> decisions = {Different("10", "99")};
  for (int key = 10; key < 50; ++key) {
    rows.push_back(absl::StrCat(key, "|Jonathan Smithers|js", key, "@example.org|Boston"));
    if (key > 10) decisions.push_back(Same("10", absl::StrCat(key)));
  }
  LiveIndex live = PeopleIndex(rows);
  ASSERT_THAT(Decide(live, decisions), IsOk());
  for (const bool exhaustive : {false, true}) {
    EXPECT_EQ(LookUp(live, "Jonathan Smithers||Boston", {.exhaustive = exhaustive}).at(0).verdict,
              Verdict::kReview);
  }
}

TEST(ResolvedLookup, ARowThatIsRuledOutIsNoMatchThoughItsCopyIs) {
  const std::string input = "Tobias Quill|tq@example.net|York";
  LiveIndex live = PeopleIndex(Plus(kPeople, {"9|" + input}), /*entities=*/false);
  ASSERT_THAT(Decide(live, {AboutInput(Decision::Type::kDifferent, input, "7")}), IsOk());
  EXPECT_EQ(LookUp(live, input, {.against = {{"id", "7"}}}).at(0).confidence, 0);
  EXPECT_EQ(LookUp(live, input).at(0).row.Cell(0), "9");
}

TEST(ResolvedLookup, AnInputIsDecidedToMeanOnlyOneRowOfAnEntity) {
  LiveIndex live = PeopleIndex();
  ASSERT_THAT(Decide(live, {AboutInput(Decision::Type::kSame, "Ossie||", "4"),
                            AboutInput(Decision::Type::kSame, "Ossie||", "5")}),
              IsOk());
  EXPECT_EQ(live.resolution.decision_count(), 1);
}

TEST(ResolvedLookup, CopiesThatWereDecidedToDifferStillCompete) {
  LiveIndex live = PeopleIndex(Plus(kPeople, {"9" + kPeople[6].substr(1)}));
  ASSERT_THAT(Decide(live, {Different("7", "9")}), IsOk());
  EXPECT_EQ(LookUp(live, "Tobias Quill|tq@example.net|York").at(0).confidence, 0.5);
}

TEST(ResolvedLookup, ADecidedInputMeansItsRowHoweverItIsSpacedOrCapitalised) {
  LiveIndex live = PeopleIndex(kPeople, /*entities=*/false);
  ASSERT_THAT(Decide(live, {AboutInput(Decision::Type::kSame, "The Baker||", "8")}), IsOk());
  const Match match = LookUp(live, " the  BAKER||", {.threshold = 0.9}).at(0);
  EXPECT_EQ(match.row.Cell(0), "8");
  EXPECT_TRUE(match.decided);
  EXPECT_EQ(match.verdict, Verdict::kMatch);
  EXPECT_TRUE(LookUp(live, "The Bakery||").empty());
  EXPECT_THAT(Decide(live, {AboutInput(Decision::Type::kSame, "the baker||", "7")}),
              Fails(absl::StatusCode::kFailedPrecondition, R"(this input means "8")"));
}

TEST(ResolvedLookup, NeverToMeanARowIsNeverToMeanItsEntity) {
  const std::string input = "Oswald Pennington|oswald77@example.com|Bristol";
  LiveIndex live = PeopleIndex();
  ASSERT_THAT(Decide(live, {AboutInput(Decision::Type::kDifferent, input, "5")}), IsOk());
  const Answer answer = LookUp(live, input, {.threshold = 0, .max_matches = 9});
  EXPECT_EQ(answer.size(), 4);
  EXPECT_EQ(std::ranges::count(answer, 2, &Match::entity), 0);
}

TEST(ResolvedLookup, AKeptAnswerIsAskedUntilItIsDecided) {
  const KeptAnswer kept{{"T Quill", "", "York"}, "7", 0.6};
  LiveIndex live = PeopleIndex(kPeople, /*entities=*/false);
  live.resolution = live.resolution.Keep(*live.index, std::vector{kept, kept}).resolution;
  EXPECT_TRUE(live.resolution.Keep(*live.index, {&kept, 1}).entries.empty());
  const auto questions = [&] { return live.resolution.Questions(*live.index, 9, {})->questions; };
  ASSERT_EQ(questions().size(), 1);
  EXPECT_EQ(questions()[0].settles, 2);
  EXPECT_FALSE(questions()[0].reasons.empty());
  ASSERT_THAT(Decide(live, {AboutInput(Decision::Type::kDifferent, "T Quill||York", "7")}), IsOk());
  EXPECT_TRUE(questions().empty());
  ASSERT_THAT(Decide(live, {AboutInput(Decision::Type::kForget, "T Quill||York", "7")}), IsOk());
  EXPECT_EQ(questions().size(), 1);
}

TEST(ResolvedLookup, DecisionsFollowARebuildThatReordersTheColumns) {
  LiveIndex live = PeopleIndex(kPeople, /*entities=*/false);
  ASSERT_THAT(Decide(live, {AboutInput(Decision::Type::kSame, "The Baker||Ely", "8")}), IsOk());
  Definition definition = live.index->definition();
  std::ranges::reverse(definition.columns);
  definition.profiles.clear();
  live.index = Index::Build(definition, RowsOf(kPeople)).value();
  ASSERT_THAT(live.Rebuild(), IsOk());
  EXPECT_TRUE(LookUp(live, "Ely||The Baker").at(0).decided);
}

}  // namespace
}  // namespace akin
