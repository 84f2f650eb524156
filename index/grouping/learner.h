// Learns from a table itself, with no labels, which of its pairs are duplicates.

#ifndef AKIN_INDEX_GROUPING_LEARNER_H_
#define AKIN_INDEX_GROUPING_LEARNER_H_

#include <array>
#include <cstddef>
#include <vector>

#include "absl/status/status.h"
#include "base/parallel.h"
#include "index/grouping/graph.h"
#include "matcher/model/model.h"

namespace akin {

// What the present probabilities of a graph's edges say about its table: how duplicates and other
// pairs agree in each column (the weights of Fellegi and Sunter), how common duplicates are, and
// which records have them. Each estimate starts from a prior, which is what a tiny table keeps.
class EmParameters {
 public:
  // `graph` outlives the parameters. A partial one gives the statistics of `round`, or its last.
  explicit EmParameters(const Graph& graph, size_t round = SIZE_MAX);

  const TableStatistics& statistics() const { return table_; }

  Signals SignalsOf(size_t edge) const;
  // Starts on what that will read.
  void Prefetch(size_t edge) const;

  // Whether the edge has a conflict of a sort that this table's duplicates do not have.
  bool IsInConflict(const Edge& edge) const {
    return edge.conflict != Edge::kNoConflict && !IsSlip(edge) &&
           !table_.columns[edge.conflict].tolerates_conflict;
  }

  // The expected duplicates of the record that has fewer.
  float FewerDuplicates(const Edge& edge) const {
    return std::min(records_[edge.pair.a].duplicates, records_[edge.pair.b].duplicates);
  }

 private:
  struct Record {
    float best_prior = -1e3;
    float duplicates = 0;
  };

  struct Duplicate {
    RecordId record = 0;
    float probability = 0;
  };

  void LearnTable();
  void LearnColumns();
  void LearnTolerance(size_t column);
  void LearnSlips();
  bool IsSlip(const Edge& edge) const { return edge.may_be_slip && table_.tolerates_slips; }
  // By all columns but `except`.
  float MatchOdds(size_t edge, size_t except = SIZE_MAX) const;
  float CommonNeighbours(Pair pair) const;

  const Graph& graph_;
  TableStatistics table_;
  std::vector<Record> records_;
  // For each record, those that are likely enough to matter, in order.
  Lists<Duplicate> likely_;
  size_t subject_ = 0;
};

// With more rounds the probabilities feed on themselves, and on a table of a new kind groups run
// together.
inline constexpr int kLearningRounds = 2;

// Expectation and maximisation: starts each edge's probability from its prior. Each round then
// estimates the parameters from the probabilities, and the probabilities from the parameters.
absl::Status LearnProbabilities(const Stage& link, int rounds, const Work& work, Graph& graph);

}  // namespace akin

#endif  // AKIN_INDEX_GROUPING_LEARNER_H_
