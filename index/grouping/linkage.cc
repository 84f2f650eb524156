#include "index/grouping/linkage.h"

#include <algorithm>
#include <cmath>
#include <queue>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "base/processor.h"

namespace akin {
namespace {

// Two records join if that is likelier than not. Groups need less, since an average over a group
// takes in its most distant members.
constexpr float kLeastForTwo = 0.5F;

// The compared pairs between two groups.
struct ClusterLink {
  float sum = 0;
  float count = 0;
  // Those that a conflict keeps apart.
  float apart = 0;
};

// Links some of a graph's records at a time, and keeps its memory.
class Linker {
 public:
  Linker(size_t records, JoinGuard& guard)
      : guard_(guard), groups_(records), places_(records, kNoPlace) {}

  void Add(const Edge& edge) {
    const auto [a, b] = edge.pair;
    for (const RecordId record : {a, b}) {
      if (places_[record] != kNoPlace) continue;
      places_[record] = records_.size();
      records_.push_back(record);
    }
    if (links_.size() < records_.size()) links_.resize(records_.size());
    const ClusterLink link{edge.allowed ? edge.probability : 0, 1, edge.is_apart ? 1.0F : 0};
    LinksOf(a)[b] = LinksOf(b)[a] = link;
    Propose(a, b, link);
  }

  // Joins what was added since the last call. No later edge may touch those records.
  void Link() {
    while (!proposals_.empty()) {
      auto [promised, a, b] = proposals_.top();
      proposals_.pop();
      const auto link = LinksOf(a).find(b);
      if (link == LinksOf(a).end()) continue;
      if (Average(a, b, link->second) < promised) {
        Propose(a, b, link->second);
      } else if (guard_.Allows(a, b)) {
        LinksOf(a).size() >= LinksOf(b).size() ? Join(a, b) : Join(b, a);
      }
    }
    for (const RecordId record : records_) LinksOf(record).clear();
    records_.clear();
  }

  Labels Heads() { return groups_.Heads(); }

 private:
  using Links = absl::flat_hash_map<RecordId, ClusterLink>;
  static constexpr uint32_t kNoPlace = UINT32_MAX;

  Links& LinksOf(RecordId head) { return links_[places_[head]]; }

  // A pair that was not compared is probably no duplicate, but in a large group most pairs are not
  // compared simply because each record has only so many neighbours.
  float Average(RecordId a, RecordId b, ClusterLink link) const {
    constexpr float kWeightOfMissing = 0.5F;
    constexpr float kExpectedNeighbours = 6;
    // Two people stay apart even when a row with only an initial is like both. A few such pairs
    // among many are errors in the rows.
    constexpr float kMostApart = 0.15F;
    if (link.apart > kMostApart * link.count) return 0;
    const auto [few, many] = std::minmax({groups_.SizeOf(a), groups_.SizeOf(b)});
    const float expected =
        static_cast<float>(few) * std::min(static_cast<float>(many), kExpectedNeighbours);
    return link.sum / (link.count + kWeightOfMissing * std::max(0.0F, expected - link.count));
  }

  void Propose(RecordId a, RecordId b, ClusterLink link) {
    const float average = Average(a, b, link);
    const bool two = groups_.SizeOf(a) + groups_.SizeOf(b) == 2;
    if (average >= (two ? kLeastForTwo : kLeastAverage))
      proposals_.emplace(average, std::min(a, b), std::max(a, b));
  }

  void Join(RecordId head, RecordId other) {
    guard_.Join(head, other);
    groups_.Join(head, other);
    for (const auto& [third, link] : LinksOf(other)) {
      LinksOf(third).erase(other);
      if (third == head) continue;
      ClusterLink& joint = LinksOf(head)[third];
      joint = {joint.sum + link.sum, joint.count + link.count, joint.apart + link.apart};
      LinksOf(third)[head] = joint;
      Propose(head, third, joint);
    }
    LinksOf(other).clear();
  }

  JoinGuard& guard_;
  Partition groups_;
  // The records in hand, and for each record its place among those.
  std::vector<RecordId> records_;
  std::vector<uint32_t> places_;
  std::vector<Links> links_;
  std::priority_queue<std::tuple<float, RecordId, RecordId>> proposals_;
};

}  // namespace

Partition LikelyComponents(const Graph& graph) {
  Partition components(graph.incident.size());
  for (const Edge& edge : graph.edges) {
    if (edge.probability < kLeastAverage) continue;
    const RecordId a = components.HeadOf(edge.pair.a);
    const RecordId b = components.HeadOf(edge.pair.b);
    if (a != b) components.Join(a, b);
  }
  return components;
}

Labels LinkByAverage(const Graph& graph, JoinGuard& guard) {
  constexpr size_t kAhead = 8;
  const Labels components = LikelyComponents(graph).Heads();
  // One component at a time, since the cache holds that.
  const bool all_at_once = guard.SpansComponents();
  const auto turns = Lists<uint32_t>::Collect(components.size(), [&](auto add) {
    for (uint32_t i = 0; i < graph.edges.size(); ++i) {
      const auto [a, b] = graph.edges[i].pair;
      if (components[a] == components[b]) add(all_at_once ? 0 : components[a], i);
    }
  });
  const std::span<const uint32_t> edges = turns.items.all();
  Linker linker(components.size(), guard);
  for (size_t turn = 0; turn < turns.size(); ++turn) {
    for (size_t i = turns.starts[turn]; i < turns.starts[turn + 1]; ++i) {
      PrefetchLine(&graph.edges[edges[std::min(i + kAhead, edges.size() - 1)]]);
      linker.Add(graph.edges[edges[i]]);
    }
    linker.Link();
  }
  return linker.Heads();
}

}  // namespace akin
