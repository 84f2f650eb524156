#include "tools/fit/fit_lookup.h"

#include <algorithm>

#include "base/status.h"
#include "tools/fit/fit_stage.h"

namespace akin {

absl::StatusOr<LookupStudy> LookupStudy::Of(const Task& task) {
  LookupStudy study;
  study.task = &task;
  AKIN_ASSIGN_OR_RETURN(study.queries_,
                        LabelledQuery::Search(*task.index, task.inputs, task.right_rows, {}));
  return study;
}

template <typename Teach>
void LookupStudy::Sample(Teach teach) const {
  // Each line counts as a thousand inputs, times its importance.
  const double worth = 1000 * task->importance;
  const size_t stride =
      std::max<size_t>(1, static_cast<size_t>(static_cast<double>(queries_.size()) / (2 * worth)));
  const double weight = worth * static_cast<double>(stride) / static_cast<double>(queries_.size());
  for (size_t i = 0; i < queries_.size(); i += stride) teach(queries_[i], weight);
}

void LookupStudy::Fit(std::span<const LookupStudy* const> studies, bool with_trees, Model& model) {
  model.rank = model.match = {};
  std::vector<Example> examples;
  const ConfidenceModel blank({}, model);
  for (const LookupStudy* study : studies) {
    study->Sample([&](const LabelledQuery& query, double weight) {
      query.AddRankExample(blank, weight, examples);
    });
  }
  model.rank = FitStage(examples, {.stiffness = 2});
  const ConfidenceModel ranked({}, model);
  examples.clear();
  for (const LookupStudy* study : studies) {
    study->Sample([&](const LabelledQuery& query, double weight) {
      query.AddMatchExample(ranked, weight, examples);
    });
  }
  // Where a row is the input word for word, a "no" is a pair that the labels missed.
  std::erase_if(examples, [](const Example& example) {
    const Example::Option& winner = example.options.front();
    return !winner.right && winner.signals["similarity"] > 0.985F &&
           winner.signals["rivalry"] < 0.05F;
  });
  model.match = FitStage(examples, {.stiffness = 2, .trees = with_trees ? 80 : 0});
}

std::vector<double> LookupStudy::Measure(const Model& fitted) const {
  const ConfidenceModel model({}, fitted);
  std::vector<JudgedAnswer> answers;
  answers.reserve(queries_.size());
  for (const LabelledQuery& query : queries_) answers.push_back(query.Judge(model));
  const LookupMeasures m =
      MeasureLookup(answers, std::ranges::count_if(queries_, &LabelledQuery::matchable));
  return {m.top1,           m.average_precision, m.likely.f1,
          m.sure.precision, m.sure.recall,       m.calibration_error};
}

}  // namespace akin
