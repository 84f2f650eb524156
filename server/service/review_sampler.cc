#include "server/service/review_sampler.h"

#include <cmath>
#include <iterator>
#include <vector>

#include "base/status.h"

namespace akin {

void DoubtExplainer::Offer(Row input, const Match& best, size_t position) {
  const bool accepted = best.verdict == Verdict::kMatch;
  Doubts& doubts = accepted ? matches_ : reviews_;
  const double rank = accepted ? best.confidence : std::abs(best.confidence - 0.5);
  if (doubts.size() == count_ && rank >= doubts.rbegin()->first.first) return;
  doubts.try_emplace({rank, std::string(input.packed())}, position);
  if (doubts.size() > count_) doubts.erase(std::prev(doubts.end()));
}

absl::Status DoubtExplainer::Explain(const Index& index, const Rows& inputs, LookupOptions options,
                                     const Work& work, std::span<Answer> answers) {
  if (count_ == 0 || options.explain) return absl::OkStatus();
  for (size_t i = 0; i < answers.size(); ++i) {
    if (!answers[i].empty()) Offer(inputs[i], answers[i].front(), i);
  }
  Rows doubtful;
  std::vector<Match*> matches;
  for (Doubts* doubts : {&matches_, &reviews_}) {
    for (auto& [key, position] : *doubts) {
      if (position == kExplained) continue;
      doubtful.Add(inputs[position].Cells());
      matches.push_back(&answers[position].front());
      position = kExplained;
    }
  }
  options.explain = true;
  AKIN_ASSIGN_OR_RETURN(auto explained, index.Lookup(doubtful, options, work));
  for (size_t i = 0; i < matches.size(); ++i) {
    if (explained[i].empty()) continue;
    Match& again = explained[i].front();
    // Explaining looks further, and may prefer another row. That is then the rival.
    matches[i]->explanation = again.row.packed() == matches[i]->row.packed()
                                  ? std::move(again.explanation)
                                  : Explanation{.rival = Explanation::Rival{
                                                    again.row, again.similarity, again.confidence}};
  }
  return absl::OkStatus();
}

}  // namespace akin
