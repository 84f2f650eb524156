#include "index/suggest/placement.h"

#include <algorithm>

namespace akin::suggest {

std::optional<Cost> Placer::Place(const Reading& reading, std::span<const Form> record) {
  constexpr int kMostSteps = 200;
  reading_ = &reading;
  record_ = record;
  if (!FindOptions()) return std::nullopt;
  FindPositions();
  best_.reset();
  steps_left_ = kMostSteps;
  PlaceFrom(0, 0);
  return best_;
}

// False if a clause has none.
bool Placer::FindOptions() {
  options_.resize(0);
  option_starts_.assign(1, 0);
  for (const Clause* clause : reading_->clauses) {
    for (const Clause::Terms& terms : clause->terms) {
      for (uint32_t i = 0; i < record_.size(); ++i) {
        const Form form = record_[i];
        if (!terms.range.contains(form.term())) continue;
        const bool is_whole = terms.starts_whole && form.term() == terms.range.begin;
        options_.push_back({i, (is_whole ? 0 : clause->cost_of_longer) +
                                   (form.has(kInner) ? cost::kInsideWord : 0)});
      }
    }
    if (options_.size() == option_starts_.back()) return false;
    option_starts_.push_back(options_.size());
  }
  return true;
}

void Placer::FindPositions() {
  positions_.resize(record_.size());
  value_words_.resize(0);
  Position position;
  for (size_t i = 0; i < record_.size(); ++i) {
    const Form form = record_[i];
    if (form.has(kStartsValue)) value_words_.push_back(0);
    if (form.has(kStartsWord)) {
      position = {position.word + 1, static_cast<uint32_t>(value_words_.size() - 1),
                  value_words_.back() == 0, form.has(kMinor)};
      value_words_.back() += position.is_minor ? 0 : 1;
    }
    positions_[i] = position;
  }
}

// Of `form` after those in `placed_`. Nothing if it cannot be.
std::optional<Cost> Placer::CostOfNext(const Clause& clause, uint32_t form) const {
  const Position here = positions_[form];
  if (placed_.empty()) {
    return (here.value > 0 ? cost::kLaterValue : 0) + (here.leads ? 0 : cost::kLateStart);
  }
  // A word serves one clause, but for its inner forms: 한빛 도서관 is in 한빛시립도서관.
  for (const uint32_t other : placed_) {
    if (positions_[other].word != here.word) continue;
    if (other == form || !record_[std::max(other, form)].has(kInner)) return std::nullopt;
  }
  const Position before = positions_[placed_.back()];
  const bool is_forwards = form > placed_.back();
  if (is_forwards && here.word <= before.word + 1) return 0;
  if (clause.must_follow) return std::nullopt;
  if (here.value != before.value && here.leads) return cost::kOtherValue;
  return is_forwards ? cost::kGap : cost::kBackwards;
}

Cost Placer::CostOfUntyped() const {
  int untyped = 0;
  for (size_t i = 0; i < placed_.size(); ++i) {
    const Position here = positions_[placed_[i]];
    bool is_new_value = true;
    bool is_new_word = !here.is_minor;
    for (size_t j = 0; j < i; ++j) {
      is_new_value = is_new_value && positions_[placed_[j]].value != here.value;
      is_new_word = is_new_word && positions_[placed_[j]].word != here.word;
    }
    untyped += (is_new_value ? value_words_[here.value] : 0) - (is_new_word ? 1 : 0);
  }
  return std::min(untyped * cost::kUntypedWord, cost::kUntypedWords);
}

void Placer::PlaceFrom(size_t clause, Cost so_far) {
  if (best_ && so_far >= *best_) return;
  if (clause == reading_->clauses.size()) {
    const Cost total = so_far + CostOfUntyped();
    best_ = std::min(best_.value_or(total), total);
    return;
  }
  for (size_t i = option_starts_[clause]; i < option_starts_[clause + 1] && steps_left_ > 0; ++i) {
    const Option option = options_[i];
    const std::optional<Cost> next = CostOfNext(*reading_->clauses[clause], option.form);
    if (!next) continue;
    --steps_left_;
    placed_.push_back(option.form);
    PlaceFrom(clause + 1, so_far + option.cost + *next);
    placed_.pop_back();
  }
}

}  // namespace akin::suggest
