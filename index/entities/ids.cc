#include "index/entities/ids.h"

#include <algorithm>
#include <string>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"

namespace akin {
namespace {

// Calls `visit(run)` for each run of neighbouring items that have one value of `by`.
template <typename T, typename By, typename Visit>
void ForEachRunOf(std::span<T> items, By by, Visit visit) {
  while (!items.empty()) {
    size_t count = 1;
    while (count < items.size() && items[count].*by == items.front().*by) ++count;
    visit(items.first(count));
    items = items.subspan(count);
  }
}

// A row that had the id `former`, and has gone to `heir`.
struct Bequest {
  EntityId former = 0;
  uint64_t heir = 0;
  uint64_t weight = 1;
};

// Calls `visit(former, heir)` with the heir that has most of each id. A tie goes to the lower.
template <typename Visit>
void ForEachMainHeir(std::vector<Bequest> bequests, Visit visit) {
  std::ranges::sort(bequests, {},
                    [](const Bequest& bequest) { return std::pair(bequest.former, bequest.heir); });
  ForEachRunOf(std::span(bequests), &Bequest::former, [&](std::span<Bequest> of_id) {
    Bequest best{.weight = 0};
    ForEachRunOf(of_id, &Bequest::heir, [&](std::span<Bequest> of_heir) {
      uint64_t weight = 0;
      for (const Bequest& bequest : of_heir) weight += bequest.weight;
      if (weight > best.weight) best = {of_heir.front().former, of_heir.front().heir, weight};
    });
    visit(best.former, best.heir);
  });
}

// Writes the log in parts of a bounded size.
class LogWriter {
 public:
  LogWriter(uint64_t version, ResolutionState& state) : version_(version), state_(state) {}

  void Add(EntityEvent::Type type, const EntityMove& move) {
    constexpr size_t kEventsInPart = 64;
    events_.push_back({version_, type, std::string(move.key), move.entity, move.former});
    if (events_.size() == kEventsInPart) Flush();
  }

  void Flush() {
    state_.AppendToLog(events_);
    events_.clear();
  }

 private:
  uint64_t version_;
  ResolutionState& state_;
  std::vector<EntityEvent> events_;
};

// Takes the rows that leave out of their entities' lists. Gives the entities that none is left in.
absl::flat_hash_set<EntityId> RemoveLeavers(std::vector<EntityMove> moves, ResolutionState& state) {
  std::erase_if(moves, [](const EntityMove& move) { return move.former == 0; });
  std::ranges::sort(moves, {},
                    [](const EntityMove& move) { return std::pair(move.former, move.key); });
  absl::flat_hash_set<EntityId> emptied;
  ForEachRunOf(std::span(moves), &EntityMove::former, [&](std::span<EntityMove> leavers) {
    std::vector<std::string> keys = state.KeysOf(leavers.front().former);
    std::erase_if(keys, [&](std::string_view key) {
      return std::ranges::binary_search(leavers, key, {}, &EntityMove::key);
    });
    state.SetKeysOf(leavers.front().former, keys);
    if (keys.empty()) emptied.insert(leavers.front().former);
  });
  return emptied;
}

// `joiners` go to one entity, those that had another first.
void AddJoiners(std::span<const EntityMove> joiners, bool is_new, LogWriter& log,
                ResolutionState& state) {
  using Type = EntityEvent::Type;
  const EntityId entity = joiners.front().entity;
  std::vector<std::string> keys = state.KeysOf(entity);
  for (const EntityMove& move : joiners) {
    if (move.former == 0) {
      log.Add(is_new && keys.empty() ? Type::kMade : Type::kJoined, move);
    } else if (state.MergedInto(move.former) == entity) {
      log.Add(Type::kMerged, move);
    } else {
      log.Add(is_new ? Type::kSplit : Type::kMoved, move);
    }
    keys.emplace_back(move.key);
  }
  std::ranges::sort(keys, KeyPrecedes);
  state.SetKeysOf(entity, keys);
}

}  // namespace

std::vector<EntityMove> AssignIds(std::vector<GroupedRow> rows,
                                  std::span<const std::string_view> removed,
                                  ResolutionState& state) {
  // Groups are numbered in the order of their first keys, so that no id depends on anything else.
  std::ranges::sort(rows, KeyPrecedes, &GroupedRow::key);
  absl::flat_hash_map<uint32_t, uint32_t> numbers;
  std::vector<EntityMove> moves;
  std::vector<Bequest> bequests;
  for (GroupedRow& row : rows) {
    constexpr uint64_t kOneRow = uint64_t{1} << 32;
    row.group = numbers.try_emplace(row.group, numbers.size()).first->second;
    const EntityId former = moves.emplace_back(EntityMove{row.key, state.EntityOf(row.key)}).former;
    if (former != 0) bequests.push_back({former, row.group, kOneRow + (row.is_changed ? 0 : 1)});
  }

  std::vector<EntityId> ids(numbers.size());
  ForEachMainHeir(std::move(bequests), [&](EntityId former, uint64_t group) {
    if (ids[group] == 0) ids[group] = former;
  });
  EntityId last = state.Counter(kLastEntityCounter);
  for (EntityId& id : ids) {
    if (id == 0) id = ++last;
  }
  state.SetCounter(kLastEntityCounter, last);

  for (size_t i = 0; i < rows.size(); ++i) moves[i].entity = ids[rows[i].group];
  for (const std::string_view key : removed) moves.push_back({key, state.EntityOf(key), 0});
  std::erase_if(moves, [](const EntityMove& move) { return move.former == move.entity; });
  return moves;
}

uint64_t RecordMoves(std::vector<EntityMove> moves, uint64_t version, ResolutionState& state) {
  std::ranges::sort(moves, {}, [](const EntityMove& move) {
    return std::tuple(move.entity, move.former == 0, move.former, move.key.size(), move.key);
  });
  absl::flat_hash_set<EntityId> ended = RemoveLeavers(moves, state);
  // One that gets other rows goes on, though all of its own have left.
  absl::flat_hash_set<EntityId> refilled;
  std::vector<Bequest> bequests;
  uint64_t moved = 0;
  for (const EntityMove& move : moves) {
    state.SetEntityOf(move.key, move.entity);
    state.SetMergedInto(move.entity, 0);  // A restore can bring an entity back.
    if (ended.erase(move.entity) > 0) refilled.insert(move.entity);
    moved += move.former != 0 && move.entity != 0 ? 1 : 0;
  }
  for (const EntityMove& move : moves) {
    if (move.entity != 0 && ended.contains(move.former))
      bequests.push_back({move.former, move.entity});
  }
  ForEachMainHeir(std::move(bequests), [&](EntityId former, EntityId heir) {
    state.SetMergedInto(former, heir);
    ended.erase(former);
  });

  LogWriter log(version, state);
  ForEachRunOf(std::span(moves), &EntityMove::entity, [&](std::span<EntityMove> run) {
    const EntityId entity = run.front().entity;
    if (entity != 0)
      return AddJoiners(run, !state.Stands(entity) && !refilled.contains(entity), log, state);
    ForEachRunOf(run, &EntityMove::former, [&](std::span<EntityMove> leavers) {
      for (const EntityMove& move : leavers) {
        const bool ends = &move == &leavers.back() && ended.contains(move.former);
        log.Add(ends ? EntityEvent::Type::kEnded : EntityEvent::Type::kLeft, move);
      }
    });
  });
  log.Flush();
  return moved;
}

}  // namespace akin
