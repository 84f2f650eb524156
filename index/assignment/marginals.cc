#include "index/assignment/marginals.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>

#include "base/status.h"
#include "index/tokens/flat.h"

namespace akin {
namespace {

// Of the inputs that want a row, so many of the keenest are looked into.
constexpr size_t kMostRivals = 8;
// The tree of paths from one input has at most so many leaves, and so many inputs on a path.
constexpr size_t kMostPaths = 64;
constexpr size_t kLongestPath = 8;

// Who wants each row.
struct Rivalry {
  Rivalry(const BipartiteGraph& graph, const Priors& priors)
      : prior_odds(graph.edge_count()), odds_of_the_rest(graph.row_count()) {
    for (uint32_t input = 0; input < graph.input_count(); ++input) {
      double total = 0;
      for (const uint32_t edge : graph.EdgesOf(input)) total += priors.edges[edge];
      for (const uint32_t edge : graph.EdgesOf(input)) {
        prior_odds[edge] = priors.edges[edge] / (total - priors.edges[edge] + priors.none[input]);
      }
    }
    std::vector<uint32_t> keenest_first(graph.edge_count());
    std::iota(keenest_first.begin(), keenest_first.end(), 0);
    std::ranges::stable_sort(keenest_first, std::greater(),
                             [&](uint32_t edge) { return prior_odds[edge]; });
    edges = Lists<uint32_t>::Collect(graph.row_count(), [&](auto add) {
      for (const uint32_t edge : keenest_first) add(graph.RowOf(edge), edge);
    });
    for (size_t row = 0; row < graph.row_count(); ++row) {
      for (const uint32_t edge : edges[row].subspan(KeenestFor(row).size())) {
        odds_of_the_rest[row] += prior_odds[edge];
      }
    }
  }

  std::span<const uint32_t> KeenestFor(size_t row) const {
    return edges[row].first(std::min(edges[row].size(), kMostRivals));
  }

  // For each edge.
  std::vector<double> prior_odds;
  // For each row.
  Lists<uint32_t> edges;
  std::vector<double> odds_of_the_rest;
};

// Godsil's recursion over the paths from an input that never visit a vertex twice. Belief
// propagation would be simpler, but around a cycle it counts the same evidence again and again, and
// makes a near tie between two inputs and two rows look sure.
class PathTree {
 public:
  PathTree(const BipartiteGraph& graph, const Priors& priors, const Rivalry& rivalry)
      : graph_(graph), priors_(priors), rivalry_(rivalry) {}

  // Fills in those of the input's edges.
  void FindMarginals(uint32_t input, std::span<double> marginals) {
    const auto edges = graph_.EdgesOf(input);
    inputs_.assign(1, input);
    double total = 0;
    for (const uint32_t edge : edges) {
      marginals[edge] = ChanceOfFree(graph_.RowOf(edge), kMostPaths / edges.size());
      total += AsAlternative(edge, marginals[edge]);
    }
    for (const uint32_t edge : edges) {
      const double taken = priors_.edges[edge] * marginals[edge];
      const double otherwise = total - AsAlternative(edge, marginals[edge]) + priors_.none[input];
      marginals[edge] = taken / (taken + otherwise);
    }
  }

 private:
  // What an edge counts for against the other edges of its input.
  double AsAlternative(uint32_t edge, double chance_of_free) const {
    return priors_.edges[edge] * (priors_.leak + (1 - priors_.leak) * chance_of_free);
  }

  // That none of the inputs off the path means the row, which is off it too. The recursion shares
  // `paths` among its branches.
  double ChanceOfFree(uint32_t row, size_t paths) {
    const std::span<const uint32_t> rivals = rivalry_.KeenestFor(row);
    const auto is_open = [&](uint32_t edge) {
      return std::ranges::count(inputs_, graph_.InputOf(edge)) == 0;
    };
    const size_t branches = std::ranges::count_if(rivals, is_open);
    rows_.push_back(row);
    double odds = rivalry_.odds_of_the_rest[row];
    for (const uint32_t edge : rivals) {
      if (is_open(edge)) odds += OddsOfTaking(edge, paths / branches);
    }
    rows_.pop_back();
    return 1 / (1 + odds);
  }

  // Against all else that the edge's input may mean.
  double OddsOfTaking(uint32_t edge, size_t paths) {
    if (paths == 0 || inputs_.size() == kLongestPath) return rivalry_.prior_odds[edge];
    const uint32_t input = graph_.InputOf(edge);
    const auto is_open = [&](uint32_t other) {
      return std::ranges::count(rows_, graph_.RowOf(other)) == 0;
    };
    const size_t branches = std::ranges::count_if(graph_.EdgesOf(input), is_open);
    if (paths < branches) return rivalry_.prior_odds[edge];
    inputs_.push_back(input);
    double otherwise = priors_.none[input];
    for (const uint32_t other : graph_.EdgesOf(input)) {
      if (other == edge) continue;
      otherwise += AsAlternative(
          other, is_open(other) ? ChanceOfFree(graph_.RowOf(other), paths / branches) : 0);
    }
    inputs_.pop_back();
    return priors_.edges[edge] / otherwise;
  }

  const BipartiteGraph& graph_;
  const Priors& priors_;
  const Rivalry& rivalry_;
  // On the path.
  std::vector<uint32_t> inputs_;
  std::vector<uint32_t> rows_;
};

}  // namespace

absl::StatusOr<std::vector<double>> Marginals(const BipartiteGraph& graph, const Priors& priors,
                                              const Work& work) {
  const Rivalry rivalry(graph, priors);
  std::vector<double> marginals(graph.edge_count());
  const auto find = [&](size_t /*worker*/, size_t begin, size_t end) {
    PathTree tree(graph, priors, rivalry);
    for (size_t input = begin; input < end; ++input) tree.FindMarginals(input, marginals);
  };
  AKIN_RETURN_IF_ERROR(ParallelFor(graph.input_count(), 4096, work, find));
  return marginals;
}

}  // namespace akin
