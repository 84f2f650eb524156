// Fits the weights of a stage of the model.

#ifndef AKIN_INDEX_TUNE_REGRESSION_H_
#define AKIN_INDEX_TUNE_REGRESSION_H_

#include <cstddef>
#include <span>
#include <vector>

#include "matcher/model/signals.h"

namespace akin {

// One choice among options, whose probabilities are the softmax of their scores. A single option
// stands against "no", which scores 0, so that is logistic regression.
struct Example {
  struct Option {
    Signals signals;
    bool right = false;
    // The part of its score that is not being fitted.
    float offset = 0;
  };

  // With several, at least one is right.
  std::vector<Option> options;
  double weight = 1;
};

// How an example's loss changes with the score of each option.
struct LossSlopes {
  // `scores` has one for each option, and includes its offset.
  void Compute(const Example& example, std::span<const float> scores);

  double loss = 0;
  std::vector<float> probabilities;
  std::vector<float> gradients;
};

struct RegressionOptions {
  // The signals to fit. The others get 0.
  std::vector<size_t> signals;
  // The cost of a weight is this times half its square.
  double stiffness = 1;
  // Whether a weight must have the sign of its signal's Effect.
  bool keeps_effects = false;
};

// The weights that make the right options likeliest.
Signals FitWeights(std::span<const Example> examples, const RegressionOptions& options);

}  // namespace akin

#endif  // AKIN_INDEX_TUNE_REGRESSION_H_
