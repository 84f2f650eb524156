#include "index/entities/links.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/container/node_hash_map.h"
#include "base/status.h"
#include "index/entities/neighbour_search.h"
#include "index/grouping/group.h"
#include "index/grouping/linkage.h"
#include "index/neighbours/comparer.h"
#include "index/tokens/layers.h"

namespace akin {
namespace {

// Changes links at both their ends, and writes each row once.
class LinkEditor {
 public:
  explicit LinkEditor(ResolutionState& state) : state_(state) {}

  const std::vector<StoredLink>& LinksOf(std::string_view key) { return RowAt(key).links; }

  // With no `edge`, the two have no link afterwards.
  void Set(std::string_view a, std::string_view b, const Edge* edge) {
    bool matters = edge != nullptr && edge->probability >= kLeastAverage;
    for (const auto& [key, other_key] : {std::pair(a, b), std::pair(b, a)}) {
      std::vector<StoredLink>& links = RowAt(key).links;
      const auto old = std::ranges::find(links, other_key, &StoredLink::other_key);
      if (old != links.end()) {
        matters = matters || old->probability >= kLeastAverage;
        links.erase(old);
      }
      if (edge != nullptr) links.push_back(LinkOf(*edge, other_key));
    }
    if (matters) touched_.insert(touched_.end(), {std::string(a), std::string(b)});
  }

  std::vector<std::string> Finish() && {
    for (const auto& [key, row] : rows_) state_.SetRow(key, row);
    return std::move(touched_);
  }

 private:
  StoredRow& RowAt(std::string_view key) {
    const auto [row, is_new] = rows_.try_emplace(std::string(key));
    if (is_new) row->second = state_.RowAt(key);
    return row->second;
  }

  ResolutionState& state_;
  absl::node_hash_map<std::string, StoredRow> rows_;
  std::vector<std::string> touched_;
};

// The pairs around some new records: those compared now, and the stored ones of their records.
class Neighbourhood {
 public:
  Neighbourhood(const Index& index, const LinkModel& model, const ResolutionState& state)
      : index_(index),
        key_position_(KeyPosition(index.definition())),
        model_(model),
        state_(state) {
    Graph graph{.ledger = model.ledger};
    graph.WeighColumns(index.definition());
    columns_ = std::move(graph.columns);
  }

  std::span<const FuzzyColumn> columns() const { return columns_; }

  absl::Status Compare(std::span<const Pair> pairs, bool keep_hopeless, const Work& work) {
    constexpr float kLeastNear = -3;
    const size_t width = columns_.size();
    const size_t first_level = levels_.size();
    levels_.resize(first_level + pairs.size() * width);
    std::vector<Edge> edges(pairs.size());
    const auto compare = [&](size_t /*worker*/, size_t begin, size_t end) {
      Comparer comparer(index_.layers(), columns_);
      for (size_t i = begin; i < end; ++i) {
        edges[i] = CompareRecords(pairs[i], comparer, {},
                                  std::span(levels_).subspan(first_level + i * width, width));
      }
    };
    AKIN_RETURN_IF_ERROR(ParallelFor(pairs.size(), 512, work, compare));
    for (size_t i = 0; i < pairs.size(); ++i) {
      if (edges[i].is_hopeless() && !keep_hopeless) continue;
      LoadLinks(pairs[i].a);
      LoadLinks(pairs[i].b);
      if (edges[i].prior >= kLeastNear) near_.insert({pairs[i].a, pairs[i].b});
      Known& known = known_[pairs[i]];
      known.edge = edges[i];
      known.levels = first_level + i * width;
    }
    return absl::OkStatus();
  }

  // The pairs that are still to be compared: Graph::SecondNeighbours(), and the stored ones that
  // were in doubt, which a new row that is like both may settle.
  std::vector<Pair> FurtherPairs() const {
    constexpr float kSure = 0.9F;
    const std::vector<RecordId> records = Records();
    Graph graph;
    AddKnownEdges(records, graph);
    std::vector<Pair> pairs = graph.SecondNeighbours();
    for (Pair& pair : pairs) pair = {records[pair.a], records[pair.b]};
    for (const auto& [pair, known] : known_) {
      const bool is_in_doubt = known.edge.is_settled && known.edge.probability < kSure;
      if (is_in_doubt && near_.contains(pair.a) && near_.contains(pair.b)) pairs.push_back(pair);
    }
    return pairs;
  }

  absl::Status ScoreAndStore(const Work& work, LinkEditor& editor) const {
    const std::vector<RecordId> records = Records();
    Graph graph = model_.PartialGraph(index_, records);
    AddKnownEdges(records, graph);
    AKIN_RETURN_IF_ERROR(ScoreEdges(index_.definition().calibration, work, graph));
    const std::vector<bool> worth = WorthStoring(graph);
    for (size_t i = 0; const auto& [pair, known] : known_) {
      const Edge& edge = graph.edges[i];
      const bool is_kept = worth[i++] || edge.is_settled;
      if (edge.is_settled && edge.probability == known.edge.probability) continue;
      if (!is_kept && !known.holders) continue;
      const auto [a, b] = known.holders.value_or(std::pair(KeyOf(pair.a), KeyOf(pair.b)));
      editor.Set(a, b, is_kept ? &edge : nullptr);
    }
    return absl::OkStatus();
  }

 private:
  struct Known {
    Edge edge;
    // Where its levels start, if it was compared now.
    std::optional<size_t> levels;
    // The keys of the rows that hold its link, if it is stored.
    std::optional<std::pair<std::string_view, std::string_view>> holders;
  };

  std::string_view KeyOf(RecordId record, size_t row = 0) const {
    return index_.layers().RowOf(record, row).Cell(key_position_);
  }

  void LoadLinks(RecordId record) {
    if (!loaded_.insert(record).second) return;
    const Layers& layers = index_.layers();
    for (size_t i = 0; i < layers.CountRows(record); ++i) {
      const std::string_view key = KeyOf(record, i);
      for (const StoredLink& link : state_.RowAt(key).links) {
        const std::optional<FoundRow> other = layers.FindRow(key_position_, link.other_key);
        if (!other || !other->record || *other->record == record) continue;
        const Pair pair = Pair::Of(record, *other->record);
        known_.try_emplace(pair, Known{.edge = EdgeOf(link, pair, columns_.size()),
                                       .holders = {{key, other->row.Cell(key_position_)}}});
      }
    }
  }

  // In order.
  std::vector<RecordId> Records() const {
    std::vector<RecordId> records;
    for (const auto& [pair, known] : known_) records.insert(records.end(), {pair.a, pair.b});
    std::ranges::sort(records);
    records.erase(std::ranges::unique(records).begin(), records.end());
    return records;
  }

  // In `graph`, a record's number is its place among `records`.
  void AddKnownEdges(std::span<const RecordId> records, Graph& graph) const {
    const auto place = [&](RecordId record) {
      return static_cast<RecordId>(std::ranges::lower_bound(records, record) - records.begin());
    };
    graph.levels.resize(known_.size() * columns_.size());
    for (const auto& [pair, known] : known_) {
      if (known.levels) {
        std::copy_n(&levels_[*known.levels], columns_.size(),
                    &graph.levels[graph.edges.size() * columns_.size()]);
      }
      graph.edges.emplace_back(known.edge).pair = {place(pair.a), place(pair.b)};
    }
    graph.Connect(records.size());
  }

  const Index& index_;
  const size_t key_position_;
  const LinkModel& model_;
  const ResolutionState& state_;
  std::vector<FuzzyColumn> columns_;
  std::map<Pair, Known> known_;
  std::vector<Level> levels_;
  absl::flat_hash_set<RecordId> loaded_;
  // The ends of the compared pairs that may well be duplicates.
  absl::flat_hash_set<RecordId> near_;
};

}  // namespace

absl::StatusOr<std::vector<std::string>> LinkRecords(const Index& index,
                                                     std::span<const RecordId> records,
                                                     const LinkModel& model, const Work& work,
                                                     ResolutionState& state) {
  Neighbourhood around(index, model, state);
  if (records.empty() || around.columns().empty()) return std::vector<std::string>();
  AKIN_ASSIGN_OR_RETURN(const std::vector<Pair> pairs,
                        FindNeighboursOf(records, index.layers(), around.columns(),
                                         model.has_recurring_subject, work));
  AKIN_RETURN_IF_ERROR(around.Compare(pairs, /*keep_hopeless=*/false, work));
  // That two of a row's likely duplicates are not each other's says something too.
  AKIN_RETURN_IF_ERROR(around.Compare(around.FurtherPairs(), /*keep_hopeless=*/true, work));
  LinkEditor editor(state);
  AKIN_RETURN_IF_ERROR(around.ScoreAndStore(work, editor));
  return std::move(editor).Finish();
}

std::vector<std::string> UnlinkRows(std::span<const std::string_view> keys,
                                    ResolutionState& state) {
  LinkEditor editor(state);
  for (const std::string_view key : keys) {
    for (const StoredLink& link : std::vector(editor.LinksOf(key)))
      editor.Set(key, link.other_key, nullptr);
  }
  return std::move(editor).Finish();
}

}  // namespace akin
