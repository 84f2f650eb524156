// The assignment's solver and its probabilities against twins that try every matching, and the
// answers that they give together.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "index/assignment/best_matching.h"
#include "index/assignment/marginals.h"
#include "index/assignment/one_to_one.h"

namespace akin {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;

BipartiteGraph RandomGraph(std::mt19937& random, uint32_t inputs, uint32_t rows, size_t degree) {
  BipartiteGraph graph;
  for (uint32_t input = 0; input < inputs; ++input) {
    std::set<uint32_t> wanted;
    for (size_t i = random() % (degree + 1); i > 0; --i) wanted.insert(random() % rows);
    for (const uint32_t row : wanted) graph.AddEdge(row);
    graph.EndInput();
  }
  return graph;
}

// Each matching has an edge, or kNoEdge, for each input.
void ForEachMatching(const BipartiteGraph& graph,
                     const std::function<void(const std::vector<uint32_t>&)>& visit) {
  std::vector<uint32_t> matching;
  std::set<uint32_t> taken;
  const std::function<void()> extend = [&] {
    const size_t input = matching.size();
    if (input == graph.input_count()) return visit(matching);
    matching.push_back(kNoEdge);
    extend();
    for (const uint32_t edge : graph.EdgesOf(input)) {
      if (!taken.insert(graph.RowOf(edge)).second) continue;
      matching.back() = edge;
      extend();
      taken.erase(graph.RowOf(edge));
    }
    matching.pop_back();
  };
  extend();
}

int64_t TotalWeight(const std::vector<uint32_t>& matching, const std::vector<int32_t>& weights) {
  int64_t total = 0;
  for (const uint32_t edge : matching) total += edge == kNoEdge ? 0 : weights[edge];
  return total;
}

void ExpectAMatching(const BipartiteGraph& graph, const std::vector<uint32_t>& matching) {
  ASSERT_EQ(matching.size(), graph.input_count());
  std::set<uint32_t> taken;
  for (uint32_t input = 0; input < matching.size(); ++input) {
    if (matching[input] == kNoEdge) continue;
    ASSERT_EQ(graph.InputOf(matching[input]), input);
    ASSERT_TRUE(taken.insert(graph.RowOf(matching[input])).second);
  }
}

std::vector<int32_t> RandomWeights(std::mt19937& random, const BipartiteGraph& graph, int most) {
  std::vector<int32_t> weights(graph.edge_count());
  for (int32_t& weight : weights) weight = static_cast<int32_t>(random() % (most + 1));
  return weights;
}

TEST(BestMatching, WeighsAsMuchAsTheBestOfAll) {
  std::mt19937 random(1);
  for (int round = 0; round < 400; ++round) {
    const BipartiteGraph graph = RandomGraph(random, 1 + round % 8, 1 + random() % 7, 5);
    // Small weights make many ties.
    const std::vector<int32_t> weights = RandomWeights(random, graph, round % 3 == 0 ? 3 : 1000);
    int64_t best = 0;
    ForEachMatching(graph,
                    [&](const auto& any) { best = std::max(best, TotalWeight(any, weights)); });
    const std::vector<uint32_t> matching = BestMatching(graph, weights).value();
    ExpectAMatching(graph, matching);
    ASSERT_EQ(TotalWeight(matching, weights), best) << round;
    for (const uint32_t edge : matching) ASSERT_TRUE(edge == kNoEdge || weights[edge] > 0);
  }
}

TEST(BestMatching, StaysAGoodMatchingAtItsLimits) {
  std::mt19937 random(2);
  const BipartiteGraph graph = RandomGraph(random, 3000, 2000, 10);
  const std::vector<int32_t> weights = RandomWeights(random, graph, 1000);
  const int64_t best = TotalWeight(BestMatching(graph, weights).value(), weights);
  const auto hasty = BestMatching(graph, weights, {}, {.visits = 0, .visits_per_input = 2}).value();
  ExpectAMatching(graph, hasty);
  EXPECT_LT(TotalWeight(hasty, weights), best);
  EXPECT_GT(TotalWeight(hasty, weights), best * 9 / 10);
}

Priors RandomPriors(std::mt19937& random, const BipartiteGraph& graph) {
  Priors priors;
  const auto draw = [&] { return std::pow(0.5, random() % 12); };
  for (uint32_t input = 0; input < graph.input_count(); ++input) {
    double total = priors.none.emplace_back(draw());
    for (size_t i = 0; i < graph.EdgesOf(input).size(); ++i)
      total += priors.edges.emplace_back(draw());
    priors.none.back() /= total;
    for (const uint32_t edge : graph.EdgesOf(input)) priors.edges[edge] /= total;
  }
  return priors;
}

std::vector<double> MarginalsOfAllMatchings(const BipartiteGraph& graph, const Priors& priors) {
  std::vector<double> marginals(graph.edge_count());
  double total = 0;
  ForEachMatching(graph, [&](const std::vector<uint32_t>& matching) {
    double chance = 1;
    for (size_t input = 0; input < matching.size(); ++input) {
      chance *= matching[input] == kNoEdge ? priors.none[input] : priors.edges[matching[input]];
    }
    total += chance;
    for (const uint32_t edge : matching) {
      if (edge != kNoEdge) marginals[edge] += chance;
    }
  });
  for (double& marginal : marginals) marginal /= total;
  return marginals;
}

TEST(Marginals, AreExactForAFewInputs) {
  std::mt19937 random(3);
  for (int round = 0; round < 300; ++round) {
    const BipartiteGraph graph = RandomGraph(random, 1 + round % 4, 3, 6);
    const Priors priors = RandomPriors(random, graph);
    ASSERT_THAT(Marginals(graph, priors).value(),
                Pointwise(DoubleNear(1e-9), MarginalsOfAllMatchings(graph, priors)));
  }
}

TEST(Marginals, AreSureOnlyOfWhatIsLikelyAmongMore) {
  std::mt19937 random(4);
  int sure = 0;
  for (int round = 0; round < 60; ++round) {
    const BipartiteGraph graph = RandomGraph(random, 7, 6, 6);
    const Priors priors = RandomPriors(random, graph);
    const std::vector<double> exact = MarginalsOfAllMatchings(graph, priors);
    const std::vector<double> found = Marginals(graph, priors).value();
    for (size_t edge = 0; edge < exact.size(); ++edge) {
      if (found[edge] < kDefaultAccept) continue;
      ++sure;
      EXPECT_GT(exact[edge], 0.8) << round;
    }
  }
  EXPECT_GT(sure, 20);
}

// An input, and its confidence in rows that are named by one letter. A capital is a decision.
struct Wish {
  std::string input;
  std::vector<std::pair<char, double>> rows;
};

// Such as "a match", for each input.
class OneToOneTest : public testing::Test {
 protected:
  OneToOneTest() {
    for (char name = 'a'; name <= 'z'; ++name) table_.Add(std::vector{std::string(1, name)});
  }

  std::vector<std::string> Assign(const std::vector<Wish>& wishes,
                                  const LookupOptions& options = {}, int threads = 1) {
    OneToOne assignment(options);
    for (const Wish& wish : wishes) {
      Answer answer;
      for (const auto& [name, confidence] : wish.rows) {
        answer.push_back(
            {.row = table_[std::tolower(name) - 'a'],
             .confidence = confidence,
             .verdict = confidence >= options.accept ? Verdict::kMatch : Verdict::kReview,
             .column_similarities = {confidence, 0},
             .entity = entities_[name],
             .decided = std::isupper(name) != 0});
      }
      assignment.Add(Rows{{wish.input}}, {answer});
    }
    EXPECT_TRUE(assignment.Assign({.threads = threads}).ok());
    std::vector<std::string> results;
    matches_.clear();
    for (size_t i = 0; i < wishes.size(); ++i) {
      const Answer answer = assignment.TakeAnswer(i);
      const Match& match = matches_.emplace_back(answer.empty() ? Match() : answer.front());
      results.push_back(answer.empty()
                            ? "none"
                            : std::string(match.row.Cell(0)) +
                                  (match.verdict == Verdict::kMatch ? " match" : " review"));
    }
    return results;
  }

  Rows table_;
  std::map<char, uint64_t> entities_;
  std::vector<Match> matches_;
};

TEST_F(OneToOneTest, LeavesInputsWithoutRivalsAsTheyWere) {
  EXPECT_THAT(Assign({{"1", {{'a', 0.95}, {'b', 0.01}}}, {"2", {}}, {"3", {{'c', 0.3}}}}),
              ElementsAre("a match", "none", "c review"));
  EXPECT_EQ(matches_[0].confidence, 0.95);
  EXPECT_THAT(matches_[2].column_similarities, ElementsAre(0.3, 0));
}

TEST_F(OneToOneTest, DoubtsTwoEquallyGoodInputs) {
  EXPECT_THAT(Assign({{"1", {{'a', 1}}}, {"1", {{'a', 1}}}}), ElementsAre("a review", "none"));
  EXPECT_EQ(matches_[0].confidence, 0.5);
  EXPECT_THAT(Assign({{"1", {{'a', 0.6}, {'b', 0.4}}}, {"2", {{'b', 0.6}, {'a', 0.4}}}}),
              ElementsAre("a review", "b review"));
}

TEST_F(OneToOneTest, GivesARowToTheBetterInputThoughItComesLater) {
  EXPECT_THAT(Assign({{"1", {{'a', 0.92}}}, {"2", {{'a', 1}}}}), ElementsAre("none", "a match"));
}

TEST_F(OneToOneTest, GivesASecondChoiceThatWasCloseButOnlyForReview) {
  EXPECT_THAT(Assign({{"1", {{'a', 0.51}, {'b', 0.48}}}, {"2", {{'a', 1}}}}),
              ElementsAre("b review", "a match"));
  EXPECT_GT(matches_[0].confidence, 0.9);
  EXPECT_THAT(matches_[0].column_similarities, ElementsAre(0.48, 0));
  EXPECT_THAT(Assign({{"1", {{'a', 0.95}, {'b', 0.05}}}, {"2", {{'a', 1}}}}),
              ElementsAre("b review", "a match"));
  EXPECT_THAT(Assign({{"1", {{'a', 0.9}, {'b', 0.005}}}, {"2", {{'a', 1}}}}),
              ElementsAre("none", "a match"));
}

TEST_F(OneToOneTest, AppliesTheLeastConfidenceAfterwards) {
  EXPECT_THAT(Assign({{"1", {{'a', 0.51}, {'b', 0.48}}},
                      {"2", {{'a', 1}}},
                      {"3", {{'c', 0.99}}},
                      {"4", {{'c', 0.99}}},
                      {"5", {{'d', 0.7}}}},
                     {.min_confidence = 0.8}),
              ElementsAre("b review", "a match", "none", "none", "none"));
}

TEST_F(OneToOneTest, PutsDecisionsFirst) {
  EXPECT_THAT(Assign({{"1", {{'a', 1}}}, {"2", {{'A', 1}, {'b', 0}}}, {"3", {{'A', 1}}}}),
              ElementsAre("none", "a match", "none"));
  EXPECT_TRUE(matches_[1].decided);
  EXPECT_EQ(matches_[1].confidence, 1);
}

TEST_F(OneToOneTest, GivesAnEntityOnce) {
  entities_ = {{'a', 7}, {'b', 7}};
  EXPECT_THAT(Assign({{"1", {{'a', 0.9}}}, {"2", {{'b', 1}}}}), ElementsAre("none", "b match"));
  EXPECT_EQ(matches_[1].entity, 7);
}

TEST_F(OneToOneTest, DependsOnNeitherOrderNorThreadsWhenThousandsWantAFewRows) {
  std::mt19937 random(5);
  std::vector<Wish> wishes;
  for (int i = 0; i < 5000; ++i) {
    const auto first = static_cast<char>('a' + random() % 25);
    wishes.push_back({std::to_string(i), {{first, 0.5 + 0.1 * (i % 3)}, {first + 1, 0.25}}});
  }
  const std::vector<std::string> forwards = Assign(wishes);
  EXPECT_EQ(std::ranges::count(forwards, "none"), 5000 - 26);
  EXPECT_THAT(forwards, testing::Each(testing::Not(testing::EndsWith("match"))));
  std::ranges::reverse(wishes);
  std::vector<std::string> backwards = Assign(wishes, {}, 2);
  std::ranges::reverse(backwards);
  EXPECT_EQ(forwards, backwards);
}

}  // namespace
}  // namespace akin
