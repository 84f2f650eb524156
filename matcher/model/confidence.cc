#include "matcher/model/confidence.h"

#include <algorithm>

namespace akin {

ConfidenceModel::ConfidenceModel(const WeightOffsets& offsets, const Model& model)
    : rank(model.rank), match(model.match) {
  for (const auto& [name, offset] : offsets) {
    const std::string_view stage = std::string_view(name).substr(0, name.find('.'));
    const size_t signal = FindSignal(name.substr(std::min(name.size(), stage.size() + 1)));
    if (signal == kSignals.size() || (stage != "rank" && stage != "match")) continue;
    (stage == "rank" ? rank : match).weights.values[signal] += static_cast<float>(offset);
  }
}

void Ranker::Reset(std::span<const float> weights, float unique_rarity) {
  weights_.assign(weights.begin(), weights.end());
  unique_rarity_ = unique_rarity;
  entries_.clear();
  trusts_.clear();
  best_trusts_.assign(weights.size(), 0);
}

void Ranker::Enter(const Signals& evidence, std::span<const Coverage> covers) {
  entries_.push_back({.signals = evidence});
  for (const Coverage& cover : covers) trusts_.push_back(cover.trust);
}

std::span<const float> Ranker::TrustsOf(size_t entry) const {
  return std::span(trusts_).subspan(entry * weights_.size(), weights_.size());
}

void Ranker::AddRivalry(std::span<const float> trusts, Signals& signals) const {
  float sum = 0;
  float most = 0;
  for (size_t i = 0; i < weights_.size(); ++i) {
    const float lost = weights_[i] * std::max(0.0F, best_trusts_[i] - trusts[i]);
    sum += lost;
    most = std::max(most, lost);
  }
  signals["rival_explains"] = std::log(1 + sum / unique_rarity_);
  signals["rarest_rival_explains"] = most / unique_rarity_;
}

Signals Ranker::WithoutField(Signals signals) {
  signals["sole_explains"] = signals["lead"] = signals["rivalry"] = signals["crowd"] = 0;
  return signals;
}

// How the winner stands out from the other candidates.
void Ranker::DescribeField() {
  constexpr float kClearLead = 8;

  constexpr float kBreadthOfCrowd = 4;
  Entry& first = entries_[winner_];
  const Entry* second = nullptr;

  float crowd = 0;
  for (const Entry& other : entries_) {
    crowd += std::exp((other.score - first.score) / kBreadthOfCrowd);
    if (&other == &first) continue;
    if (second == nullptr || other.score > second->score) second = &other;
  }
  float sole = 0;
  for (size_t i = 0; i < weights_.size(); ++i) {
    const float theirs = second == nullptr ? 0 : TrustsOf(second - entries_.data())[i];
    sole += weights_[i] * std::max(0.0F, TrustsOf(winner_)[i] - theirs);
  }
  Signals& signals = first.signals;
  signals["sole_explains"] = std::min(sole / unique_rarity_, 1.5F);
  signals["lead"] =
      second == nullptr ? 1 : std::min((first.score - second->score) / kClearLead, 1.0F);

  signals["rivalry"] = static_cast<float>(std::log(total_));
  signals["crowd"] = std::log(crowd);
}

void Ranker::Decide(const ConfidenceModel& model) {
  if (entries_.empty()) return;
  // A row that shares one word and little else is no rival.
  constexpr float kSerious = 0.6F;
  float most_covered = 0;
  for (const Entry& entry : entries_) {
    most_covered = std::max(most_covered, entry.signals["input_covered"]);
  }
  for (size_t entry = 0; entry < entries_.size(); ++entry) {
    if (entries_[entry].signals["input_covered"] < kSerious * most_covered) continue;
    std::ranges::transform(best_trusts_, TrustsOf(entry), best_trusts_.begin(), std::ranges::max);
  }
  for (size_t entry = 0; entry < entries_.size(); ++entry) {
    AddRivalry(TrustsOf(entry), entries_[entry].signals);
    entries_[entry].score = model.rank.Score(entries_[entry].signals);
  }
  winner_ = std::ranges::max_element(entries_, {}, &Entry::score) - entries_.begin();
  total_ = 0;
  for (Entry& entry : entries_) {
    entry.confidence = std::exp(entry.score - entries_[winner_].score);
    total_ += entry.confidence;
  }
  DescribeField();
  const Signals& signals = entries_[winner_].signals;
  const double most = signals["conflict"] > 0 ? kMostInConflict : 1;
  // An e-mail address or a code names one thing. With nothing against it, it is nearly a copy.
  constexpr double kLeastIfNamed = 0.97;
  const bool is_named =
      signals["same_words"] > 0 && signals["email_same"] + signals["code_same"] > 0;
  presence_ = std::min(
      1.0,
      total_ * most * std::max(Logistic(model.match.Score(signals)), is_named ? kLeastIfNamed : 0));
  for (Entry& entry : entries_) entry.confidence *= presence_ / total_;
}

Ranker::Entry Ranker::JudgeLate(const Signals& evidence, std::span<const Coverage> covers,
                                const ConfidenceModel& model) const {
  Entry entry{.signals = evidence};
  std::vector<float> trusts;
  trusts.reserve(covers.size());
  for (const Coverage& cover : covers) trusts.push_back(cover.trust);
  AddRivalry(trusts, entry.signals);
  entry.score = model.rank.Score(entry.signals);
  if (!entries_.empty()) {
    const double odds = std::exp(std::min(0.0F, entry.score - entries_[winner_].score));
    entry.confidence = presence_ * odds / (total_ + odds);
  }
  return entry;
}

}  // namespace akin
