#include "index/tune/training.h"

#include <algorithm>

#include "base/status.h"
#include "index/search/searcher.h"
#include "index/tokens/profile.h"
#include "index/tune/anchors.h"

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
      const std::vector<ScoredCandidate>& candidates = searcher.Judge({});
      query.exact_copy_ = std::ranges::count(candidates, 1.0, &ScoredCandidate::similarity) == 1;
      for (const ScoredCandidate& scored : candidates) {
        if (query.exact_copy_ && scored.similarity < 1) continue;
        const std::span<const uint32_t> rows = index.tokens().RowsOf(scored.record);
        query.truths_.push_back(
            {right(rows.front()), std::ranges::any_of(rows, right), rows.size()});
      }
      query.matchable_ = !right_rows[i].empty();
      query.ranker_ = searcher.ranker();
    }
  };
  AKIN_RETURN_IF_ERROR(ParallelFor(inputs.size(), kGrain, work, hold));
  for (const absl::Status& status : statuses) AKIN_RETURN_IF_ERROR(status);
  return queries;
}

bool LabelledQuery::LabelIfSure(const ConfidenceModel& model) {
  if (exact_copy_ || truths_.empty()) return false;  // No weight bears on those.
  Ranker ranker = ranker_;
  ranker.Decide(model);
  const double confidence = ranker.entries()[ranker.winner()].confidence;
  if (!IsSure(confidence)) return false;
  matchable_ = confidence > 0.5;
  for (size_t i = 0; i < truths_.size(); ++i) {
    truths_[i].first_row_right = truths_[i].any_row_right = matchable_ && i == ranker.winner();
  }
  return true;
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

void LabelledQuery::AddRankExample(const ConfidenceModel& model, double weight,
                                   std::vector<Example>& examples) const {
  if (exact_copy_ || truths_.size() < 2 || std::ranges::none_of(truths_, &Truth::any_row_right))
    return;
  Example& example = examples.emplace_back(Example{.weight = weight});
  for (size_t i = 0; i < truths_.size(); ++i) {
    const Signals signals = Ranker::WithoutField(ranker_.entries()[i].signals);
    example.options.push_back({signals, truths_[i].any_row_right, model.rank.Score(signals)});
  }
}

void LabelledQuery::AddMatchExample(const ConfidenceModel& model, double weight,
                                    std::vector<Example>& examples) const {
  if (exact_copy_ || truths_.empty()) return;
  Ranker ranker = ranker_;
  ranker.Decide(model);
  const Signals& signals = ranker.entries()[ranker.winner()].signals;
  examples.push_back(
      {{{signals, truths_[ranker.winner()].any_row_right, model.match.Score(signals)}}, weight});
}

}  // namespace akin
