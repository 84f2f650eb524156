#include "index/entities/constraints.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "index/grouping/linkage.h"
#include "index/grouping/partition.h"

namespace akin {
namespace {

// Follows the model's groups with groups of its own, which decisions may have made larger. So a
// decision changes no average: two entities that are decided to be one stay whole.
class DecisionGuard final : public JoinGuard {
 public:
  DecisionGuard(size_t nodes, bool has_same) : groups_(nodes), has_same_(has_same) {}

  bool SpansComponents() const override { return has_same_; }

  RecordId GroupOf(RecordId node) { return groups_.HeadOf(node); }

  void KeepApart(RecordId a, RecordId b) {
    apart_[GroupOf(a)].push_back(b);
    apart_[GroupOf(b)].push_back(a);
  }

  bool Allows(RecordId head, RecordId other) override {
    auto few = apart_.find(GroupOf(head));
    auto many = apart_.find(GroupOf(other));
    if (few == apart_.end() || many == apart_.end() || few == many) return true;
    if (few->second.size() > many->second.size()) std::swap(few, many);
    return std::ranges::none_of(few->second,
                                [&](RecordId node) { return GroupOf(node) == many->first; });
  }

  void Join(RecordId head, RecordId other) override {
    head = GroupOf(head);
    other = GroupOf(other);
    if (head == other) return;
    groups_.Join(head, other);
    auto theirs = apart_.extract(other);
    if (theirs.empty()) return;
    std::vector<RecordId>& ours = apart_[head];
    if (ours.size() < theirs.mapped().size()) ours.swap(theirs.mapped());
    ours.insert(ours.end(), theirs.mapped().begin(), theirs.mapped().end());
  }

 private:
  Partition groups_;
  bool has_same_;
  // For the head of a group: the nodes that it must never have.
  absl::flat_hash_map<RecordId, std::vector<RecordId>> apart_;
};

struct DecidedPairs {
  // As positions among the rows.
  std::vector<std::pair<size_t, size_t>> same;
  std::vector<std::pair<size_t, size_t>> different;
};

DecidedPairs DecisionsAmong(std::span<const GroupedRow> rows, const ResolutionState& state) {
  DecidedPairs pairs;
  for (size_t i = 0; i < rows.size(); ++i) {
    for (const auto& [decision, number] :
         state.DecisionsAt(ResolutionState::Table::kPairDecisions, rows[i].key)) {
      const auto later = rows.subspan(i + 1);
      const auto other =
          std::ranges::lower_bound(later, decision.other_key, KeyPrecedes, &GroupedRow::key);
      if (other == later.end() || other->key != decision.other_key) continue;
      (decision.type == Decision::Type::kSame ? pairs.same : pairs.different)
          .emplace_back(i, i + 1 + (other - later.begin()));
    }
  }
  return pairs;
}

}  // namespace

void GroupUnderDecisions(const Graph& graph, const ResolutionState& state,
                         std::span<GroupedRow> rows) {
  const DecidedPairs decided = DecisionsAmong(rows, state);

  // A row's node is its record. But decisions can make two things even of equal rows, so a row that
  // has one gets a node of its own, as does one that is in no record.
  std::vector<bool> is_parted(rows.size());
  for (const auto* pairs : {&decided.same, &decided.different}) {
    for (const auto& [a, b] : *pairs) is_parted[a] = is_parted[b] = true;
  }
  auto nodes = static_cast<RecordId>(graph.incident.size());
  std::vector<Pair> parted;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].group != kInNoRecord && !is_parted[i]) continue;
    if (rows[i].group != kInNoRecord) parted.push_back({rows[i].group, nodes});
    rows[i].group = nodes++;
  }

  DecisionGuard guard(nodes, !decided.same.empty());
  for (const auto& [a, b] : decided.same) guard.Join(rows[a].group, rows[b].group);
  for (const auto& [a, b] : decided.different) guard.KeepApart(rows[a].group, rows[b].group);
  for (const Edge& edge : graph.edges) {
    if (!edge.allowed) guard.KeepApart(edge.pair.a, edge.pair.b);
  }

  // A parted row rejoins its record if it may, or else the first of its copies that it may.
  absl::flat_hash_map<RecordId, std::vector<RecordId>> homes;
  for (const auto [record, node] : parted) {
    std::vector<RecordId>& of_record = homes.try_emplace(record, 1, record).first->second;
    const auto home = std::ranges::find_if(
        of_record, [&, node = node](RecordId other) { return guard.Allows(other, node); });
    home == of_record.end() ? of_record.push_back(node) : guard.Join(*home, node);
  }

  LinkByAverage(graph, guard);
  for (GroupedRow& row : rows) row.group = guard.GroupOf(row.group);
}

}  // namespace akin
