#include "index/grouping/learner.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/processor.h"
#include "base/status.h"

namespace akin {
namespace {

constexpr size_t kMostEdgesSampled = 200'000;
constexpr float kLikelyEnough = 0.05F;
// Too little to join two groups.
constexpr float kMostIfDoubtful = 0.35F;

float Likelihood(const Edge& edge) {
  return edge.probability > kLikelyEnough ? edge.probability : 0;
}

// J Tarbuck is as like John as Jane, who are two people, so neither link is likelier than not.
void DoubtAmbiguousRecords(Graph& graph) {
  constexpr size_t kMostNeighbours = 64;
  constexpr float kAsLikely = 0.6F;
  std::vector<uint32_t> doubtful;
  for (const Edge& apart : graph.edges) {
    const auto [a, b] = apart.pair;
    // Titles conflict by a mere slip in a code too often for this.
    if (!apart.is_apart || graph.columns[apart.conflict].kind == ColumnKind::kText ||
        std::max(graph.incident[a].size(), graph.incident[b].size()) > kMostNeighbours)
      continue;
    for (const uint32_t i : graph.incident[a]) {
      const Edge& first = graph.edges[i];
      if (first.probability <= kMostIfDoubtful || first.is_apart) continue;
      for (const uint32_t j : graph.incident[b]) {
        const Edge& second = graph.edges[j];
        if (second.Other(b) != first.Other(a) || second.is_apart ||
            std::abs(first.prior - second.prior) > kAsLikely)
          continue;
        if (second.probability > kMostIfDoubtful) doubtful.insert(doubtful.end(), {i, j});
      }
    }
  }
  for (const uint32_t i : doubtful) graph.edges[i].probability = kMostIfDoubtful;
}

}  // namespace

EmParameters::EmParameters(const Graph& graph, size_t round)
    : graph_(graph), records_(graph.incident.size()) {
  for (const Edge& edge : graph.edges) {
    for (const RecordId id : {edge.pair.a, edge.pair.b}) {
      records_[id].best_prior = std::max(records_[id].best_prior, edge.prior);
      records_[id].duplicates += Likelihood(edge);
    }
  }
  likely_ = Lists<Duplicate>::Collect(records_.size(), [&](auto add) {
    for (const Edge& edge : graph.edges) {
      if (Likelihood(edge) == 0) continue;
      add(edge.pair.a, Duplicate{edge.pair.b, edge.probability});
      add(edge.pair.b, Duplicate{edge.pair.a, edge.probability});
    }
  });
  subject_ = std::ranges::find_if(graph.columns, &FuzzyColumn::subject) - graph.columns.begin();
  if (graph.is_partial) {
    table_ = graph.statistics[std::min(round, graph.statistics.size() - 1)];
  } else {
    LearnTable();
  }
}

void EmParameters::LearnTable() {
  // One huge group must not make a table seem full of duplicates.
  constexpr float kMostCounted = 6;
  double grouped = 0;
  for (const Record& record : records_) grouped += std::min(record.duplicates, kMostCounted) / 2;
  const auto count = static_cast<double>(records_.size() + 10);
  table_.prior_odds = static_cast<float>(std::log((grouped + 3) / (count * count / 2)));
  table_.duplicate_rate = static_cast<float>(std::log((grouped + 3) / count));

  LearnColumns();
  std::vector<bool> has_conflict(table_.columns.size());
  for (const Edge& edge : graph_.edges) {
    if (edge.conflict != Edge::kNoConflict) has_conflict[edge.conflict] = true;
  }
  for (size_t column = 0; column < table_.columns.size() && table_.columns.size() > 2; ++column) {
    if (has_conflict[column]) LearnTolerance(column);
  }
  if (subject_ < has_conflict.size() && has_conflict[subject_]) LearnSlips();
}

void EmParameters::LearnColumns() {
  const size_t columns = graph_.columns.size();
  std::vector<ByLevel> of_duplicates(columns, {{0, 0.5, 0.5, 1, 3}});
  std::vector<ByLevel> of_others(columns);
  for (size_t i = 0; i < graph_.edges.size(); ++i) {
    const double probability = graph_.edges[i].probability;
    const Pair pair = graph_.edges[i].pair;
    // The pairs of a large group are many, and must not outvote the other groups.
    const double vote = probability > 0 ? probability / std::max({1.0F, records_[pair.a].duplicates,
                                                                  records_[pair.b].duplicates})
                                        : 0;
    for (size_t column = 0; const Level level : graph_.LevelsOf(i)) {
      of_duplicates[column][level] += vote;
      of_others[column++][level] += 1 - probability;
    }
  }
  // A search for duplicates brings few other pairs, and odd ones. So those count only beside as
  // many pairs of the usual kind as there are duplicates.
  constexpr ByLevel kUsual{{0, 0.55, 0.2, 0.07, 0.18}};
  table_.columns.resize(columns);
  for (size_t column = 0; column < columns; ++column) {
    const double duplicates = of_duplicates[column].total();
    double at_most = 0;
    for (const Level level : ByLevel::kFilled) {
      const double m = of_duplicates[column][level] / duplicates;
      const double u = (of_others[column][level] + duplicates * kUsual[level]) /
                       (of_others[column].total() + duplicates);
      at_most += m;
      table_.columns[column].log_share[level] = std::log(m);
      table_.columns[column].worth[level] = std::log(m / u);
      table_.columns[column].surprise[level] = std::log(at_most);
    }
  }
}

// The columns of one address move together: who shares a postcode shares a town. So beside the one
// that proves most, the others count for little.
float EmParameters::MatchOdds(size_t edge, size_t except) const {
  constexpr double kWorthOfRelated = 0.25;
  const Pair pair = graph_.edges[edge].pair;
  double odds = table_.prior_odds;
  double most = 0;
  for (size_t column = 0; const Level level : graph_.LevelsOf(edge)) {
    const FuzzyColumn& of = graph_.columns[column];
    if (!of.continues || of.kind != ColumnKind::kAddress) most = 0;
    if (level != Level::kBlank && column != except) {
      const float by_chance = level == Level::kEqual
                                  ? std::max(graph_.chance.LogFrequency(pair.a, column),
                                             graph_.chance.LogFrequency(pair.b, column))
                                  : graph_.chance.LogShare(column, level);
      const double weight = table_.columns[column].log_share[level] - by_chance;
      // The street is evidence of its own, whatever the town.
      const bool is_street = column + 1 < table_.columns.size() && !of.continues;
      odds += weight - (1 - kWorthOfRelated) * std::clamp(weight, 0.0, most);
      if (!is_street) most = std::max(most, weight);
    }
    ++column;
  }
  return static_cast<float>(odds);
}

// Among the pairs that the other columns call duplicates, some have a conflict in this one. They
// are errors, and not twins or next year's issue, if the table has errors in all its columns at a
// like rate, and if these pairs have no more of those than the rest do.
void EmParameters::LearnTolerance(size_t column) {
  constexpr double kFewestConflicts = 10;
  constexpr double kMostTimesOtherErrors = 4;
  struct Rates {
    double Of(size_t other) const { return differing[other] / std::max(filled[other], 1.0); }

    double pairs = 0;
    std::vector<double> filled;
    std::vector<double> differing;
  };
  const size_t columns = table_.columns.size();
  Rates with{0, std::vector<double>(columns), std::vector<double>(columns)};
  Rates without = with;
  const size_t stride = graph_.edges.size() / kMostEdgesSampled + 1;
  for (size_t i = 0; i < graph_.edges.size(); i += stride) {
    if (MatchOdds(i, column) < 0) continue;
    Rates& rates = graph_.edges[i].conflict == column ? with : without;
    ++rates.pairs;
    for (size_t other = 0; const Level level : graph_.LevelsOf(i)) {
      rates.filled[other] += level != Level::kBlank ? 1 : 0;
      rates.differing[other++] += level == Level::kDifferent || level == Level::kPartial ? 1 : 0;
    }
  }
  if (with.pairs < kFewestConflicts) return;
  std::vector<double> error_rates;
  for (size_t other = 0; other < columns; ++other) {
    if (other == column || without.filled[other] < kFewestConflicts) continue;
    // Where these columns agree there is no conflict, so they say nothing about its cause.
    const ColumnKind kind = graph_.columns[other].kind;
    const bool can_outweigh = kind == ColumnKind::kCode ||
                              (kind == ColumnKind::kEmail && !graph_.columns[column].subject);
    if (!can_outweigh && !graph_.columns[other].subject &&
        with.Of(other) > without.Of(other) * 1.3 + 0.15)
      return;
    error_rates.push_back(without.Of(other));
  }
  if (error_rates.size() < 2) return;
  std::ranges::sort(error_rates);
  const double usual = error_rates[(error_rates.size() - 1) / 2];
  table_.columns[column].tolerates_conflict =
      with.pairs / (with.pairs + without.pairs) <= kMostTimesOtherErrors * usual;
}

// Jay and Jan Miller at one address are twins, or a slip. Few relatives have names so alike, so
// where these pairs far outnumber the other relatives, they are slips. That needs a table with many
// more typos that are not themselves names.
void EmParameters::LearnSlips() {
  constexpr size_t kFewest = 20;
  constexpr size_t kLeastTimesRelatives = 3;
  constexpr size_t kLeastPlainForEach = 10;
  size_t alike = 0;
  size_t relatives = 0;
  size_t plain = 0;
  const size_t stride = graph_.edges.size() / kMostEdgesSampled + 1;
  for (size_t i = 0; i < graph_.edges.size(); i += stride) {
    const Edge& edge = graph_.edges[i];
    const Level level = graph_.LevelsOf(i)[subject_];
    if (level == Level::kEqual || level == Level::kDifferent || MatchOdds(i, subject_) < 0)
      continue;
    if (edge.conflict == Edge::kNoConflict) {
      plain += level == Level::kClose ? 1 : 0;
    } else if (edge.conflict == subject_ && edge.is_decisive) {
      ++(edge.may_be_slip ? alike : relatives);
    }
  }
  table_.tolerates_slips = alike >= std::max(kFewest, kLeastTimesRelatives * relatives) &&
                           plain >= kLeastPlainForEach * alike;
}

// The expected number of records that are duplicates of both.
float EmParameters::CommonNeighbours(Pair pair) const {
  if (likely_[pair.a].size() > likely_[pair.b].size()) std::swap(pair.a, pair.b);
  std::span<const Duplicate> theirs = likely_[pair.b];
  float common = 0;
  for (const auto [third, probability] : likely_[pair.a]) {
    theirs = {std::ranges::lower_bound(theirs, third, {}, &Duplicate::record), theirs.end()};
    if (theirs.empty()) break;
    if (theirs.front().record == third) common += probability * theirs.front().probability;
  }
  return common;
}

void EmParameters::Prefetch(size_t edge) const {
  const RecordId b = graph_.edges[edge].pair.b;
  PrefetchLine(&records_[b]);
  PrefetchLine(&likely_.starts[b]);
  graph_.chance.Prefetch(b);
}

Signals EmParameters::SignalsOf(size_t edge) const {
  constexpr float kDecisive = 12;
  // About what the prior loses by taking a slip for another name.
  constexpr float kCostOfConflict = 7;
  const Edge& pair = graph_.edges[edge];
  const Record& a = records_[pair.pair.a];
  const Record& b = records_[pair.pair.b];
  Signals signals;
  signals["base"] = 1;
  const float prior = pair.prior + (IsSlip(pair) ? kCostOfConflict : 0);
  signals["prior"] = prior;

  signals["subject_input_covered"] = pair.subject_covered;
  signals["recurring_subject"] = graph_.ledger * pair.subject_covered;
  signals["renamed"] = pair.renamed;
  signals["only_filler_shared"] = pair.only_filler_shared;
  if (pair.conflict != Edge::kNoConflict && !IsSlip(pair))
    signals[IsInConflict(pair) ? Signal("conflict") : Signal("tolerated_conflict")] = 1;
  signals["duplicate_rate"] = table_.duplicate_rate;
  signals["match_odds"] = std::clamp(MatchOdds(edge), -kDecisive, kDecisive);
  signals["subject_frequency"] = std::min(graph_.chance.LogCount(pair.pair.a, subject_),
                                          graph_.chance.LogCount(pair.pair.b, subject_));

  for (size_t column = 0; const Level level : graph_.LevelsOf(edge)) {
    signals["agreement"] += static_cast<float>(table_.columns[column].worth[level]);
    signals["rarest_conflict"] = std::min(
        signals["rarest_conflict"], static_cast<float>(table_.columns[column++].surprise[level]));
  }
  signals["agreement"] = std::clamp(signals["agreement"], -kDecisive, kDecisive);

  const auto [second, best] = std::minmax(a.best_prior, b.best_prior);
  signals["behind_best"] = std::log(1 + std::max(0.0F, best - prior));
  signals["behind_second"] = std::log(1 + std::max(0.0F, second - prior));
  const float fewer = std::max(0.0F, FewerDuplicates(pair) - Likelihood(pair));

  signals["fewer_duplicates"] = std::log(1 + fewer);

  if (fewer > kLikelyEnough / 2)
    signals["common_neighbours"] = CommonNeighbours(pair.pair) / (fewer + 0.5F);
  return signals;
}

absl::Status LearnProbabilities(const Stage& link, int rounds, const Work& work, Graph& graph) {
  constexpr size_t kAhead = 8;
  constexpr float kLeastForReissue = 0.4F;
  constexpr float kOftenCited = 4;
  for (Edge& edge : graph.edges) {
    if (!edge.is_settled) edge.probability = static_cast<float>(Logistic(edge.prior));
  }
  if (!graph.is_partial) graph.statistics.clear();
  const ColumnKind only_kind =
      graph.columns.size() == 1 ? graph.columns.front().kind : ColumnKind::kText;
  const bool is_identifier = only_kind == ColumnKind::kPhone || only_kind == ColumnKind::kEmail ||
                             only_kind == ColumnKind::kCode || only_kind == ColumnKind::kDate;
  std::vector<float> next(graph.edges.size());
  for (int round = 0; round < rounds && !graph.columns.empty(); ++round) {
    const EmParameters parameters(graph, round);
    if (!graph.is_partial) graph.statistics.push_back(parameters.statistics());
    AKIN_RETURN_IF_ERROR(
        ParallelFor(next.size(), 8192, work, [&](size_t, size_t begin, size_t end) {
          for (size_t i = begin; i < end; ++i) {
            parameters.Prefetch(std::min(i + kAhead, end - 1));
            const bool is_skipped = graph.edges[i].is_hopeless() || graph.edges[i].is_settled;
            next[i] =
                is_skipped ? 0 : static_cast<float>(Logistic(link.Score(parameters.SignalsOf(i))));
          }
        }));
    for (size_t i = 0; i < next.size(); ++i) {
      Edge& edge = graph.edges[i];
      if (edge.is_settled) continue;
      edge.probability = next[i];
      // A work that is cited often is given in several years, so there the model has the last word.
      const bool is_reissue =
          edge.conflict != Edge::kNoConflict && !graph.columns[edge.conflict].subject &&
          next[i] >= kLeastForReissue && parameters.FewerDuplicates(edge) >= kOftenCited;
      const bool is_in_conflict = parameters.IsInConflict(edge) && !is_reissue;
      edge.is_apart = is_in_conflict && edge.is_decisive;
      if (is_in_conflict) edge.probability = std::min(edge.probability, kMostIfDoubtful);
      // One number in two formats is as good as a copy, and so is one name in a ledger.
      if ((is_identifier || graph.is_ledger()) && edge.subject_covered > 0.94F &&
          edge.conflict == Edge::kNoConflict)
        edge.probability = std::max(edge.probability, 0.99F);
    }
  }
  DoubtAmbiguousRecords(graph);
  return absl::OkStatus();
}

}  // namespace akin
