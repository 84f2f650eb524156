#include "index/grouping/graph.h"

#include <algorithm>
#include <iterator>

#include "base/status.h"
#include "index/grouping/comparer.h"
#include "index/search/answer.h"
#include "matcher/model/confidence.h"

namespace akin {
namespace {

Agreement::Level AgreementOf(size_t column, const Comparer& comparer, const Alignment& alignment) {
  if (comparer.a().fields[column].blank() || comparer.b().fields[column].blank()) {
    return Agreement::kBlank;
  }
  const float similarity = alignment.columns[column].similarity;
  if (similarity > 0.96F) return Agreement::kEqual;
  if (similarity > 0.74F) return Agreement::kClose;
  return similarity > 0.4F ? Agreement::kPartial : Agreement::kDifferent;
}

absl::StatusOr<Graph> ComparePairs(const TokenIndex& index, std::span<const FuzzyColumn> columns,
                                   std::span<const Pair> pairs, const Limits& limits,
                                   const Work& work) {
  constexpr size_t kAhead = 4;

  if (pairs.size() > UINT32_MAX / 4) {
    return absl::ResourceExhaustedError("the table is too large to group. Add an exact column.");
  }
  Graph graph{.columns = columns.size(),
              .edges = std::vector<Edge>(pairs.size()),
              .agreements = std::vector<Agreement::Level>(pairs.size() * columns.size())};
  const Signals weights = StageWeights("pair");
  const auto compare = [&](size_t /*worker*/, size_t begin, size_t end) {
    Comparer comparer(index, columns);
    for (size_t i = begin; i < end; ++i) {
      index.PrefetchPlace(pairs[std::min(i + 2 * kAhead, end - 1)].b);
      index.PrefetchTermsAndRows(pairs[std::min(i + 1, end - 1)].b);
      index.PrefetchTermsAndRows(pairs[std::min(i + 1, end - 1)].a);
      index.PrefetchWords(pairs[std::min(i + kAhead, end - 1)].b);
      const Alignment& alignment = comparer.Align(pairs[i].a, pairs[i].b);
      const Signals evidence = comparer.Evidence();
      graph.edges[i] = {.pair = pairs[i],
                        .similarity = static_cast<float>(alignment.similarity),
                        .prior = weights.Dot(evidence),
                        .renamed = evidence["renamed"],
                        .only_filler_shared = evidence["only_filler_shared"],
                        .other_street = evidence["other_street"],
                        .only_numbers_differ = evidence["only_numbers_differ"],
                        .allowed = limits.Allow(alignment)};
      for (size_t column = 0; column < columns.size(); ++column) {
        graph.agreements[i * columns.size() + column] = AgreementOf(column, comparer, alignment);
      }
    }
  };
  AKIN_RETURN_IF_ERROR(ParallelFor(pairs.size(), 2048, work, compare));
  return graph;
}

// Two dirty copies of one record can be too far apart for a search, so they are introduced.
std::vector<Pair> SecondNeighbours(const Graph& graph) {
  constexpr float kLeastPrior = -1;
  constexpr size_t kMostNear = 8;
  std::vector<Pair> pairs;
  std::vector<RecordId> near;
  for (RecordId record = 0; record < graph.incident.size(); ++record) {
    near.clear();
    for (const uint32_t i : graph.incident[record]) {
      if (graph.edges[i].prior >= kLeastPrior) near.push_back(graph.edges[i].Other(record));
    }
    for (size_t i = 0; i < near.size() && near.size() <= kMostNear; ++i) {
      for (size_t j = 0; j < i; ++j) pairs.push_back(Pair::Of(near[i], near[j]));
    }
  }
  SortDistinct(pairs);
  auto edge = graph.edges.begin();
  std::erase_if(pairs, [&](Pair pair) {
    while (edge != graph.edges.end() && edge->pair < pair) ++edge;
    return edge != graph.edges.end() && edge->pair == pair;
  });
  return pairs;
}

Graph Union(const Graph& x, const Graph& y) {
  Graph graph{.columns = x.columns};
  graph.edges.reserve(x.edges.size() + y.edges.size());
  graph.agreements.reserve(x.agreements.size() + y.agreements.size());
  for (size_t i = 0, j = 0; i < x.edges.size() || j < y.edges.size();) {
    const bool from_x =
        j == y.edges.size() || (i < x.edges.size() && x.edges[i].pair < y.edges[j].pair);
    const Graph& source = from_x ? x : y;
    const size_t edge = from_x ? i++ : j++;
    graph.edges.push_back(source.edges[edge]);
    std::ranges::copy(source.AgreementsOf(edge), std::back_inserter(graph.agreements));
  }
  return graph;
}

}  // namespace

bool Limits::AllowNumbers(const Alignment& alignment) const {
  for (size_t i = 0; i < numbers_must_agree.size(); ++i) {
    if (numbers_must_agree[i] && alignment.columns[i].numbers_conflict) return false;
  }
  return !alignment.forbidden;
}

bool Limits::Allow(const Alignment& alignment) const {
  for (size_t i = 0; i < column_thresholds.size(); ++i) {
    if (RoundScore(alignment.columns[i].similarity) < column_thresholds[i]) return false;
  }
  return RoundScore(alignment.similarity) >= threshold && AllowNumbers(alignment);
}

absl::StatusOr<Graph> Graph::Of(const TokenIndex& index, std::span<const FuzzyColumn> columns,
                                NeighbourSearch search, const Limits& limits, const Work& work) {
  AKIN_ASSIGN_OR_RETURN(const auto neighbours, FindNeighbours(index, columns, search, work));
  AKIN_ASSIGN_OR_RETURN(Graph first, ComparePairs(index, columns, neighbours, limits, work));
  first.Connect(index.record_count());
  AKIN_ASSIGN_OR_RETURN(const Graph second,
                        ComparePairs(index, columns, SecondNeighbours(first), limits, work));
  Graph graph = Union(first, second);
  graph.Connect(index.record_count());
  return graph;
}

void Graph::Connect(size_t records) {
  incident = Lists<uint32_t>::Collect(records, [&](auto add) {
    for (uint32_t i = 0; i < edges.size(); ++i) {
      add(edges[i].pair.a, i);
      add(edges[i].pair.b, i);
    }
  });
}

}  // namespace akin
