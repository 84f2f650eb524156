// Fits one stage of the model: its weights, and then trees for what those miss.

#ifndef AKIN_TOOLS_FIT_FIT_STAGE_H_
#define AKIN_TOOLS_FIT_FIT_STAGE_H_

#include <span>
#include <vector>

#include "index/tune/regression.h"
#include "matcher/model/model.h"

namespace akin {

struct StageOptions {
  // See RegressionOptions.
  double stiffness = 1;
  int trees = 0;
};

// It uses the signals that are ever other than 0, each only in the direction of its Effect.
Stage FitStage(std::span<const Example> examples, const StageOptions& options);

}  // namespace akin

#endif  // AKIN_TOOLS_FIT_FIT_STAGE_H_
