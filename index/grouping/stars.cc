#include "index/grouping/stars.h"

#include <algorithm>
#include <functional>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "base/status.h"
#include "index/grouping/number_guard.h"
#include "index/grouping/partition.h"
#include "index/neighbours/comparer.h"

namespace akin {
namespace {

// Says whether two records pass the limits, whose threshold may change. It aligns a pair only if
// the graph lacks it, and then only once.
class PairScores {
 public:
  PairScores(const TokenIndex& index, std::span<const FuzzyColumn> columns, const Graph& graph,
             const Limits& limits)
      : graph_(graph), limits_(limits), comparer_(index, columns) {}

  bool Allow(const Edge& edge) const { return Allow(ScoresOf(edge)); }
  bool Allow(RecordId x, RecordId y) { return Allow(ScoresOf(x, y)); }
  bool NumbersAgree(RecordId x, RecordId y) { return ScoresOf(x, y).numbers_agree; }

 private:
  struct Scores {
    float similarity = 0;
    bool passes_columns = false;
    bool numbers_agree = false;
  };

  bool Allow(Scores scores) const {
    return scores.passes_columns && scores.numbers_agree &&
           RoundScore(scores.similarity) >= limits_.threshold;
  }

  static Scores ScoresOf(const Edge& edge) {
    return {edge.similarity, edge.passes_columns, edge.numbers_agree};
  }

  Scores ScoresOf(RecordId x, RecordId y) {
    const auto other = [&](uint32_t edge) { return graph_.edges[edge].Other(x); };
    const std::span<const uint32_t> edges = graph_.incident[x];
    const auto edge = std::ranges::lower_bound(edges, y, {}, other);
    if (edge != edges.end() && other(*edge) == y) return ScoresOf(graph_.edges[*edge]);
    const auto [entry, is_new] = aligned_.try_emplace({std::min(x, y), std::max(x, y)});
    if (is_new) {
      const Alignment& alignment = comparer_.Align(x, y);
      entry->second = {static_cast<float>(alignment.similarity), limits_.PassesColumns(alignment),
                       limits_.NumbersAgree(alignment)};
    }
    return entry->second;
  }

  const Graph& graph_;
  const Limits& limits_;
  Comparer comparer_;
  absl::flat_hash_map<std::pair<RecordId, RecordId>, Scores> aligned_;
};

// An edge that passes the limits.
struct StarLink {
  Pair pair;
  float similarity = 0;
};

// The most similar first.
std::vector<StarLink> AllowedLinks(const Graph& graph, const PairScores& scores) {
  std::vector<StarLink> links;
  for (const Edge& edge : graph.edges) {
    if (scores.Allow(edge)) links.push_back({edge.pair, edge.similarity});
  }
  std::ranges::stable_sort(links, std::greater(), &StarLink::similarity);
  return links;
}

class Stars {
 public:
  Stars(const TokenIndex& index, std::span<const FuzzyColumn> columns, const Limits& limits,
        const CanonicalOrder& order, PairScores& scores)
      : order_(order),
        scores_(scores),
        guard_(index, columns, limits),
        groups_(index.record_count()) {}

  absl::Status Connect(std::span<const StarLink> links, const Work& work) {
    const auto connect = [&](size_t /*worker*/, size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) Connect(links[i].pair);
    };
    return ParallelFor(links.size(), 1024, {1, work.cancelled}, connect);
  }

  // Gives each group the best of its records that can head it.
  void ChooseHeads(Labels& labels) {
    constexpr size_t kMostTried = 4;
    std::vector<RecordId> members;
    for (RecordId head = 0; head < labels.size(); ++head) {
      if (groups_.HeadOf(head) != head) continue;
      members.clear();
      groups_.All(head, [&](RecordId member) { return members.push_back(member), true; });
      std::ranges::sort(members, [&](auto a, auto b) { return order_.Prefers(a, b); });
      for (const RecordId rival : std::span(members).first(std::min(kMostTried, members.size()))) {
        if (rival == head) break;
        if (!CanHead(rival, head)) continue;
        for (const RecordId member : members) labels[member] = rival;
        break;
      }
    }
  }

  Labels Heads() { return groups_.Heads(); }

 private:
  static constexpr uint32_t kMostMoved = 16;

  void Connect(Pair pair) {
    RecordId better = groups_.HeadOf(pair.a);
    RecordId worse = groups_.HeadOf(pair.b);
    if (better == worse) return;
    if (order_.Prefers(worse, better)) std::swap(better, worse);
    // Moving a large group to a new head costs its size. Typicality alone is not worth that.
    const bool either = order_.Ties(better, worse);
    if (either && groups_.SizeOf(worse) > kMostMoved + groups_.SizeOf(better)) {
      std::swap(better, worse);
    }
    // Groups only grow, so what has failed would fail again.
    if (refused_.contains(std::pair(better, worse))) return;
    const auto agree = [&](RecordId x, RecordId y) { return scores_.NumbersAgree(x, y); };
    if (!guard_.Allows(better, worse, agree) ||
        !(TryToJoin(better, worse) || (either && TryToJoin(worse, better)))) {
      refused_.emplace(better, worse);
    }
  }

  bool CanHead(RecordId record, RecordId group) {
    return groups_.All(
        group, [&](RecordId member) { return member == record || scores_.Allow(record, member); });
  }

  bool TryToJoin(RecordId head, RecordId other) {
    if (!CanHead(head, other)) return false;
    guard_.Join(head, other);
    groups_.Join(head, other);
    return true;
  }

  const CanonicalOrder& order_;
  PairScores& scores_;
  NumberGuard guard_;
  Partition groups_;
  absl::flat_hash_set<std::pair<RecordId, RecordId>> refused_;
};

// In a ledger, learning gives the columns other weights than a threshold goes by.
absl::Status MeasureAgain(const TokenIndex& index, std::span<const FuzzyColumn> columns,
                          const Work& work, Graph& graph) {
  if (std::ranges::equal(columns, graph.columns, {}, &FuzzyColumn::weight, &FuzzyColumn::weight)) {
    return absl::OkStatus();
  }
  return ParallelFor(graph.edges.size(), 2048, work, [&](size_t, size_t begin, size_t end) {
    Comparer comparer(index, columns);
    for (Edge& edge : std::span(graph.edges).subspan(begin, end - begin)) {
      edge.similarity = static_cast<float>(comparer.Align(edge.pair.a, edge.pair.b).similarity);
    }
  });
}

}  // namespace

absl::StatusOr<Labels> GroupIntoStars(const TokenIndex& index, std::span<const FuzzyColumn> columns,
                                      const Graph& graph, const Limits& limits,
                                      CanonicalOrder& order, const Work& work) {
  PairScores scores(index, columns, graph, limits);
  order.MeasureTypicality(graph, nullptr);
  Stars stars(index, columns, limits, order, scores);
  AKIN_RETURN_IF_ERROR(stars.Connect(AllowedLinks(graph, scores), work));
  Labels labels = stars.Heads();
  order.MeasureTypicality(graph, &labels);
  stars.ChooseHeads(labels);
  return labels;
}

absl::StatusOr<std::vector<uint32_t>> CountStars(const TokenIndex& index,
                                                 std::span<const FuzzyColumn> columns, Graph graph,
                                                 Limits limits, CanonicalOrder& order,
                                                 std::span<const double> thresholds,
                                                 const Work& work) {
  AKIN_RETURN_IF_ERROR(MeasureAgain(index, columns, work, graph));
  limits.numbers_must_agree = true;
  PairScores scores(index, columns, graph, limits);
  size_t wordless_rows = index.row_count();
  for (RecordId record = 0; record < index.record_count(); ++record) {
    wordless_rows -= index.RowsOf(record).size();
  }
  std::vector<uint32_t> counts;
  for (const double threshold : thresholds) {
    limits.threshold = threshold;
    for (Edge& edge : graph.edges) edge.allowed = scores.Allow(edge);
    order.MeasureTypicality(graph, nullptr);
    Stars stars(index, columns, limits, order, scores);
    AKIN_RETURN_IF_ERROR(stars.Connect(AllowedLinks(graph, scores), work));
    const Labels heads = stars.Heads();
    counts.push_back(wordless_rows);
    for (RecordId record = 0; record < heads.size(); ++record)
      counts.back() += heads[record] == record;
  }
  return counts;
}

}  // namespace akin
