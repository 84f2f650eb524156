#include "tools/fit/fit_grouping.h"

#include <algorithm>
#include <cmath>

#include "base/status.h"
#include "index/grouping/comparer.h"
#include "index/grouping/learner.h"
#include "index/grouping/linkage.h"
#include "index/tune/measures.h"

namespace akin {
namespace {

constexpr double kStiffness = 2;

}  // namespace

absl::StatusOr<GroupingStudy> GroupingStudy::Of(const Task& task) {
  const TokenIndex& index = task.index->tokens();
  const std::vector<FuzzyColumn> columns = FuzzyColumnsOf(task.index->definition());
  GroupingStudy study;
  study.task = &task;

  AKIN_ASSIGN_OR_RETURN(study.graph_, Graph::Of(index, columns, {}, {}, {}));
  Comparer comparer(index, columns);
  const auto cluster = [&](RecordId record) { return task.clusters[index.RowsOf(record).front()]; };
  study.evidence_.reserve(study.graph_.edges.size());
  for (const Edge& edge : study.graph_.edges) {
    const Pair pair = edge.pair;
    comparer.Align(pair.a, pair.b);
    study.evidence_.push_back(comparer.Evidence());
    study.duplicate_.push_back(cluster(pair.a) == cluster(pair.b));
  }
  study.duplicates_ =
      static_cast<double>(std::count(study.duplicate_.begin(), study.duplicate_.end(), true));
  return study;
}

Graph GroupingStudy::Learnt(const NamedWeights& weights, int rounds) const {
  Graph graph{graph_.columns, graph_.edges, graph_.agreements};
  graph.Connect(graph_.incident.size());
  const Signals pair = StageWeights("pair", weights);
  for (size_t i = 0; i < evidence_.size(); ++i) graph.edges[i].prior = pair.Dot(evidence_[i]);
  LearnProbabilities(StageWeights("link", weights), rounds, {}, graph).IgnoreError();
  return graph;
}

template <typename SignalsOf>
void GroupingStudy::Teach(SignalsOf signals_of, std::vector<Decision>& decisions) const {
  constexpr size_t kMostSampled = 20'000;
  const size_t stride = evidence_.size() / kMostSampled + 1;
  // Each line counts as 500 pairs of duplicates, times its importance.
  const double weight =
      500 * task->importance * static_cast<double>(stride) / std::max(duplicates_, 4.0);
  for (size_t i = 0; i < evidence_.size(); i += stride) {
    decisions.push_back(Decision::YesOrNo(signals_of(i), duplicate_[i], weight));
  }
}

NamedWeights GroupingStudy::Fit(std::span<const GroupingStudy* const> studies) {
  // The true rate of duplicates is given to the first fit, and then left out of the prior. So the
  // other weights say what a pair proves, and not what kind of table it probably comes from.
  std::vector<Decision> decisions;
  for (const GroupingStudy* study : studies) {
    const double rate =
        (study->duplicates_ + 3) / static_cast<double>(study->graph_.incident.size() + 10);
    study->Teach(
        [&](size_t i) {
          Signals signals = study->evidence_[i];
          signals["duplicate_rate"] = static_cast<float>(std::log(rate) + 1);
          return signals;
        },
        decisions);
  }
  NamedWeights weights = FitStage("pair", decisions, {}, kStiffness);

  // One set of weights serves every round, so each fit sees what the one before leads to.
  for (const int rounds : {0, kLearningRounds - 1, kLearningRounds - 1}) {
    decisions.clear();
    for (const GroupingStudy* study : studies) {
      const Graph graph = study->Learnt(weights, rounds);
      const EmParameters parameters(graph);
      study->Teach([&](size_t i) { return parameters.SignalsOf(i); }, decisions);
    }
    for (const auto& [name, weight] : FitStage("link", decisions, {}, kStiffness))
      weights[name] = weight;
  }
  return weights;
}

std::vector<double> GroupingStudy::Measure(const NamedWeights& weights) const {
  const TokenIndex& index = task->index->tokens();
  const Limits none;
  NumberGuard guard(index, {}, none);
  const Labels labels = LinkByAverage(Learnt(weights, kLearningRounds), guard);
  std::vector<uint32_t> groups(index.row_count());
  std::iota(groups.begin(), groups.end(), labels.size());  // A blank row stands alone.
  for (RecordId record = 0; record < labels.size(); ++record) {
    for (const uint32_t row : index.RowsOf(record)) groups[row] = labels[record];
  }
  const Accuracy accuracy = MeasureGroups(task->clusters, groups);
  return {accuracy.precision, accuracy.recall, accuracy.f1};
}

}  // namespace akin
