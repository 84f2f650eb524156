#include "index/search/lookup.h"

#include <algorithm>

#include "absl/container/inlined_vector.h"
#include "index/search/explain.h"

namespace akin {
namespace {

// Without limits from the user, nobody is asked to review a best candidate below this.
constexpr double kPlausible = 0.1;

struct Choice {
  const ScoredCandidate* scored = nullptr;

  // The rows of one record share its confidence.
  double confidence = 0;
};
using Choices = absl::InlinedVector<Choice, 16>;

Choices Choose(const std::vector<ScoredCandidate>& candidates, const Searcher& searcher,
               const LookupOptions& options) {
  const Layers& layers = searcher.layers();
  Choices choices;
  for (const ScoredCandidate& scored : candidates) {
    if (!PassesThresholds(scored, searcher.definition(), options)) continue;
    const size_t rows = layers.CountRows(scored.record);
    const double confidence = scored.confidence / static_cast<double>(rows);
    if (RoundScore(confidence) < options.min_confidence.value_or(0)) continue;
    // A row with nothing in common is an answer only to someone who asks for a similarity of 0.
    if (!options.threshold && scored.similarity == 0 && scored.confidence == 0) continue;
    choices.push_back({&scored, confidence});
  }
  const auto first_row = [&](const Choice& choice) { return layers.RowOf(choice.scored->record); };
  std::ranges::sort(choices, [&](const Choice& a, const Choice& b) {
    const auto scores = [](const Choice& choice) {
      return std::pair(RoundScore(choice.confidence), RoundScore(choice.scored->similarity));
    };
    return scores(a) != scores(b) ? scores(a) > scores(b) : first_row(a).Precedes(first_row(b));
  });
  return choices;
}

size_t CountRows(const Choices& choices, const Layers& layers) {
  size_t rows = 0;
  for (const Choice& choice : choices) rows += layers.CountRows(choice.scored->record);
  return rows;
}

}  // namespace

Answer LookUp(Searcher& searcher, const LookupOptions& options) {
  const auto wanted = static_cast<size_t>(options.max_matches);
  const std::vector<ScoredCandidate>& candidates = searcher.Judge(options.exhaustive);
  const bool has_thresholds = options.threshold || !options.column_thresholds.empty();
  const auto plausible = [](const ScoredCandidate& scored) {
    return scored.confidence >= kPlausible;
  };
  if (!has_thresholds && !options.min_confidence && std::ranges::none_of(candidates, plausible)) {
    return {};
  }

  Choices choices = Choose(candidates, searcher, options);
  const bool falls_short = CountRows(choices, searcher.layers()) < wanted;
  if ((falls_short && (has_thresholds || wanted > 1)) || options.explain) {
    choices = Choose(searcher.JudgeMore(wanted, options), searcher, options);
  }

  Answer answer;
  for (const auto& [scored, confidence] : choices) {
    if (answer.size() == wanted) break;
    const size_t rows = searcher.layers().CountRows(scored->record);
    Match match{.row = searcher.layers().RowOf(scored->record),
                .similarity = RoundScore(scored->similarity),
                .confidence = RoundScore(confidence)};
    if (rows == 1 && match.confidence >= options.accept) match.verdict = Verdict::kMatch;
    match.column_similarities.assign(scored->column_similarities.begin(),
                                     scored->column_similarities.end());
    for (double& similarity : match.column_similarities) similarity = RoundScore(similarity);
    if (options.rest) match.rest = RestOf(searcher, scored->record);
    if (options.explain) match.explanation = Explain(searcher, *scored, candidates);

    const size_t first = answer.size();
    answer.push_back(std::move(match));
    for (size_t i = 1; i < rows && answer.size() < wanted; ++i) {
      answer.emplace_back(answer[first]).row = searcher.layers().RowOf(scored->record, i);
    }
  }
  return answer;
}

}  // namespace akin
