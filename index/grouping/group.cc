#include "index/grouping/group.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/strings/str_join.h"
#include "base/processor.h"
#include "base/status.h"
#include "index/grouping/canonical.h"
#include "index/grouping/graph.h"
#include "index/grouping/learner.h"
#include "index/grouping/linkage.h"
#include "index/grouping/number_guard.h"
#include "index/grouping/stars.h"
#include "index/neighbours/comparer.h"
#include "index/neighbours/neighbours.h"
#include "index/tokens/profile.h"

namespace akin {
namespace {

absl::StatusOr<size_t> CanonicalColumn(const Definition& definition, const GroupOptions& options) {
  if (options.canonical != Canonical::kHighest && options.canonical != Canonical::kLowest) return 0;
  const auto found = std::ranges::find(definition.header, options.canonical_column);
  if (found != definition.header.end()) return found - definition.header.begin();
  return Invalid("canonical_column: the table has no column \"{}\". Its columns are: {}.",
                 options.canonical_column, absl::StrJoin(definition.header, ", "));
}

Limits LimitsOf(const Definition& definition, const GroupOptions& options) {
  Limits limits{.threshold = options.threshold.value_or(0),
                .numbers_must_agree = options.threshold.has_value()};
  for (size_t i = 0; i < definition.columns.size(); ++i) {
    const Column& column = definition.columns[i];
    if (column.exact) continue;
    limits.has_open_numbers.push_back(column.text.numerals == Numerals::kUnset);
    if (!options.column_thresholds.empty()) {
      limits.column_thresholds.push_back(options.column_thresholds[i]);
    }
  }
  return limits;
}

// A record is no likelier to belong in a group than to be a duplicate of a member with which it is
// in conflict.
float MostLikelyIn(RecordId group, RecordId record, const Graph& graph, const Labels& labels) {
  float most = 1;
  for (const uint32_t i : graph.incident[record]) {
    const Edge& edge = graph.edges[i];
    if (edge.is_apart && labels[edge.Other(record)] == group)
      most = std::min(most, edge.probability);
  }
  return most;
}

// For a record with others in its group, the probability of its likeliest link to them. For one
// that stands alone, the probability that its likeliest link is none.
double ConfidenceOf(RecordId record, const Graph& graph, const Labels& labels) {
  std::optional<float> inside;
  float outside = 0;
  for (const uint32_t i : graph.incident[record]) {
    const Edge& edge = graph.edges[i];
    if (labels[edge.Other(record)] == labels[record]) {
      inside = std::max(inside.value_or(0), edge.probability);
    } else if (edge.probability > outside) {
      const float most = MostLikelyIn(labels[edge.Other(record)], record, graph, labels);
      outside = std::max(outside, std::min(edge.probability, most));
    }
  }
  return RoundScore(inside.value_or(1 - outside));
}

// Renames each group after the record that `order` puts first.
void NameByCanonical(const CanonicalOrder& order, Labels& labels) {
  Labels best(labels.size());
  std::iota(best.begin(), best.end(), 0);
  for (RecordId record = 0; record < labels.size(); ++record) {
    RecordId& so_far = best[labels[record]];
    if (labels[record] != record && order.Prefers(record, so_far)) so_far = record;
  }
  for (RecordId& label : labels) label = best[label];
}

struct Report {
  // Starts on what Describe() will read and write, but for the words.
  void Prefetch(RecordId record, const Grouping& grouping) const {
    const uint32_t row = index.RowsOf(record).front();
    PrefetchLine(&grouping.members[row]);
    if (labels[record] != record)
      PrefetchLine(&grouping.column_similarities[row * graph.columns.size()]);
    for (const uint32_t i : graph.incident[record]) PrefetchLine(&graph.edges[i]);
  }

  // A record that fails the user's limits against its canonical record stands alone.
  void Describe(RecordId record, Comparer& comparer, Grouping& grouping) const {
    const double confidence = ConfidenceOf(record, graph, labels);
    Grouping::Member member{.canonical = order.RowOf(record), .confidence = confidence};
    const Alignment* alignment = nullptr;
    if (labels[record] != record) {
      const Alignment& found = comparer.Align(record, labels[record]);
      if (limits.Allow(found) && confidence >= min_confidence) {
        member = {order.RowOf(labels[record]), RoundScore(found.similarity), confidence};
        alignment = &found;
      } else {
        member.confidence = RoundScore(1 - confidence);
      }
    }
    for (const uint32_t row : index.RowsOf(record)) {
      grouping.members[row] = member;
      for (size_t column = 0; alignment != nullptr && column < graph.columns.size(); ++column) {
        grouping.column_similarities[row * graph.columns.size() + column] =
            RoundScore(alignment->columns[column].similarity);
      }
    }
  }

  const TokenIndex& index;
  const Graph& graph;
  const Labels& labels;
  const CanonicalOrder& order;
  const Limits& limits;
  double min_confidence = 0;
};

absl::Status ListPairs(const Report& report, std::span<const FuzzyColumn> columns, const Work& work,
                       Grouping& grouping) {
  const auto add = [&](uint32_t x, uint32_t y, double confidence) {
    grouping.pairs.push_back({.a = std::min(x, y),
                              .b = std::max(x, y),
                              .confidence = confidence,
                              .column_similarities = std::vector<double>(columns.size(), 1)});
  };
  std::vector<Pair> records;
  for (const Edge& edge : report.graph.edges) {
    const uint32_t x = report.order.RowOf(edge.pair.a);
    const uint32_t y = report.order.RowOf(edge.pair.b);
    const bool is_grouped = grouping.members[x].canonical == grouping.members[y].canonical;
    if (!is_grouped && edge.probability < kLeastNearMiss) continue;
    records.push_back(edge.pair);
    add(x, y, RoundScore(edge.probability));
  }
  const auto compare = [&](size_t /*worker*/, size_t begin, size_t end) {
    Comparer comparer(report.index, columns);
    for (size_t i = begin; i < end; ++i) {
      const Alignment& alignment = comparer.Align(records[i].a, records[i].b);
      grouping.pairs[i].similarity = RoundScore(alignment.similarity);
      for (size_t column = 0; column < columns.size(); ++column) {
        grouping.pairs[i].column_similarities[column] =
            RoundScore(alignment.columns[column].similarity);
      }
    }
  };
  AKIN_RETURN_IF_ERROR(ParallelFor(records.size(), 2048, work, compare));
  for (RecordId record = 0; record < report.index.record_count(); ++record) {
    for (const uint32_t row : report.index.RowsOf(record)) {
      if (row != report.order.RowOf(record)) add(row, report.order.RowOf(record), 1);
    }
  }
  std::ranges::sort(grouping.pairs, {},
                    [](const Grouping::ScoredPair& pair) { return std::pair(pair.a, pair.b); });
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Grouping> Group(const Index& table, const GroupOptions& options, const Work& work) {
  const Definition& definition = table.definition();
  AKIN_RETURN_IF_ERROR(ValidateLimits(options.threshold, options.column_thresholds,
                                      options.min_confidence, definition));
  AKIN_ASSIGN_OR_RETURN(const size_t canonical_column, CanonicalColumn(definition, options));
  const TokenIndex& index = table.tokens();
  const Limits limits = LimitsOf(definition, options);

  const NeighbourSearch search{options.exhaustive, options.threshold.has_value(),
                               options.small_table, limits.threshold};

  AKIN_ASSIGN_OR_RETURN(Graph graph, Graph::Of(table, search, limits, work));
  const std::vector<FuzzyColumn> columns = FuzzyColumnsOf(definition);
  AKIN_RETURN_IF_ERROR(ScoreEdges(definition.calibration, work, graph));

  CanonicalOrder order(index, options.canonical, canonical_column);
  Labels labels;
  if (options.threshold) {
    AKIN_ASSIGN_OR_RETURN(labels, GroupIntoStars(index, columns, graph, limits, order, work));
  } else {
    NumberGuard guard(index, columns, limits);
    labels = LinkByAverage(graph, guard);
    order.MeasureTypicality(graph, &labels);
    NameByCanonical(order, labels);
  }

  Grouping grouping{.members = std::vector<Grouping::Member>(table.size()),
                    .fuzzy_columns = columns.size(),
                    .column_similarities = std::vector<double>(table.size() * columns.size(), 1)};
  for (uint32_t row = 0; row < table.size(); ++row) grouping.members[row].canonical = row;
  const Report report{index, graph,  labels,
                      order, limits, options.threshold ? 0 : options.min_confidence.value_or(0)};
  const auto describe = [&](size_t /*worker*/, size_t begin, size_t end) {
    Comparer comparer(index, columns);
    constexpr size_t kAhead = 8;
    // These need comparing, which is quicker in a run.
    std::vector<RecordId> joined;
    for (RecordId record = begin; record < end; ++record) {
      report.Prefetch(std::min<size_t>(record + kAhead, end - 1), grouping);
      labels[record] == record ? report.Describe(record, comparer, grouping)
                               : joined.push_back(record);
    }
    for (size_t i = 0; i < joined.size(); ++i) {
      const auto after = [&](size_t ahead) {
        return joined[std::min(i + ahead, joined.size() - 1)];
      };
      index.PrefetchAhead(after);
      index.PrefetchAhead([&](size_t ahead) { return labels[after(ahead)]; });
      report.Prefetch(after(1), grouping);
      report.Describe(joined[i], comparer, grouping);
    }
  };
  AKIN_RETURN_IF_ERROR(ParallelFor(index.record_count(), 2048, work, describe));
  if (options.pairs) AKIN_RETURN_IF_ERROR(ListPairs(report, columns, work, grouping));
  if (!options.trial_thresholds.empty()) {
    AKIN_ASSIGN_OR_RETURN(grouping.trial_groups,
                          CountStars(index, columns, std::move(graph), limits, order,
                                     options.trial_thresholds, work));
  }
  return grouping;
}

float UntunedLogOdds(const Edge& edge) {
  constexpr double kLeastDoubt = 1e-4;
  constexpr double kMostWhenApart = 0.05;
  const double probability = std::clamp<double>(edge.probability, kLeastDoubt,
                                                edge.is_apart ? kMostWhenApart : 1 - kLeastDoubt);
  return static_cast<float>(std::log(probability / (1 - probability)));
}

absl::Status ApplyLinkOffsets(const Calibration& calibration, const Work& work, Graph& graph) {
  Stage offsets;
  bool is_tuned = false;
  for (const auto& [name, offset] : calibration) {
    if (!name.starts_with(kLinkPrefix)) continue;
    const size_t signal = FindSignal(std::string_view(name).substr(kLinkPrefix.size()));
    if (signal == kSignals.size()) continue;
    offsets.weights.values[signal] = static_cast<float>(offset);
    is_tuned = true;
  }
  if (!is_tuned || graph.columns.empty()) return absl::OkStatus();

  const EmParameters parameters(graph);
  std::vector<float> tuned(graph.edges.size());
  AKIN_RETURN_IF_ERROR(ParallelFor(tuned.size(), 8192, work, [&](size_t, size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      tuned[i] = static_cast<float>(
          Logistic(UntunedLogOdds(graph.edges[i]) + offsets.Score(parameters.SignalsOf(i))));
    }
  }));
  for (size_t i = 0; i < tuned.size(); ++i) {
    if (graph.edges[i].is_settled) continue;
    graph.edges[i].probability = tuned[i];
    if (tuned[i] >= 0.5F) graph.edges[i].is_apart = false;
  }
  return absl::OkStatus();
}

absl::Status ScoreEdges(const Calibration& calibration, const Work& work, Graph& graph) {
  AKIN_RETURN_IF_ERROR(LearnProbabilities(Model::Fitted().link, kLearningRounds, work, graph));
  return ApplyLinkOffsets(calibration, work, graph);
}

}  // namespace akin
