// Fits the "pair" and "link" stages.

#ifndef AKIN_TOOLS_FIT_FIT_GROUPING_H_
#define AKIN_TOOLS_FIT_FIT_GROUPING_H_

#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "index/grouping/graph.h"
#include "index/tune/regression.h"
#include "matcher/model/confidence.h"
#include "tools/synthetic/task.h"

namespace akin {

// A table to group, with its pairs compared once so that any model can be tried on it.
class GroupingStudy {
 public:
  static constexpr std::string_view kFigures = "prec recall f1";

  static absl::StatusOr<GroupingStudy> Of(const Task& task);
  static void Fit(std::span<const GroupingStudy* const> studies, bool with_trees, Model& model);

  std::vector<double> Measure(const Model& model) const;

  const Task* task = nullptr;

 private:
  // Gives the edges of the graph their priors.
  void ScorePairs(const Stage& pair) const;

  // Adds an example for each of a sample of the edges, with the signals
  // that `signals_of` gives.
  template <typename SignalsOf>
  void Teach(bool with_hopeless, SignalsOf signals_of, std::vector<Example>& examples) const;

  // Its priors and probabilities are those of the last model that was tried.
  mutable Graph graph_;
  std::vector<Signals> evidence_;
  std::vector<bool> duplicate_;
  double duplicates_ = 0;
};

}  // namespace akin

#endif  // AKIN_TOOLS_FIT_FIT_GROUPING_H_
