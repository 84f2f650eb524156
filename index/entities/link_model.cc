#include "index/entities/link_model.h"

#include <algorithm>

#include "index/entities/codec.h"
#include "index/grouping/learner.h"
#include "index/grouping/linkage.h"
#include "index/grouping/subjects.h"
#include "index/tokens/layers.h"

namespace akin {
namespace {

std::string DescribeColumns(const Definition& definition) {
  std::string text;
  for (const ColumnProfile& profile : definition.profiles)
    text.append(kKindNames[static_cast<size_t>(profile.kind)]).append(profile.subject ? "!" : ",");
  return text;
}

// Calls `visit` with each real number of `model`, in the order in which they are stored.
void ForEachReal(auto& model, auto visit) {
  const auto visit_levels = [&](auto& levels) {
    for (auto& value : levels.values) visit(value);
  };
  visit(model.ledger);
  for (auto& levels : model.chance) visit_levels(levels);
  for (auto& round : model.statistics) {
    visit(round.duplicate_rate);
    visit(round.prior_odds);
    for (auto& column : round.columns) {
      visit_levels(column.log_share);
      visit_levels(column.worth);
      visit_levels(column.surprise);
      visit(column.tolerates_conflict);
    }
  }
  for (auto& round : model.statistics) visit(round.tolerates_slips);
}

}  // namespace

LinkModel LinkModel::Of(const Index& index, const Graph& graph) {
  return {.rows = index.size(),
          .ledger = graph.ledger,
          .has_recurring_subject = HasRecurringSubject(index.definition(), graph.chance),
          .chance = graph.chance.log_shares(),
          .statistics = graph.statistics};
}

std::string LinkModel::Encode(const Definition& definition) const {
  std::string bytes;
  PutText(bytes, DescribeColumns(definition));
  PutNumber(bytes, rows);
  PutNumber(bytes, has_recurring_subject ? 1 : 0);
  PutNumber(bytes, statistics.size());
  ForEachReal(*this, [&](auto value) { PutReal(bytes, static_cast<double>(value)); });
  return bytes;
}

std::optional<LinkModel> LinkModel::Decode(std::string_view bytes, const Definition& definition) {
  Decoder in(bytes);
  if (in.at_end() || in.Text() != DescribeColumns(definition)) return std::nullopt;
  const size_t columns = definition.profiles.size();
  LinkModel model{.rows = in.Number(), .has_recurring_subject = in.Number() != 0};
  const uint64_t rounds = in.Number();
  if (rounds > kLearningRounds || (rounds == 0 && columns > 0)) return std::nullopt;
  model.chance.resize(columns);
  model.statistics.resize(rounds, {std::vector<TableStatistics::ColumnWeights>(columns)});
  ForEachReal(model, [&]<typename T>(T& value) { value = static_cast<T>(in.Real()); });
  return model;
}

Graph LinkModel::PartialGraph(const Index& index, std::span<const RecordId> records) const {
  Graph graph{.ledger = ledger,
              .chance = ChanceAgreement(index.layers(), records, chance),
              .statistics = statistics,
              .is_partial = true};
  graph.WeighColumns(index.definition());
  // In a table that has grown, two random rows are that much less likely to be one thing.
  for (TableStatistics& round : graph.statistics)
    round.prior_odds -= LogTableSize(index.size()) - LogTableSize(rows);
  return graph;
}

std::vector<bool> WorthStoring(const Graph& graph) {
  Partition components = LikelyComponents(graph);
  std::vector<bool> worth;
  worth.reserve(graph.edges.size());
  for (const Edge& edge : graph.edges) {
    worth.push_back(edge.probability >= kLeastNearMiss ||
                    components.HeadOf(edge.pair.a) == components.HeadOf(edge.pair.b));
  }
  return worth;
}

StoredLink LinkOf(const Edge& edge, std::string_view other_key) {
  return {std::string(other_key), edge.probability, edge.prior,
          edge.conflict,          edge.is_apart,    edge.allowed};
}

Edge EdgeOf(const StoredLink& link, Pair pair, size_t columns) {
  const bool has_conflict = link.conflict < columns;
  return {.pair = pair,
          .prior = link.prior,
          .probability = link.probability,
          .conflict = has_conflict ? link.conflict : Edge::kNoConflict,
          .is_apart = link.is_apart && has_conflict,
          .allowed = link.allowed,
          .is_settled = true};
}

}  // namespace akin
