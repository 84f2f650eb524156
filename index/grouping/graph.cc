#include "index/grouping/graph.h"

#include <algorithm>
#include <optional>

#include "base/status.h"
#include "index/grouping/subjects.h"
#include "index/neighbours/comparer.h"
#include "index/search/answer.h"
#include "index/tokens/profile.h"
#include "matcher/model/conflicts.h"
#include "matcher/model/model.h"

namespace akin {
namespace {

// Adds an edge for each of `pairs`, which are in order and new to the graph.
absl::Status AddEdges(const TokenIndex& index, std::span<const Pair> pairs, const Limits& limits,
                      const Work& work, Graph& graph) {
  const size_t columns = graph.columns.size();
  const size_t count = graph.edges.size() + pairs.size();
  if (count > UINT32_MAX / 4)
    return absl::ResourceExhaustedError("the table is too large to group. Add an exact column.");

  // The old edges move up to their places, from the last, and leave gaps for the new.
  std::vector<uint32_t> places(pairs.size());
  size_t old = graph.edges.size();
  graph.edges.reserve(count);
  graph.edges.resize(count);
  graph.levels.resize(count * columns);
  for (size_t left = pairs.size(); left > 0;) {
    if (old == 0 || graph.edges[old - 1].pair < pairs[left - 1]) {
      --left;
      places[left] = old + left;
    } else {
      --old;
      graph.edges[old + left] = graph.edges[old];
      std::ranges::copy(graph.LevelsOf(old), graph.levels.data() + (old + left) * columns);
    }
  }

  const auto compare = [&](size_t /*worker*/, size_t begin, size_t end) {
    Comparer comparer(index, graph.columns);
    for (size_t i = begin; i < end; ++i) {
      index.PrefetchAhead([&](size_t ahead) { return pairs[std::min(i + ahead, end - 1)].a; });
      index.PrefetchAhead([&](size_t ahead) { return pairs[std::min(i + ahead, end - 1)].b; });
      graph.edges[places[i]] =
          CompareRecords(pairs[i], comparer, limits,
                         std::span(graph.levels).subspan(places[i] * columns, columns));
    }
  };
  AKIN_RETURN_IF_ERROR(ParallelFor(pairs.size(), 2048, work, compare));
  graph.Connect(index.record_count());
  return absl::OkStatus();
}

// With an address, the rows of one name are branches, and with only a colour or a size they are
// variants. People have namesakes. A ledger has a column of text that is new in most rows.
float LedgerShare(const Graph& graph) {
  constexpr float kMostlyNew = 0.3F;
  float share = 0;
  bool has_remarks = false;
  for (size_t i = 0; i < graph.columns.size(); ++i) {
    const FuzzyColumn& column = graph.columns[i];
    if (column.kind == ColumnKind::kAddress || column.kind == ColumnKind::kPhone ||
        column.kind == ColumnKind::kPerson)
      return 0;
    if (column.subject) {
      share = graph.chance.RecurringShare(i);
    } else if (column.kind == ColumnKind::kText || column.kind == ColumnKind::kOrganisation) {
      has_remarks = has_remarks || graph.chance.RecurringShare(i) < kMostlyNew;
    }
  }
  return has_remarks ? share : 0;
}

}  // namespace

bool Limits::NumbersAgree(const Alignment& alignment) const {
  for (size_t i = 0; i < has_open_numbers.size(); ++i) {
    if (has_open_numbers[i] && alignment.columns[i].numbers_conflict) return false;
  }
  return !alignment.forbidden;
}

bool Limits::AllowNumbers(const Alignment& alignment) const {
  return numbers_must_agree ? NumbersAgree(alignment) : !alignment.forbidden;
}

bool Limits::PassesColumns(const Alignment& alignment) const {
  for (size_t i = 0; i < column_thresholds.size(); ++i) {
    if (RoundScore(alignment.columns[i].similarity) < column_thresholds[i]) return false;
  }
  return true;
}

bool Limits::Allow(const Alignment& alignment) const {
  return RoundScore(alignment.similarity) >= threshold && PassesColumns(alignment) &&
         AllowNumbers(alignment);
}

Edge CompareRecords(Pair pair, Comparer& comparer, const Limits& limits, std::span<Level> levels) {
  const Alignment& alignment = comparer.Align(pair.a, pair.b);
  const Findings findings = comparer.Judge();
  const Signals evidence = comparer.Evidence(findings);
  const std::optional<Conflict> conflict =
      evidence["conflict"] > 0 ? FindConflict(findings, comparer.columns()) : std::nullopt;
  for (size_t column = 0; column < levels.size(); ++column)
    levels[column] = LevelOf(column, comparer, alignment);
  return {.pair = pair,
          .similarity = static_cast<float>(alignment.similarity),
          .prior = Model::Fitted().pair.Score(evidence),
          .subject_covered =
              std::min(evidence["subject_input_covered"], evidence["subject_row_covered"]),
          .renamed = evidence["renamed"],
          .only_filler_shared = evidence["only_filler_shared"],
          .conflict = conflict ? conflict->column : Edge::kNoConflict,
          .is_decisive = conflict && conflict->is_decisive,
          .may_be_slip = conflict && conflict->may_be_slip,
          .allowed = limits.Allow(alignment),
          .passes_columns = limits.PassesColumns(alignment),
          .numbers_agree = limits.NumbersAgree(alignment)};
}

void Graph::WeighColumns(const Definition& definition, bool by_text) {
  constexpr double kWeightInLedger = 0.25;
  columns = FuzzyColumnsOf(definition);
  if (!is_ledger() || by_text) return;
  for (FuzzyColumn& column : columns)
    column.weight = column.subject ? 1 : column.weight * kWeightInLedger;
}

absl::StatusOr<Graph> Graph::Of(const Index& table, NeighbourSearch search, const Limits& limits,
                                const Work& work) {
  const TokenIndex& index = table.tokens();
  Graph graph{.columns = FuzzyColumnsOf(table.definition())};
  graph.chance = ChanceAgreement(index, graph.columns);
  graph.ledger = LedgerShare(graph);
  graph.WeighColumns(table.definition(), search.by_text);
  {
    AKIN_ASSIGN_OR_RETURN(std::vector<Pair> pairs,
                          FindNeighbours(index, graph.columns, search, work));
    if (!search.by_text)
      AKIN_RETURN_IF_ERROR(PairBySubject(table, graph.chance, search, work, pairs));
    AKIN_RETURN_IF_ERROR(AddEdges(index, pairs, limits, work, graph));
  }
  AKIN_RETURN_IF_ERROR(AddEdges(index, graph.SecondNeighbours(), limits, work, graph));
  return graph;
}

std::vector<Pair> Graph::SecondNeighbours() const {
  constexpr float kLeastPrior = -1;
  constexpr size_t kMostNear = 8;
  std::vector<Pair> pairs;
  const auto likely = Lists<RecordId>::Collect(incident.size(), [&](auto add) {
    for (const Edge& edge : edges) {
      if (edge.prior < kLeastPrior) continue;
      add(edge.pair.a, edge.pair.b);
      add(edge.pair.b, edge.pair.a);
    }
  });
  for (RecordId record = 0; record < likely.size(); ++record) {
    const std::span<const RecordId> near = likely[record];
    for (size_t i = 0; i < near.size() && near.size() <= kMostNear; ++i) {
      for (size_t j = 0; j < i; ++j) pairs.push_back(Pair::Of(near[i], near[j]));
    }
  }
  SortDistinct(pairs);
  auto edge = edges.begin();
  std::erase_if(pairs, [&](Pair pair) {
    while (edge != edges.end() && edge->pair < pair) ++edge;
    return edge != edges.end() && edge->pair == pair;
  });
  return pairs;
}

void Graph::Connect(size_t records) {
  incident = Lists<uint32_t>::Collect(records, [&](auto add) {
    for (uint32_t i = 0; i < edges.size(); ++i) {
      add(edges[i].pair.a, i);
      add(edges[i].pair.b, i);
    }
  });
}

}  // namespace akin
