#include "index/entities/relink.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "base/status.h"
#include "index/entities/constraints.h"
#include "index/entities/ids.h"
#include "index/entities/link_model.h"
#include "index/entities/links.h"
#include "index/entities/regroup.h"
#include "index/grouping/linkage.h"
#include "index/tokens/layers.h"
#include "index/tokens/row_reader.h"

namespace akin {
namespace {

using KeySet = absl::flat_hash_set<std::string_view>;

// The rows that are grouped again. With any row come its entity, its copies, and the rows that it
// is decided to be.
class Region {
 public:
  Region(const Index& index, const ResolutionState& state)
      : index_(index), key_position_(KeyPosition(index.definition())), state_(state) {}

  // `key` need not be in the index any more.
  void Add(std::string_view key) {
    for (pending_.emplace_back(key); !pending_.empty();) {
      const std::string next = std::move(pending_.back());
      pending_.pop_back();
      Take(next);
    }
  }

  // Adds the rows that a likely link leads to. They may now join, or be joined by, those inside.
  void Widen() {
    std::vector<std::string> linked;
    for (const Member& member : members_) {
      for (const StoredLink& link : member.links) {
        if (link.probability >= kLeastAverage && !seen_.contains(link.other_key))
          linked.push_back(link.other_key);
      }
    }
    for (const std::string& key : linked) Add(key);
  }

  // Groups the rows by their stored links.
  std::vector<GroupedRow> Group(const KeySet& changed) {
    std::ranges::sort(members_, KeyPrecedes, &Member::key);
    // Records are numbered by their first keys, since their own numbers change with compaction.
    absl::flat_hash_map<RecordId, RecordId> numbers;
    absl::flat_hash_map<std::string_view, RecordId> number_of_key;
    std::vector<GroupedRow> rows;
    for (const Member& member : members_) {
      RecordId number = kInNoRecord;
      if (member.record) {
        number = numbers.try_emplace(*member.record, numbers.size()).first->second;
        number_of_key.emplace(member.key, number);
      }
      rows.push_back({member.key, number, changed.contains(member.key)});
    }
    Graph graph;
    for (size_t i = 0; i < rows.size(); ++i) {
      for (const StoredLink& link : members_[i].links) {
        const auto other = number_of_key.find(link.other_key);
        if (other == number_of_key.end() || other->second <= rows[i].group) continue;
        graph.edges.push_back(
            EdgeOf(link, {rows[i].group, other->second}, index_.definition().profiles.size()));
      }
    }
    graph.Connect(numbers.size());
    GroupUnderDecisions(graph, state_, rows);
    return rows;
  }

 private:
  struct Member {
    // Points into the index.
    std::string_view key;
    std::optional<RecordId> record;
    std::vector<StoredLink> links;
  };

  void Take(const std::string& key) {
    if (!seen_.insert(key).second) return;
    StoredRow stored = state_.RowAt(key);
    if (stored.entity != 0 && entities_.insert(stored.entity).second)
      std::ranges::move(state_.KeysOf(stored.entity), std::back_inserter(pending_));
    const Layers& layers = index_.layers();
    const std::optional<FoundRow> found = layers.FindRow(key_position_, key);
    if (!found) return;
    members_.push_back({found->row.Cell(key_position_), found->record, std::move(stored.links)});
    for (const auto& [decision, number] :
         state_.DecisionsAt(ResolutionState::Table::kPairDecisions, key)) {
      if (decision.type == Decision::Type::kSame) pending_.push_back(decision.other_key);
    }
    if (!found->record) return;
    const size_t copies = layers.CountRows(*found->record);
    if (copies == 1 || !records_.insert(*found->record).second) return;
    for (size_t i = 0; i < copies; ++i)
      pending_.emplace_back(layers.RowOf(*found->record, i).Cell(key_position_));
  }

  const Index& index_;
  const size_t key_position_;
  const ResolutionState& state_;
  std::vector<Member> members_;
  std::vector<std::string> pending_;
  absl::flat_hash_set<std::string> seen_;
  absl::flat_hash_set<EntityId> entities_;
  absl::flat_hash_set<RecordId> records_;
};

// What a change means for the links.
struct RowEffects {
  // Rows that are new, or read otherwise than before. An update to another column is not here.
  KeySet changed;
  std::vector<std::string_view> removed;
  // Those of both sorts that were there before.
  std::vector<std::string_view> unlinked;
  // Records that need links: new ones, and those whose links a departing row held.
  std::vector<RecordId> records;
  // A copy that each departing row leaves behind, which a decision may have kept from its place.
  std::vector<std::string_view> copies;
};

absl::StatusOr<RowEffects> EffectsOf(const Index& index, const Rows& removed, const Rows& added,
                                     const ResolutionState& state) {
  const Layers& layers = index.layers();
  const size_t key_position = KeyPosition(index.definition());
  RowEffects effects;
  for (size_t i = 0; i < added.size(); ++i) effects.changed.insert(added[i].Cell(key_position));

  RowReader reader(index.definition(), RowReader::Cells::kWholeHeader);
  for (size_t i = 0; i < removed.size(); ++i) {
    const std::string_view key = removed[i].Cell(key_position);
    AKIN_RETURN_IF_ERROR(reader.Read(removed[i], i + 1));
    const RecordId former =
        reader.blank() ? kInNoRecord : layers.Find(reader.key()).value_or(kInNoRecord);
    const std::optional<FoundRow> now = layers.FindRow(key_position, key);
    if (now && (now->record ? *now->record == former : reader.blank())) {
      effects.changed.erase(key);
      continue;
    }
    if (!now) effects.removed.push_back(key);
    effects.unlinked.push_back(key);
    if (former == kInNoRecord) continue;
    effects.copies.push_back(layers.RowOf(former).Cell(key_position));
    if (!state.RowAt(key).links.empty()) effects.records.push_back(former);
  }

  absl::flat_hash_map<RecordId, size_t> new_rows;
  for (const std::string_view key : effects.changed) {
    const std::optional<FoundRow> found = layers.FindRow(key_position, key);
    if (found && found->record && ++new_rows[*found->record] == layers.CountRows(*found->record))
      effects.records.push_back(*found->record);
  }
  std::ranges::sort(effects.records);
  effects.records.erase(std::ranges::unique(effects.records).begin(), effects.records.end());
  return effects;
}

bool HasOutgrown(const LinkModel& model, size_t rows, size_t added) {
  // Learning from twice as many rows takes a few seconds, which a caller can wait for.
  constexpr size_t kFewLearnt = 25'000;
  return rows > model.rows && rows / 2 >= model.rows &&
         (model.rows < kFewLearnt || added >= rows / 2);
}

absl::StatusOr<uint64_t> LearnAfresh(const Index& index, uint64_t version, const Work& work,
                                     ResolutionState& state) {
  if (index.pending() == 0) return RegroupAll(index, version, work, state);
  AKIN_ASSIGN_OR_RETURN(Rows rows, index.layers().AllRows());
  AKIN_ASSIGN_OR_RETURN(const auto whole, Index::Build(index.definition(), std::move(rows), work));
  return RegroupAll(*whole, version, work, state);
}

}  // namespace

absl::StatusOr<uint64_t> FollowRows(const Index& index, const Rows& removed, const Rows& added,
                                    uint64_t version, const Work& work, ResolutionState& state) {
  const std::optional<LinkModel> model = LinkModel::Decode(
      state[ResolutionState::Table::kMeta].Find(kLinkModelName), index.definition());
  if (!model || HasOutgrown(*model, index.size(), added.size()))
    return LearnAfresh(index, version, work, state);

  AKIN_ASSIGN_OR_RETURN(const RowEffects effects, EffectsOf(index, removed, added, state));
  const std::vector<std::string> unlinked = UnlinkRows(effects.unlinked, state);
  AKIN_ASSIGN_OR_RETURN(const std::vector<std::string> linked,
                        LinkRecords(index, effects.records, *model, work, state));
  Region region(index, state);
  const auto add_all = [&](const auto&... lists) {
    (std::ranges::for_each(lists, [&](std::string_view key) { region.Add(key); }), ...);
  };
  add_all(effects.changed, effects.removed, effects.copies, unlinked, linked);
  region.Widen();
  return RecordMoves(AssignIds(region.Group(effects.changed), effects.removed, state), version,
                     state);
}

uint64_t FollowDecisions(const Index& index, std::span<const std::string> keys, uint64_t version,
                         ResolutionState& state) {
  Region region(index, state);
  for (const std::string& key : keys) region.Add(key);
  region.Widen();
  return RecordMoves(AssignIds(region.Group({}), {}, state), version, state);
}

}  // namespace akin
