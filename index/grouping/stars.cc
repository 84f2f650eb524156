#include "index/grouping/stars.h"

#include <algorithm>
#include <functional>

#include "absl/container/flat_hash_set.h"
#include "base/status.h"
#include "index/grouping/comparer.h"
#include "index/grouping/number_guard.h"
#include "index/grouping/partition.h"

namespace akin {
namespace {

class Stars {
 public:
  Stars(const TokenIndex& index, std::span<const FuzzyColumn> columns, const Limits& limits,
        const CanonicalOrder& order)
      : limits_(limits),
        order_(order),
        comparer_(index, columns),
        guard_(index, columns, limits),
        groups_(index.record_count()) {}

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
    if (!guard_.Allows(better, worse) ||
        !(TryToJoin(better, worse) || (either && TryToJoin(worse, better)))) {
      refused_.emplace(better, worse);
    }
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

  bool CanHead(RecordId record, RecordId group) {
    return groups_.All(group, [&](RecordId member) {
      return member == record || limits_.Allow(comparer_.Align(record, member));
    });
  }

  bool TryToJoin(RecordId head, RecordId other) {
    if (!CanHead(head, other)) return false;
    guard_.Join(head, other);
    groups_.Join(head, other);
    return true;
  }

  const Limits& limits_;
  const CanonicalOrder& order_;
  Comparer comparer_;
  NumberGuard guard_;
  Partition groups_;
  absl::flat_hash_set<std::pair<RecordId, RecordId>> refused_;
};

}  // namespace

absl::StatusOr<Labels> GroupIntoStars(const TokenIndex& index, std::span<const FuzzyColumn> columns,
                                      const Graph& graph, const Limits& limits,
                                      CanonicalOrder& order, const Work& work) {
  std::vector<Edge> edges;
  std::ranges::copy_if(graph.edges, std::back_inserter(edges),
                       [](const Edge& edge) { return edge.allowed; });
  std::ranges::stable_sort(edges, std::greater(), &Edge::similarity);

  order.MeasureTypicality(graph, nullptr);
  Stars stars(index, columns, limits, order);
  AKIN_RETURN_IF_ERROR(ParallelFor(edges.size(), 1024, {1, work.cancelled},
                                   [&](size_t /*worker*/, size_t begin, size_t end) {
                                     for (size_t i = begin; i < end; ++i)
                                       stars.Connect(edges[i].pair);
                                   }));
  Labels labels = stars.Heads();
  order.MeasureTypicality(graph, &labels);
  stars.ChooseHeads(labels);
  return labels;
}

}  // namespace akin
