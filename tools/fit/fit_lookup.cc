#include "tools/fit/fit_lookup.h"

#include <algorithm>

#include "base/status.h"

namespace akin {
namespace {

constexpr double kLookupStiffness = 1;

// Each line counts as a thousand inputs, times its importance.
double WeightOfInput(const Task& task) {
  return 1000 * task.importance / static_cast<double>(task.inputs.size());
}

}  // namespace

absl::StatusOr<LookupStudy> LookupStudy::Of(const Task& task) {
  LookupStudy study;
  study.task = &task;
  AKIN_ASSIGN_OR_RETURN(study.queries_,
                        LabelledQuery::Search(*task.index, task.inputs, task.right_rows, {}));
  return study;
}

NamedWeights LookupStudy::Fit(std::span<const LookupStudy* const> studies) {
  std::vector<Decision> decisions;
  for (const LookupStudy* study : studies) {
    for (const LabelledQuery& query : study->queries_)
      query.AddRankExample(WeightOfInput(*study->task), decisions);
  }
  NamedWeights weights = FitStage("rank", decisions, {}, kLookupStiffness);
  const ConfidenceModel ranked(weights);
  decisions.clear();
  for (const LookupStudy* study : studies) {
    for (const LabelledQuery& query : study->queries_) {
      query.AddMatchExample(ranked, WeightOfInput(*study->task), decisions);
    }
  }
  weights.merge(FitStage("match", decisions, {}, kLookupStiffness));
  return weights;
}

std::vector<double> LookupStudy::Measure(const NamedWeights& weights) const {
  const ConfidenceModel model(weights);
  std::vector<JudgedAnswer> answers;
  answers.reserve(queries_.size());
  for (const LabelledQuery& query : queries_) answers.push_back(query.Judge(model));
  const LookupMeasures m =
      MeasureLookup(answers, std::ranges::count_if(queries_, &LabelledQuery::matchable));
  return {m.top1,           m.average_precision, m.likely.f1,
          m.sure.precision, m.sure.recall,       m.calibration_error};
}

}  // namespace akin
