// The reasons that an explanation gives, for the best row or for a chosen one.

#include "tests/index/lookups.h"

namespace akin {
namespace {

using testing::Contains;

const Lines kResidents = {"William Corvane|23 Quay Lane|1", "Helen Brack|71 Kiln Road|2",
                          "Peter Norvik|9 Tallow Street|3", "Maria Sedge|12 Elm Avenue|3"};

class Reasons : public Lookup {
 protected:
  static void WithoutId(Definition& definition) { definition.columns.pop_back(); }

  Match Against(const std::string& input, const std::string& id) {
    return Ask(input, kResidents, {.against = RowChoice{"c", id}}, WithoutId).at(0);
  }
};

TEST_F(Reasons, AreInTheUsersTermsWithTheWeightiestFirst) {
  const Lines reasons = Against("Bill Corvane|55 Quay Ln", "1").explanation->reasons;
  EXPECT_EQ(reasons.at(0), "house numbers differ: 55, 23");
  EXPECT_THAT(reasons, Contains("Bill is a nickname of William"));
  EXPECT_THAT(reasons, Contains("same family name: Corvane"));
}

TEST_F(Reasons, QuoteTheValuesAsTheyWereTyped) {
  const auto reasons = [&](const std::string& input, const Lines& reference) {
    return Ask(input, reference, {.min_confidence = 0, .explain = true}).at(0).explanation->reasons;
  };
  EXPECT_THAT(reasons("서구 매화로34번길 55", {"인천광역시 서구 매화로34번길 23-1"}),
              Contains("house numbers differ: 55, 23-1"));
  EXPECT_THAT(reasons("NRL", {"Northern Rowing League", "Heron Tools"}),
              Contains("NRL is the initials of Northern Rowing League"));
  EXPECT_THAT(reasons("Boris Korvanov", {"Борис Корванов"}),
              Contains("Korvanov sounds like Корванов"));
  EXPECT_THAT(reasons("Tolva R7100 camera", {"Tolva R7000 camera"}),
              Contains("model codes differ: R7100, R7000"));
}

TEST_F(Reasons, SayWhyAChosenRowIsNotTheMatch) {
  const Match match = Against("William Corvane|23 Quay Ln", "2");
  EXPECT_EQ(LineOf(match.row), kResidents[1]);
  EXPECT_EQ(match.verdict, Verdict::kReview);
  EXPECT_LT(match.confidence, 0.01);
  EXPECT_THAT(match.explanation->reasons, Contains("given names differ: William, Helen"));
  EXPECT_EQ(LineOf(match.explanation->rival.value().row), kResidents[0]);
}

TEST_F(Reasons, ChoosingTheBestRowChangesNoScore) {
  const std::string input = "Wiliam Corvane|23 Quay Ln";
  const Match best = Ask(input, kResidents, {}, WithoutId).at(0);
  EXPECT_EQ(Against(input, "1").confidence, best.confidence);
  EXPECT_EQ(Against(input, "1").similarity, best.similarity);
}

TEST_F(Reasons, AnExactColumnRulesAChosenRowOut) {
  const Match match =
      Ask("Helen Brack|71 Kiln Road|9", kResidents, {.against = RowChoice{"c", "2"}}, Exact(2))
          .at(0);
  EXPECT_EQ(match.confidence, 0);
  EXPECT_EQ(match.explanation->reasons.at(0), "an exact column differs");
}

TEST_F(Reasons, AChoiceOfNoRowIsRefused) {
  const auto index = IndexOf(kResidents, WithoutId);
  for (const RowChoice& choice : {RowChoice{"c", "9"}, RowChoice{"id", "1"}}) {
    const absl::Status status = index->Lookup(RowsOf({"x|y"}), {.against = choice}).status();
    EXPECT_THAT(std::string(status.message()), testing::HasSubstr(choice.column));
  }
}

}  // namespace
}  // namespace akin
