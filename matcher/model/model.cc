#include "matcher/model/model.h"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <ranges>
#include <span>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "fmt/format.h"

namespace akin {
namespace {

using std::string_view_literals::operator""sv;

constexpr auto kStages =
    std::to_array<std::pair<std::string_view, Stage Model::*>>({{"rank", &Model::rank},
                                                                {"match", &Model::match},
                                                                {"pair", &Model::pair},
                                                                {"link", &Model::link}});

std::string_view TakeUntil(char separator, std::string_view& text) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return taken;
}

float TakeNumber(std::string_view& line) {
  const std::string_view word = TakeUntil(' ', line);
  float number = 0;
  std::from_chars(word.data(), word.data() + word.size(), number);
  return number;
}

float MeanBelow(const Tree& tree, size_t node) {
  if (node >= Tree::kSplits) return tree.leaves[node - Tree::kSplits];
  return (MeanBelow(tree, 2 * node + 1) + MeanBelow(tree, 2 * node + 2)) / 2;
}

}  // namespace

float Stage::Score(const Signals& signals) const {
  // Each step down a tree waits for the last, so several trees are descended together.
  constexpr size_t kTogether = 10;
  float score = weights.Dot(signals);
  const auto descend = [&]<size_t kCount>(std::span<const Tree, kCount> some) {
    std::array<size_t, kCount> nodes{};
    for (size_t depth = 0; depth < Tree::kDepth; ++depth) {
      for (size_t i = 0; i < kCount; ++i) nodes[i] = some[i].Child(nodes[i], signals);
    }
    for (size_t i = 0; i < kCount; ++i) score += some[i].leaves[nodes[i] - Tree::kSplits];
  };
  std::span<const Tree> rest = trees;
  for (; rest.size() >= kTogether; rest = rest.subspan(kTogether)) descend(rest.first<kTogether>());
  for (; !rest.empty(); rest = rest.subspan(1)) descend(rest.first<1>());
  return score;
}

Signals Stage::Attribute(const Signals& signals) const {
  Signals added;
  std::ranges::transform(weights.values, signals.values, added.values.begin(), std::multiplies());
  for (const Tree& tree : trees) {
    added["base"] += MeanBelow(tree, 0);
    for (size_t node = 0; node < Tree::kSplits; node = tree.Child(node, signals)) {
      added.values[tree.signals[node]] +=
          MeanBelow(tree, tree.Child(node, signals)) - MeanBelow(tree, node);
    }
  }
  return added;
}

const Model& Model::Fitted() {
  static const Model model = Parse(
#include "fitted.txt.inc"
  );
  return model;
}

Model Model::Parse(std::string_view text) {
  absl::flat_hash_map<std::string_view, uint8_t> signals;
  for (const SignalInfo& signal : kSignals) signals.emplace(signal.name, signals.size());
  Model model;
  while (!text.empty()) {
    std::string_view line = TakeUntil('\n', text);
    const auto* named = std::ranges::find(kStages, TakeUntil(' ', line),
                                          [](const auto& stage) { return stage.first; });
    if (named == kStages.end()) continue;
    Stage& stage = model.*named->second;
    const std::string_view name = TakeUntil(' ', line);
    if (name != "tree") {
      if (signals.contains(name)) stage.weights.values[signals[name]] = TakeNumber(line);
      continue;
    }
    Tree tree;
    size_t node = 0;
    for (; node < Tree::kSplits; ++node) {
      const auto signal = signals.find(TakeUntil('<', line));
      if (signal == signals.end()) break;
      tree.signals[node] = signal->second;
      tree.thresholds[node] = TakeNumber(line);
    }
    for (float& leaf : tree.leaves) leaf = TakeNumber(line);
    if (node == Tree::kSplits) stage.trees.push_back(tree);
  }
  return model;
}

std::string Model::ToText() const {
  std::string text =
      "# Written by `./dev fit`. signals.h says what each signal is, and model.h how a tree is "
      "laid out.\n"
      "# A line is a stage, and then a signal and its weight, or a tree's splits and its leaves.\n";
  for (const auto& [name, stage] : kStages) {
    text += '\n';
    for (size_t i = 0; i < kSignals.size(); ++i) {
      const float weight = (this->*stage).weights.values[i];
      if (weight != 0) text += fmt::format("{} {} {:.3f}\n", name, kSignals[i].name, weight);
    }
  }
  for (const auto& [name, stage] : kStages) {
    for (const Tree& tree : (this->*stage).trees) {
      text += fmt::format("\n{} tree", name);
      for (size_t node = 0; node < Tree::kSplits; ++node) {
        text += fmt::format(" {}<{:.4g}", kSignals[tree.signals[node]].name, tree.thresholds[node]);
      }
      for (const float leaf : tree.leaves) text += fmt::format(" {:.3f}", leaf);
    }
  }
  return text + '\n';
}

}  // namespace akin
