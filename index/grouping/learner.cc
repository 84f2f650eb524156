#include "index/grouping/learner.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/status.h"
#include "matcher/model/confidence.h"

namespace akin {
namespace {

constexpr float kLikelyEnough = 0.05F;

float Likelihood(const Edge& edge) {
  return edge.probability > kLikelyEnough ? edge.probability : 0;
}

}  // namespace

EmParameters::EmParameters(const Graph& graph) : graph_(graph), records_(graph.incident.size()) {
  for (const Edge& edge : graph.edges) {
    for (const RecordId id : {edge.pair.a, edge.pair.b}) {
      records_[id].best_prior = std::max(records_[id].best_prior, edge.prior);
      records_[id].duplicates += Likelihood(edge);
    }
  }

  // One huge group must not make a table seem full of duplicates.
  constexpr float kMostCounted = 6;
  double grouped = 0;
  for (const Record& record : records_) grouped += std::min(record.duplicates, kMostCounted) / 2;
  duplicate_rate_ =
      static_cast<float>(std::log((grouped + 3) / static_cast<double>(records_.size() + 10)));

  likely_ = Lists<uint32_t>::Collect(records_.size(), [&](auto add) {
    for (uint32_t i = 0; i < graph.edges.size(); ++i) {
      if (Likelihood(graph.edges[i]) == 0) continue;
      add(graph.edges[i].pair.a, i);
      add(graph.edges[i].pair.b, i);
    }
  });
  LearnColumns();
}

void EmParameters::LearnColumns() {
  using Counts = std::array<double, Agreement::kLevels>;
  std::vector<Counts> of_duplicates(graph_.columns, {0, 0.5, 0.5, 1, 3});
  std::vector<Counts> of_others(graph_.columns);
  for (size_t i = 0; i < graph_.edges.size(); ++i) {
    const double probability = graph_.edges[i].probability;
    const Pair pair = graph_.edges[i].pair;
    // The pairs of a large group are many, and must not outvote the other groups.
    const double vote =
        1 / std::max({1.0F, records_[pair.a].duplicates, records_[pair.b].duplicates});
    for (size_t column = 0; const Agreement::Level level : graph_.AgreementsOf(i)) {
      of_duplicates[column][level] += vote * probability;
      of_others[column++][level] += 1 - probability;
    }
  }
  // A search for duplicates brings few other pairs, and odd ones. So those count only beside as
  // many pairs of the usual kind as there are duplicates.
  constexpr Counts kUsual = {0, 0.55, 0.2, 0.07, 0.18};
  // A blank is no evidence either way, so its level is left out.
  const auto total = [](const Counts& counts) {
    return std::accumulate(counts.begin() + 1, counts.end(), 0.0);
  };
  columns_.resize(graph_.columns);
  for (size_t column = 0; column < columns_.size(); ++column) {
    const double usual = total(of_duplicates[column]);
    double at_most = 0;
    for (size_t level = Agreement::kDifferent; level < Agreement::kLevels; ++level) {
      const double m = of_duplicates[column][level] / total(of_duplicates[column]);
      const double u =
          (of_others[column][level] + usual * kUsual[level]) / (total(of_others[column]) + usual);
      at_most += m;
      columns_[column].worth[level] = static_cast<float>(std::log(m / u));
      columns_[column].surprise[level] = static_cast<float>(std::log(at_most));
    }
  }
}

// The expected number of records that are duplicates of both.
float EmParameters::CommonNeighbours(Pair pair) const {
  if (likely_[pair.a].size() > likely_[pair.b].size()) std::swap(pair.a, pair.b);
  std::span<const uint32_t> theirs = likely_[pair.b];
  const auto other_of_b = [&](uint32_t i) { return graph_.edges[i].Other(pair.b); };
  float common = 0;
  for (const uint32_t i : likely_[pair.a]) {
    const RecordId third = graph_.edges[i].Other(pair.a);
    theirs = {std::ranges::lower_bound(theirs, third, {}, other_of_b), theirs.end()};
    if (theirs.empty()) break;
    if (other_of_b(theirs.front()) == third) {
      common += graph_.edges[i].probability * graph_.edges[theirs.front()].probability;
    }
  }
  return common;
}

void EmParameters::Prefetch(size_t edge) const {
  const RecordId b = graph_.edges[edge].pair.b;
  __builtin_prefetch(&records_[b]);
  __builtin_prefetch(&likely_.starts[b]);
}

Signals EmParameters::SignalsOf(size_t edge) const {
  constexpr float kDecisive = 12;
  const Edge& pair = graph_.edges[edge];
  const Record& a = records_[pair.pair.a];
  const Record& b = records_[pair.pair.b];
  Signals signals;
  signals["base"] = 1;
  signals["prior"] = pair.prior;

  signals["renamed"] = pair.renamed;
  signals["other_street"] = pair.other_street;
  signals["only_filler_shared"] = pair.only_filler_shared;

  signals["only_numbers_differ"] = pair.only_numbers_differ;
  signals["duplicate_rate"] = duplicate_rate_;

  for (size_t column = 0; const Agreement::Level level : graph_.AgreementsOf(edge)) {
    signals["agreement"] += columns_[column].worth[level];
    signals["rarest_conflict"] =
        std::min(signals["rarest_conflict"], columns_[column++].surprise[level]);
  }
  signals["agreement"] = std::clamp(signals["agreement"], -kDecisive, kDecisive);

  const auto [second, best] = std::minmax(a.best_prior, b.best_prior);
  signals["behind_best"] = std::log(1 + best - pair.prior);
  signals["behind_second"] = std::log(1 + second - pair.prior);
  const float fewer = std::max(0.0F, std::min(a.duplicates, b.duplicates) - Likelihood(pair));

  signals["fewer_duplicates"] = std::log(1 + fewer);

  if (fewer > kLikelyEnough / 2)
    signals["common_neighbours"] = CommonNeighbours(pair.pair) / (fewer + 0.5F);
  return signals;
}

absl::Status LearnProbabilities(const Signals& weights, int rounds, const Work& work,
                                Graph& graph) {
  constexpr size_t kAhead = 8;
  for (Edge& edge : graph.edges) edge.probability = static_cast<float>(Logistic(edge.prior));
  std::vector<float> next(graph.edges.size());
  for (int round = 0; round < rounds; ++round) {
    const EmParameters parameters(graph);
    AKIN_RETURN_IF_ERROR(
        ParallelFor(next.size(), 8192, work, [&](size_t, size_t begin, size_t end) {
          for (size_t i = begin; i < end; ++i) {
            parameters.Prefetch(std::min(i + kAhead, end - 1));
            next[i] = static_cast<float>(Logistic(weights.Dot(parameters.SignalsOf(i))));
          }
        }));
    for (size_t i = 0; i < next.size(); ++i) graph.edges[i].probability = next[i];
  }
  return absl::OkStatus();
}

}  // namespace akin
