// Weighs the candidates for one input against each other, and against no row at all.

#ifndef AKIN_MATCHER_MODEL_CONFIDENCE_H_
#define AKIN_MATCHER_MODEL_CONFIDENCE_H_

#include <cmath>
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "matcher/align/alignment.h"
#include "matcher/model/signals.h"

namespace akin {

// By "stage.signal".
using NamedWeights = std::map<std::string, double>;

inline std::string WeightName(std::string_view stage, size_t signal) {
  return std::string(stage).append(".").append(kSignalNames[signal]);
}

// Those of weights.inc.
const NamedWeights& FittedWeights();

// The weights whose names start with `stage`: the fitted ones, unless `overrides` has the name too.
Signals StageWeights(std::string_view stage, const NamedWeights& overrides = {});

inline double Logistic(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

// `rank` gives each candidate a score, and the softmax of the scores is its share. `match` gives
// the log-odds that the winner is the row meant. That is its confidence, but never above its share,
// and the others follow in proportion to theirs.
struct ConfidenceModel {
  explicit ConfidenceModel(const NamedWeights& overrides = {})
      : rank(StageWeights("rank", overrides)), match(StageWeights("match", overrides)) {}

  Signals rank;
  Signals match;
};

// Keeps its memory from input to input. Not thread-safe.
class Ranker {
 public:
  struct Entry {
    Signals signals;
    float score = 0;
    double confidence = 0;
  };

  // `weights` are those of the input's words.
  void Reset(std::span<const float> weights, float unique_rarity);

  // `covers` is what this candidate explains of the input.
  void Enter(const Signals& evidence, std::span<const Coverage> covers);

  // Adds the signals that compare candidates, and gives each its confidence.
  void Decide(const ConfidenceModel& model);

  // After Decide(): a further candidate, judged as if it had entered, but changing no other.
  Entry JudgeLate(const Signals& evidence, std::span<const Coverage> covers,
                  const ConfidenceModel& model) const;

  std::span<const Entry> entries() const { return entries_; }
  // Of a ranker that is decided, and not empty.
  size_t winner() const { return winner_; }

 private:
  void AddRivalry(std::span<const float> trusts, Signals& signals) const;
  void DescribeField();
  std::span<const float> TrustsOf(size_t entry) const;

  std::vector<float> weights_;
  float unique_rarity_ = 1;
  std::vector<Entry> entries_;
  // For each entry and input word; and for each input word, the most that a serious entry has.
  std::vector<float> trusts_;
  std::vector<float> best_trusts_;
  size_t winner_ = 0;
  double total_ = 0;
  double presence_ = 0;
};

}  // namespace akin

#endif  // AKIN_MATCHER_MODEL_CONFIDENCE_H_
