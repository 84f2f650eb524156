// The fitted model: for each stage of a decision, a weight for each signal and some small trees.

#ifndef AKIN_MATCHER_MODEL_MODEL_H_
#define AKIN_MATCHER_MODEL_MODEL_H_

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "matcher/model/signals.h"

namespace akin {

inline double Logistic(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

// A complete binary tree. The children of node `i` are 2i + 1, for values below its threshold, and
// 2i + 2.
struct Tree {
  static constexpr size_t kDepth = 4;
  static constexpr size_t kLeaves = size_t{1} << kDepth;
  static constexpr size_t kSplits = kLeaves - 1;

  size_t Child(size_t node, const Signals& values) const {
    return 2 * node + 2 - static_cast<size_t>(values.values[signals[node]] < thresholds[node]);
  }

  std::array<uint8_t, kSplits> signals{};
  std::array<float, kSplits> thresholds{};
  std::array<float, kLeaves> leaves{};
};

struct Stage {
  // In log-odds.
  float Score(const Signals& signals) const;

  // What each signal adds to Score(). A split is credited with the change in the mean of the leaves
  // that can still be reached.
  Signals Attribute(const Signals& signals) const;

  Signals weights;
  std::vector<Tree> trees;
};

struct Model {
  // That of fitted.txt, which `./dev fit` writes.
  static const Model& Fitted();

  // A line that names a signal which is no longer there is passed over.
  static Model Parse(std::string_view text);
  std::string ToText() const;

  // A lookup's candidates against each other.
  Stage rank;
  // Whether the winner is the row meant.
  Stage match;
  // A pair of rows in grouping, by itself.
  Stage pair;
  // The same pair, given what the rest of the table shows.
  Stage link;
};

}  // namespace akin

#endif  // AKIN_MATCHER_MODEL_MODEL_H_
