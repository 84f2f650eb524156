#include "matcher/model/model.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>
#include <set>
#include <string>

#include "matcher/model/confidence.h"

namespace akin {
namespace {

// One tree, which asks four times whether `signal` is below 0.5. Leaf `i` is `i`.
std::string TreeLine(const std::string& signal) {
  std::string line = "match tree";
  for (size_t i = 0; i < Tree::kSplits; ++i) line += " " + signal + "<0.5";
  for (size_t i = 0; i < Tree::kLeaves; ++i) line += " " + std::to_string(i);
  return line + "\n";
}

TEST(Model, AScoreIsTheWeightedSumAndALeafOfEachTree) {
  const Model model =
      Model::Parse("# A comment.\nmatch base 1.5\nrank base 9\n" + TreeLine("base"));
  Signals signals;
  EXPECT_EQ(model.match.Score(signals), 0);
  signals["base"] = 2;
  EXPECT_EQ(model.match.Score(signals), 3 + 15);
  EXPECT_EQ(model.rank.Score(signals), 18);
  EXPECT_EQ(model.pair.Score(signals), 0);
}

TEST(Model, PassesOverSignalsThatItDoesNotKnow) {
  EXPECT_EQ(Model::Parse("match gone 4\n" + TreeLine("gone") + "match base 1\n").ToText(),
            Model::Parse("match base 1\n").ToText());
}

TEST(Model, IsReadBackAsItWasWritten) {
  const Model& fitted = Model::Fitted();
  const Model again = Model::Parse(fitted.ToText());
  for (Stage Model::* stage : {&Model::rank, &Model::match, &Model::pair, &Model::link}) {
    EXPECT_NE((fitted.*stage).weights.values, Signals().values);
    EXPECT_EQ((again.*stage).weights.values, (fitted.*stage).weights.values);
    ASSERT_EQ((again.*stage).trees.size(), (fitted.*stage).trees.size());
    for (size_t i = 0; const Tree& tree : (fitted.*stage).trees) {
      const Tree& read = (again.*stage).trees[i++];
      EXPECT_EQ(read.signals, tree.signals);
      EXPECT_EQ(read.thresholds, tree.thresholds);
      EXPECT_EQ(read.leaves, tree.leaves);
    }
  }
}

TEST(Model, TheSharesOfTheSignalsAddUpToTheScore) {
  const Model& fitted = Model::Fitted();
  const Model with_tree = Model::Parse(TreeLine("duplicate_rate"));
  std::mt19937 random(1);
  for (int round = 0; round < 50; ++round) {
    Signals signals;
    for (size_t i = 0; i < kSignals.size(); ++i) signals.values[i] = (random() % 5) / 4.0F;
    for (const Stage* stage :
         {&fitted.rank, &fitted.match, &fitted.pair, &fitted.link, &with_tree.match}) {
      const Signals shares = stage->Attribute(signals);
      EXPECT_NEAR(std::reduce(shares.values.begin(), shares.values.end()), stage->Score(signals),
                  1e-3);
    }
  }
}

TEST(Model, EachSignalHasANameOfItsOwn) {
  std::set<std::string_view> names;
  for (const SignalInfo& signal : kSignals) EXPECT_TRUE(names.insert(signal.name).second);
}

TEST(Model, TuningAddsToTheWeightsThatItNames) {
  const Model model = Model::Parse("match base 1\nrank base 2\n");
  const ConfidenceModel tuned({{"match.base", 0.5}, {"match.gone", 7}}, model);
  EXPECT_EQ(tuned.match.weights.values, Model::Parse("match base 1.5").match.weights.values);
  EXPECT_EQ(tuned.rank.weights.values, model.rank.weights.values);
}

}  // namespace
}  // namespace akin
