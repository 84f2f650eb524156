#include "index/entities/regroup.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/status.h"
#include "index/entities/constraints.h"
#include "index/entities/ids.h"
#include "index/entities/link_model.h"
#include "index/grouping/group.h"

namespace akin {
namespace {

using StateTable = ResolutionState::Table;

// The keys that have an entity, but are not among `rows`, which are in order.
std::vector<std::string> KeysNotAmong(std::span<const GroupedRow> rows,
                                      const ResolutionState& state) {
  std::vector<std::string> keys;
  state[StateTable::kRows].ForEach([&](std::string_view key, std::string_view /*value*/) {
    if (!std::ranges::binary_search(rows, key, KeyPrecedes, &GroupedRow::key))
      keys.emplace_back(key);
  });
  return keys;
}

uint64_t MakeEntities(std::vector<GroupedRow> rows, uint64_t version, ResolutionState& state) {
  const std::vector<std::string> gone = KeysNotAmong(rows, state);
  const std::vector<std::string_view> removed(gone.begin(), gone.end());
  return RecordMoves(AssignIds(std::move(rows), removed, state), version, state);
}

// A record's first row holds its links.
void StoreAllLinks(const TokenIndex& index, size_t key_position, const Graph& graph,
                   ResolutionState& state) {
  const std::vector<bool> worth = WorthStoring(graph);
  const auto key_of = [&](uint32_t row) { return index.row(row).Cell(key_position); };
  std::vector<RecordId> led(index.row_count(), kInNoRecord);
  for (RecordId record = 0; record < index.record_count(); ++record)
    led[index.RowsOf(record).front()] = record;
  StoredRow stored;
  for (uint32_t row = 0; row < index.row_count(); ++row) {
    stored.entity = state.EntityOf(key_of(row));
    stored.links.clear();
    for (const uint32_t i :
         led[row] == kInNoRecord ? std::span<const uint32_t>() : graph.incident[led[row]]) {
      if (!worth[i]) continue;
      const Edge& edge = graph.edges[i];
      stored.links.push_back(LinkOf(edge, key_of(index.RowsOf(edge.Other(led[row])).front())));
    }
    state.SetRow(key_of(row), stored);
  }
}

}  // namespace

absl::StatusOr<uint64_t> RegroupAll(const Index& index, uint64_t version, const Work& work,
                                    ResolutionState& state) {
  const Definition& definition = index.definition();
  const TokenIndex& tokens = index.tokens();
  AKIN_ASSIGN_OR_RETURN(Graph graph, Graph::Of(index, {}, {}, work));
  AKIN_RETURN_IF_ERROR(ScoreEdges(definition.calibration, work, graph));
  state.Set(StateTable::kMeta, kLinkModelName, LinkModel::Of(index, graph).Encode(definition));
  graph.levels = {};

  const size_t key_position = KeyPosition(definition);
  std::vector<GroupedRow> rows(index.size());
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = {index.row(i).Cell(key_position), kInNoRecord};
  for (RecordId record = 0; record < tokens.record_count(); ++record) {
    for (const uint32_t row : tokens.RowsOf(record)) rows[row].group = record;
  }
  std::ranges::sort(rows, KeyPrecedes, &GroupedRow::key);
  GroupUnderDecisions(graph, state, rows);
  const uint64_t moved = MakeEntities(std::move(rows), version, state);
  StoreAllLinks(tokens, key_position, graph, state);
  return moved;
}

void AdoptGroups(const ResolutionState& groups, uint64_t version, ResolutionState& state) {
  std::vector<GroupedRow> rows;
  rows.reserve(groups[StateTable::kRows].size());
  groups[StateTable::kRows].ForEach([&](std::string_view key, std::string_view /*value*/) {
    rows.push_back({key, static_cast<uint32_t>(groups.EntityOf(key))});
  });
  std::ranges::sort(rows, KeyPrecedes, &GroupedRow::key);
  MakeEntities(std::move(rows), version, state);
  groups[StateTable::kRows].ForEach([&](std::string_view key, std::string_view value) {
    state.SetRow(key, {state.EntityOf(key), ResolutionState::DecodeRow(value).links});
  });
  state.Set(StateTable::kMeta, kLinkModelName, groups[StateTable::kMeta].Find(kLinkModelName));
}

void EndEntities(uint64_t version, ResolutionState& state) {
  MakeEntities({}, version, state);
  state.Set(StateTable::kMeta, kLinkModelName, "");
}

}  // namespace akin
