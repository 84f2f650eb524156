#include "server/service/review_sampler.h"

#include <cmath>
#include <iterator>
#include <vector>

#include "base/status.h"

namespace akin {

void ReviewSampler::Offer(Row input, const Match& best, size_t position) {
  const bool accepted = best.verdict == Verdict::kMatch;
  Sample& sample = accepted ? matches_ : reviews_;
  const double rank = accepted ? best.confidence : std::abs(best.confidence - 0.5);
  if (sample.size() == count_ && rank >= sample.rbegin()->first.first) return;
  sample.try_emplace({rank, std::string(input.packed())}, position);
  if (sample.size() > count_) sample.erase(std::prev(sample.end()));
}

absl::Status ReviewSampler::Explain(const IndexVersion& version, const Rows& inputs,
                                    LookupOptions options, const Work& work,
                                    std::span<Answer> answers) {
  if (count_ == 0 || options.explain) return absl::OkStatus();
  for (size_t i = 0; i < answers.size(); ++i) {
    if (!answers[i].empty()) Offer(inputs[i], answers[i].front(), i);
  }
  Rows doubtful;
  std::vector<Match*> matches;
  for (Sample* sample : {&matches_, &reviews_}) {
    for (auto& [key, position] : *sample) {
      if (position == kExplained) continue;
      doubtful.Add(inputs[position].Cells());
      matches.push_back(&answers[position].front());
      position = kExplained;
    }
  }
  options.explain = true;
  AKIN_ASSIGN_OR_RETURN(auto explained,
                        version.resolution.Lookup(*version.index, doubtful, options, work));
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
