// Fits the weights of a stage of the confidence model.

#ifndef AKIN_INDEX_TUNE_REGRESSION_H_
#define AKIN_INDEX_TUNE_REGRESSION_H_

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "matcher/model/confidence.h"
#include "matcher/model/signals.h"

namespace akin {

// One decision among options, whose probabilities are the softmax of their scores.
struct Decision {
  struct Option {
    Signals signals;
    bool right = false;
  };

  // Logistic regression: the other option scores 0.
  static Decision YesOrNo(const Signals& signals, bool yes, double weight = 1) {
    return {{{.signals = signals, .right = yes}, {.right = !yes}}, weight};
  }

  // At least one is right.
  std::vector<Option> options;
  double weight = 1;
};

// The weights of `stage` that make the right options likeliest, less `stiffness` times half the
// squared distance from `prior`. It has the weights that FittedWeights() has, and no others.
NamedWeights FitStage(std::string_view stage, std::span<const Decision> decisions,
                      const Signals& prior, double stiffness);

}  // namespace akin

#endif  // AKIN_INDEX_TUNE_REGRESSION_H_
