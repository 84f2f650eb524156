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
#include "matcher/model/model.h"
#include "matcher/model/signals.h"

namespace akin {

// What tuning adds to the weights of a model, by "stage.signal".
using WeightOffsets = std::map<std::string, double>;

inline std::string WeightName(std::string_view stage, size_t signal) {
  return std::string(stage).append(".").append(kSignals[signal].name);
}

// The most confidence that there is in a row which its kinds call another thing. A person may look.
inline constexpr double kMostInConflict = 0.7;

// `rank` gives each candidate a score, and the softmax of the scores is its share. `match` gives
// the log-odds that the winner is the row meant. That is its confidence, but never above its share,
// and the others follow in proportion to theirs.
struct ConfidenceModel {
  explicit ConfidenceModel(const WeightOffsets& offsets = {}, const Model& model = Model::Fitted());

  Stage rank;
  Stage match;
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

  // Less those that only a winner has, which therefore say nothing about who should win.
  static Signals WithoutField(Signals signals);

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
