#include "tools/fit/fit_grouping.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/status.h"
#include "index/grouping/learner.h"
#include "index/grouping/linkage.h"
#include "index/grouping/number_guard.h"
#include "index/neighbours/comparer.h"
#include "index/tune/measures.h"
#include "tools/fit/fit_stage.h"

namespace akin {

absl::StatusOr<GroupingStudy> GroupingStudy::Of(const Task& task) {
  const TokenIndex& index = task.index->tokens();
  GroupingStudy study;
  study.task = &task;
  AKIN_ASSIGN_OR_RETURN(study.graph_, Graph::Of(*task.index, {}, {}, {}));
  Comparer comparer(index, study.graph_.columns);
  const auto cluster = [&](RecordId record) { return task.clusters[index.RowsOf(record).front()]; };
  study.evidence_.reserve(study.graph_.edges.size());
  for (const Edge& edge : study.graph_.edges) {
    comparer.Align(edge.pair.a, edge.pair.b);
    study.evidence_.push_back(comparer.Evidence(comparer.Judge()));
    study.duplicate_.push_back(cluster(edge.pair.a) == cluster(edge.pair.b));
  }
  study.duplicates_ =
      static_cast<double>(std::count(study.duplicate_.begin(), study.duplicate_.end(), true));
  return study;
}

void GroupingStudy::ScorePairs(const Stage& pair) const {
  for (size_t i = 0; i < evidence_.size(); ++i) graph_.edges[i].prior = pair.Score(evidence_[i]);
}

template <typename SignalsOf>
void GroupingStudy::Teach(bool with_hopeless, SignalsOf signals_of,
                          std::vector<Example>& examples) const {
  constexpr double kSampledOfEachSort = 2'500;
  // Each line counts as 500 pairs of duplicates, times its importance.
  const double weight = 500 * task->importance / std::max(duplicates_, 4.0);
  // Pairs that are plainly no duplicates are the most, and teach the least.
  const auto sort_of = [&](size_t i) {
    return duplicate_[i] ? 0 : graph_.edges[i].similarity > 0.55F ? 1 : 2;
  };
  std::array<size_t, 3> counts{};
  for (size_t i = 0; i < evidence_.size(); ++i)
    counts[sort_of(i)] += with_hopeless || !graph_.edges[i].is_hopeless() ? 1 : 0;
  std::array<size_t, 3> seen{};
  for (size_t i = 0; i < evidence_.size(); ++i) {
    if (!with_hopeless && graph_.edges[i].is_hopeless()) continue;
    const auto stride = static_cast<size_t>(static_cast<double>(counts[sort_of(i)]) /
                                            (kSampledOfEachSort * task->importance)) +
                        1;
    if (seen[sort_of(i)]++ % stride == stride / 2)
      examples.push_back({{{signals_of(i), duplicate_[i]}}, weight * static_cast<double>(stride)});
  }
}

void GroupingStudy::Fit(std::span<const GroupingStudy* const> studies, bool with_trees,
                        Model& model) {
  // The true rate of duplicates is given to the first fit, and then left out of the prior. So the
  // other weights say what a pair proves, and not what kind of table it probably comes from.
  std::vector<Example> examples;
  for (const GroupingStudy* study : studies) {
    const double rate =
        (study->duplicates_ + 3) / static_cast<double>(study->graph_.incident.size() + 10);
    const auto signals_of = [&](size_t i) {
      Signals signals = study->evidence_[i];
      signals["duplicate_rate"] = static_cast<float>(std::log(std::min(rate, 3.0)) + 1);
      return signals;
    };
    study->Teach(/*with_hopeless=*/true, signals_of, examples);
  }
  model.pair = FitStage(examples, {.stiffness = 5, .trees = with_trees ? 60 : 0});
  for (const GroupingStudy* study : studies) study->ScorePairs(model.pair);

  // One model serves every round, so it learns from what the earlier fits lead to as well.
  examples.clear();
  for (const int rounds : {0, kLearningRounds - 1, kLearningRounds - 1}) {
    for (const GroupingStudy* study : studies) {
      LearnProbabilities(model.link, rounds, {1}, study->graph_).IgnoreError();
      const EmParameters parameters(study->graph_);
      study->Teach(/*with_hopeless=*/false, [&](size_t i) { return parameters.SignalsOf(i); },
                   examples);
    }
    model.link = FitStage(examples, {.stiffness = 5, .trees = with_trees ? 50 : 0});
  }
}

std::vector<double> GroupingStudy::Measure(const Model& model) const {
  const TokenIndex& index = task->index->tokens();
  const Limits none;
  NumberGuard guard(index, {}, none);
  ScorePairs(model.pair);
  LearnProbabilities(model.link, kLearningRounds, {1}, graph_).IgnoreError();
  const Labels labels = LinkByAverage(graph_, guard);
  std::vector<uint32_t> groups(index.row_count());
  std::iota(groups.begin(), groups.end(), labels.size());  // A blank row stands alone.
  for (RecordId record = 0; record < labels.size(); ++record) {
    for (const uint32_t row : index.RowsOf(record)) groups[row] = labels[record];
  }
  const Accuracy accuracy = MeasureGroups(task->clusters, groups);
  return {accuracy.precision, accuracy.recall, accuracy.f1};
}

}  // namespace akin
