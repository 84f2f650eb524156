#include "cleanse/report/lookup_report.h"

#include <algorithm>
#include <cmath>

#include "cleanse/report/text.h"
#include "fmt/format.h"

namespace akin::cleanse {
namespace {

constexpr size_t kMostReasons = 3;
constexpr size_t kReasonBytes = 160;

}  // namespace

Html LookupReport::Tally::Wrong() const {
  return wrong < 10 ? fmt::format("{:.1f}", wrong) : Number(std::llround(wrong));
}

void LookupReport::AddAnswer(bool accepted, double confidence, double similarity) {
  ++rows_;
  ++answered_;
  accepted_ += accepted;
  histogram_.Add(confidence);
  for (size_t i = 0; i < kAccepts.size(); ++i) {
    if (confidence >= kAccepts[i]) by_accept_[i].Add(confidence);
  }
  for (size_t i = 0; i < kThresholds.size(); ++i) {
    if (similarity >= kThresholds[i]) by_threshold_[i].Add(confidence);
  }
}

void LookupReport::AddDoubt(Cells input, bool accepted, const Candidate& best,
                            const std::optional<Candidate>& runner_up,
                            const std::vector<std::string_view>& reasons) {
  Shortlist<Doubt>& doubts = accepted ? weakest_matches_ : closest_calls_;
  const double rank = std::abs(best.confidence - (accepted ? 0 : 0.5));
  if (best.confidence == 1) return;
  Doubt doubt{rows_, ExcerptOf(best.row, subject_.reference_columns), best.confidence};
  if (runner_up) {
    doubt.runner_up = ExcerptOf(runner_up->row, subject_.reference_columns);
    doubt.runner_up_confidence = runner_up->confidence;
  }
  // A reason quotes words, and may take them from any column.
  if (std::ranges::all_of(subject_.input_columns, &ShownColumn::has_value)) {
    for (size_t i = 0; i < std::min(reasons.size(), kMostReasons); ++i) {
      doubt.reasons.push_back(Clipped(reasons[i], kReasonBytes));
    }
  }
  doubts.Add(rank, ExcerptOf(input, subject_.input_columns), doubt);
}

Html LookupReport::Limits() const {
  std::vector<TableRow> accepts;
  for (size_t i = 0; i < kAccepts.size(); ++i) {
    const Tally& tally = by_accept_[i];
    accepts.push_back({fmt::format("{:.2f}", kAccepts[i]), Number(tally.answers),
                       Number(answered_ - tally.answers), tally.Wrong()});
  }
  std::vector<TableRow> thresholds;
  for (size_t i = 0; i < kThresholds.size(); ++i) {
    const Tally& tally = by_threshold_[i];
    thresholds.push_back(
        {fmt::format("{:.2f}", kThresholds[i]), Number(tally.answers), tally.Wrong()});
  }
  return Section("By least confidence", "What each --accept would give.",
                 TableOf({"--accept", "Match", "Review", "Likely wrong"}, accepts, "figures")) +
         Section("By least similarity", "How many of these answers pass.",
                 TableOf({"--threshold", "Answers", "Likely wrong"}, thresholds, "figures"));
}

Html LookupReport::Doubts(const Shortlist<Doubt>& doubts) {
  const auto show = [](const Excerpt& input, const Doubt& doubt) -> TableRow {
    Html reasons;
    for (const std::string& reason : doubt.reasons) {
      reasons += Html::Element("div", Html::Element("small", reason));
    }
    return {Number(doubt.number),
            Marked(input, doubt.best),
            Marked(doubt.best, input),
            ScoreText(doubt.confidence),
            Marked(doubt.runner_up, input),
            doubt.runner_up.empty() ? "" : ScoreText(doubt.runner_up_confidence),
            reasons};
  };
  return TableOf({"Row", "Input", "Answer", "Confidence", "Runner-up", "Confidence", "Why"},
                 doubts.Rows(show));
}

std::string LookupReport::Page() const {
  Html body = Totals({{"Rows", rows_},
                      {"Match", accepted_},
                      {"Review", answered_ - accepted_},
                      {"None", rows_ - answered_}});
  body += SideBySide(Section("Confidence",
                             fmt::format("Of each answer. A match needs {}.", subject_.accept),
                             histogram_.Show(subject_.accept)) +
                     Limits());
  body += Section("The most doubtful matches",
                  "Accepted with the least confidence. Words that differ are marked. If these are "
                  "wrong, raise --accept.",
                  Doubts(weakest_matches_));
  body += Section("The closest calls", "Left for review. Those nearest to a toss-up come first.",
                  Doubts(closest_calls_));
  return Html::Page(subject_.title, body);
}

}  // namespace akin::cleanse
