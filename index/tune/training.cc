#include "index/tune/training.h"

#include <algorithm>

#include "base/status.h"
#include "index/search/searcher.h"

namespace akin {

absl::StatusOr<std::vector<LabelledQuery>> LabelledQuery::Search(
    const Index& index, const Rows& inputs, const std::vector<std::vector<uint32_t>>& right_rows,
    const Work& work) {
  constexpr size_t kGrain = 256;
  const std::vector<FuzzyColumn> columns = FuzzyColumnsOf(index.definition());
  std::vector<LabelledQuery> queries(inputs.size());
  std::vector<absl::Status> statuses(inputs.size());
  const auto hold = [&](size_t /*worker*/, size_t begin, size_t end) {
    Searcher searcher(index.definition(), index.layers(), columns);
    for (size_t i = begin; i < end; ++i) {
      statuses[i] = searcher.Read(inputs[i], i + 1);
      if (!statuses[i].ok()) return;
      const auto right = [&](uint32_t row) { return std::ranges::count(right_rows[i], row) > 0; };
      LabelledQuery& query = queries[i];
      for (const ScoredCandidate& scored : searcher.Judge(/*exhaustive=*/false)) {
        const std::span<const uint32_t> rows = index.tokens().RowsOf(scored.record);
        query.truths_.push_back(
            {right(rows.front()), std::ranges::any_of(rows, right), rows.size()});
      }
      query.matchable_ = !right_rows[i].empty();
      query.exact_copy_ = searcher.exact_copy().has_value();
      query.ranker_ = searcher.ranker();
    }
  };
  AKIN_RETURN_IF_ERROR(ParallelFor(inputs.size(), kGrain, work, hold));
  for (const absl::Status& status : statuses) AKIN_RETURN_IF_ERROR(status);
  return queries;
}

JudgedAnswer LabelledQuery::Judge(const ConfidenceModel& model) const {
  Ranker ranker = ranker_;
  ranker.Decide(model);
  JudgedAnswer best;
  for (size_t i = 0; i < truths_.size(); ++i) {
    const double shared = exact_copy_ ? 1 : ranker.entries()[i].confidence;
    const double confidence = RoundScore(shared / static_cast<double>(truths_[i].rows));
    if (i == 0 || confidence > best.confidence) best = {confidence, truths_[i].first_row_right};
  }
  return best;
}

void LabelledQuery::AddRankExample(double weight, std::vector<Decision>& decisions) const {
  if (truths_.size() < 2 || std::ranges::none_of(truths_, &Truth::any_row_right)) return;
  Decision& decision = decisions.emplace_back(Decision{.weight = weight});
  for (size_t i = 0; i < truths_.size(); ++i) {
    decision.options.push_back(
        {.signals = ranker_.entries()[i].signals, .right = truths_[i].any_row_right});
  }
}

void LabelledQuery::AddMatchExample(const ConfidenceModel& model, double weight,
                                    std::vector<Decision>& decisions) const {
  if (exact_copy_ || truths_.empty()) return;
  Ranker ranker = ranker_;
  ranker.Decide(model);
  decisions.push_back(Decision::YesOrNo(ranker.entries()[ranker.winner()].signals,
                                        truths_[ranker.winner()].any_row_right, weight));
}

}  // namespace akin
