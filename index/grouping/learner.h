// Learns from a table itself, with no labels, which of its pairs are duplicates.

#ifndef AKIN_INDEX_GROUPING_LEARNER_H_
#define AKIN_INDEX_GROUPING_LEARNER_H_

#include <array>
#include <cstddef>
#include <vector>

#include "absl/status/status.h"
#include "base/parallel.h"
#include "index/grouping/graph.h"
#include "matcher/model/signals.h"

namespace akin {

// What the present probabilities of a graph's edges say about its table: how duplicates and other
// pairs agree in each column (the weights of Fellegi and Sunter), how common duplicates are, and
// which records have them. Each estimate starts from a prior, which is what a tiny table keeps.
class EmParameters {
 public:
  // `graph` outlives the parameters.
  explicit EmParameters(const Graph& graph);

  Signals SignalsOf(size_t edge) const;
  // Starts on what that will read.
  void Prefetch(size_t edge) const;

 private:
  using ByLevel = std::array<float, Agreement::kLevels>;
  struct Column {
    ByLevel worth{};
    // The log of the share of duplicates that agree this little, or less.
    ByLevel surprise{};
  };
  struct Record {
    float best_prior = -1e3;
    float duplicates = 0;
  };

  void LearnColumns();
  float CommonNeighbours(Pair pair) const;

  const Graph& graph_;
  std::vector<Column> columns_;
  std::vector<Record> records_;
  // For each record, its edges that are likely enough to matter.
  Lists<uint32_t> likely_;
  float duplicate_rate_ = 0;
};

inline constexpr int kLearningRounds = 2;

// Expectation and maximisation: starts each edge's probability from its prior, then for each round
// draws the parameters of those probabilities and weighs them with `weights` into new ones.
absl::Status LearnProbabilities(const Signals& weights, int rounds, const Work& work, Graph& graph);

}  // namespace akin

#endif  // AKIN_INDEX_GROUPING_LEARNER_H_
