#include "index/grouping/linkage.h"

#include <algorithm>
#include <cmath>
#include <queue>
#include <tuple>

#include "absl/container/flat_hash_map.h"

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

class Linker {
 public:
  Linker(const Graph& graph, JoinGuard& guard)
      : guard_(guard), groups_(graph.incident.size()), links_(graph.incident.size()) {}

  void Add(const Edge& edge) {
    const ClusterLink link{edge.allowed ? edge.probability : 0, 1, edge.is_apart ? 1.0F : 0};
    links_[edge.pair.a][edge.pair.b] = links_[edge.pair.b][edge.pair.a] = link;
    Propose(edge.pair.a, edge.pair.b, link);
  }

  void Link() {
    while (!proposals_.empty()) {
      auto [promised, a, b] = proposals_.top();
      proposals_.pop();
      const auto link = links_[a].find(b);
      if (link == links_[a].end()) continue;
      if (Average(a, b, link->second) < promised) {
        Propose(a, b, link->second);
      } else if (guard_.Allows(a, b)) {
        links_[a].size() >= links_[b].size() ? Join(a, b) : Join(b, a);
      }
    }
  }

  Labels Heads() { return groups_.Heads(); }

 private:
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
    for (const auto& [third, link] : std::exchange(links_[other], {})) {
      links_[third].erase(other);
      if (third == head) continue;
      ClusterLink& joint = links_[head][third];
      joint = {joint.sum + link.sum, joint.count + link.count, joint.apart + link.apart};
      links_[third][head] = joint;
      Propose(head, third, joint);
    }
  }

  JoinGuard& guard_;
  Partition groups_;
  std::vector<absl::flat_hash_map<RecordId, ClusterLink>> links_;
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
  Partition components = LikelyComponents(graph);
  Linker linker(graph, guard);
  for (const Edge& edge : graph.edges) {
    if (components.HeadOf(edge.pair.a) == components.HeadOf(edge.pair.b)) linker.Add(edge);
  }
  linker.Link();
  return linker.Heads();
}

}  // namespace akin
