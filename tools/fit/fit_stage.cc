#include "tools/fit/fit_stage.h"

#include <xgboost/c_api.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <string>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "fmt/format.h"

namespace akin {
namespace {

// Only a fault in this program makes XGBoost fail.
void Check(int status) {
  if (status == 0) return;
  fmt::print(stderr, "akin_fit: {}\n", XGBGetLastError());
  std::abort();
}

// One line of XGBoost's dump of a tree.
struct DumpedNode {
  int signal = -1;
  float value = 0;
  int below = 0;
  int above = 0;
};

// A leaf that is above the last level is copied down to it.
void Fill(const std::map<int, DumpedNode>& dumped, int id, size_t node,
          std::span<const size_t> signals, Tree& tree) {
  // The threshold is printed with four digits, and must not be rounded up past a value that equals
  // it.
  constexpr float kRounding = 6e-4F;
  const DumpedNode& from = dumped.at(id);
  if (node >= Tree::kSplits) {
    tree.leaves[node - Tree::kSplits] = from.value;
    return;
  }
  const bool is_leaf = from.signal < 0;
  if (!is_leaf) {
    tree.signals[node] = signals[from.signal];
    tree.thresholds[node] = from.value - kRounding * std::abs(from.value);
  }
  Fill(dumped, is_leaf ? id : from.below, 2 * node + 1, signals, tree);
  Fill(dumped, is_leaf ? id : from.above, 2 * node + 2, signals, tree);
}

Tree ParseDump(const char* dump, std::span<const size_t> signals) {
  std::map<int, DumpedNode> nodes;
  for (const absl::string_view piece : absl::StrSplit(dump, '\n')) {
    const std::string line(piece);
    int id = 0;
    DumpedNode node;
    if (std::sscanf(line.c_str(), " %d:[f%d<%f] yes=%d,no=%d", &id, &node.signal, &node.value,
                    &node.below, &node.above) == 5 ||
        std::sscanf(line.c_str(), " %d:leaf=%f", &id, &node.value) == 2) {
      nodes[id] = node;
    }
  }
  Tree tree;
  Fill(nodes, 0, 0, signals, tree);
  return tree;
}

// Gradient boosting, on the same loss as the weights have.
std::vector<Tree> Boost(std::span<const Example> examples, std::span<const size_t> signals,
                        const Signals& weights, int count) {
  std::vector<float> values;
  std::vector<float> margins;
  for (const Example& example : examples) {
    for (const Example::Option& option : example.options) {
      for (const size_t signal : signals) values.push_back(option.signals.values[signal]);
      margins.push_back(weights.Dot(option.signals));
    }
  }
  DMatrixHandle matrix = nullptr;
  Check(XGDMatrixCreateFromMat(values.data(), margins.size(), signals.size(), NAN, &matrix));
  const std::unique_ptr<void, int (*)(void*)> matrix_owner(matrix, XGDMatrixFree);
  Check(XGDMatrixSetFloatInfo(matrix, "base_margin", margins.data(), margins.size()));
  BoosterHandle booster = nullptr;
  Check(XGBoosterCreate(&matrix, 1, &booster));
  const std::unique_ptr<void, int (*)(void*)> booster_owner(booster, XGBoosterFree);

  std::vector<int> effects;
  for (const size_t signal : signals) effects.push_back(static_cast<int>(kSignals[signal].effect));
  const std::map<std::string, std::string> settings = {
      {"tree_method", "hist"},
      {"max_depth", std::to_string(Tree::kDepth)},
      {"max_bin", "64"},
      {"eta", "0.2"},
      {"min_child_weight", "3"},
      {"lambda", "10"},
      {"colsample_bynode", "0.5"},
      {"nthread", "1"},
      {"monotone_constraints", fmt::format("({})", absl::StrJoin(effects, ","))}};
  for (const auto& [name, value] : settings)
    Check(XGBoosterSetParam(booster, name.c_str(), value.c_str()));

  std::vector<float> gradients(margins.size());
  std::vector<float> curvatures(margins.size());
  LossSlopes slopes;
  for (int round = 0; round < count; ++round) {
    bst_ulong size = 0;
    const float* scores = nullptr;
    Check(XGBoosterPredict(booster, matrix, /*option_mask=*/1, 0, /*training=*/1, &size, &scores));
    size_t at = 0;
    for (const Example& example : examples) {
      slopes.Compute(example, {scores + at, example.options.size()});
      for (size_t i = 0; i < example.options.size(); ++i, ++at) {
        gradients[at] = slopes.gradients[i];
        curvatures[at] = static_cast<float>(example.weight) * slopes.probabilities[i] *
                         (1 - slopes.probabilities[i]);
      }
    }
    Check(XGBoosterBoostOneIter(booster, matrix, gradients.data(), curvatures.data(),
                                gradients.size()));
  }
  bst_ulong size = 0;
  const char** dumps = nullptr;
  Check(XGBoosterDumpModel(booster, "", 0, &size, &dumps));
  std::vector<Tree> trees;
  for (const char* dump : std::span(dumps, size)) trees.push_back(ParseDump(dump, signals));
  return trees;
}

}  // namespace

Stage FitStage(std::span<const Example> examples, const StageOptions& options) {
  Signals totals;
  for (const Example& example : examples) {
    for (const Example::Option& option : example.options) {
      for (size_t i = 0; i < kSignals.size(); ++i)
        totals.values[i] += std::abs(option.signals.values[i]);
    }
  }
  RegressionOptions regression{.stiffness = options.stiffness, .keeps_effects = true};
  for (size_t i = 0; i < kSignals.size(); ++i) {
    if (totals.values[i] > 0) regression.signals.push_back(i);
  }
  Stage stage{.weights = FitWeights(examples, regression)};
  if (options.trees > 0)
    stage.trees = Boost(examples, regression.signals, stage.weights, options.trees);
  return stage;
}

}  // namespace akin
