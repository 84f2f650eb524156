// The compared pairs of a table's records, and what was found of each.

#ifndef AKIN_INDEX_GROUPING_GRAPH_H_
#define AKIN_INDEX_GROUPING_GRAPH_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "index/grouping/chance.h"
#include "index/neighbours/neighbours.h"
#include "index/search/index.h"
#include "index/tokens/flat.h"
#include "index/tokens/token_index.h"
#include "matcher/align/aligner.h"
#include "matcher/align/alignment.h"

namespace akin {

// What two rows must pass to be put together.
struct Limits {
  bool Allow(const Alignment& alignment) const;
  // Whether numbers, at least, do not keep them apart.
  bool AllowNumbers(const Alignment& alignment) const;
  // The parts of those two that hold for any threshold.
  bool PassesColumns(const Alignment& alignment) const;
  bool NumbersAgree(const Alignment& alignment) const;

  double threshold = 0;
  // For each fuzzy column.
  std::vector<double> column_thresholds;
  // Whether the user left it open what a difference in the column's numbers means.
  std::vector<bool> has_open_numbers;
  // Such a difference keeps rows apart, as it does in any grouping by a threshold.
  bool numbers_must_agree = false;
};

// A pair that is less likely than this is of no interest to anyone.
inline constexpr float kLeastNearMiss = 0.01F;

struct Edge {
  static constexpr uint8_t kNoConflict = UINT8_MAX;

  // Nothing that the table could show would make it a duplicate.
  bool is_hopeless() const {
    return (prior < -9 || (similarity == 0 && prior < -3)) && subject_covered < 0.5F;
  }
  RecordId Other(RecordId record) const { return record == pair.a ? pair.b : pair.a; }

  Pair pair;
  float similarity = 0;
  // The log-odds of a duplicate, by the fitted weights alone.
  float prior = 0;
  // The probability of a duplicate, by all that is known.
  float probability = 0;
  // Signals that the table must not be able to explain away.
  float subject_covered = 0;
  float renamed = 0;
  float only_filler_shared = 0;
  // The column in which the kinds find two things, if any.
  uint8_t conflict = kNoConflict;
  // See Conflict.
  bool is_decisive : 1 = false;
  bool may_be_slip : 1 = false;
  // That conflict keeps the records apart, since it is decisive and the table's duplicates seldom
  // have one like it.
  bool is_apart : 1 = false;
  // By Limits::Allow(), PassesColumns() and NumbersAgree().
  bool allowed : 1 = true;
  bool passes_columns : 1 = true;
  bool numbers_agree : 1 = true;
  // It was scored earlier, and is here only as evidence about other edges.
  bool is_settled : 1 = false;
};

// Compares two records. `levels` gets one for each column.
Edge CompareRecords(Pair pair, Comparer& comparer, const Limits& limits, std::span<Level> levels);

// What one round of learning found out about a table as a whole.
struct TableStatistics {
  struct ColumnWeights {
    // The log of the share of duplicates that agree so far: Fellegi and Sunter's m.
    ByLevel log_share;
    // That, less the same for the near pairs that are no duplicates.
    ByLevel worth;
    // The log of the share of duplicates that agree this little, or less.
    ByLevel surprise;
    bool tolerates_conflict = false;
  };

  std::vector<ColumnWeights> columns;
  float duplicate_rate = 0;
  // Of a random pair.
  float prior_odds = 0;
  // The conflicts that may be slips are slips.
  bool tolerates_slips = false;
};

struct Graph {
  // Compares each record with its neighbours, and with the likely duplicates of its likely
  // duplicates.
  static absl::StatusOr<Graph> Of(const Index& table, NeighbourSearch search, const Limits& limits,
                                  const Work& work);

  bool is_ledger() const { return ledger >= 0.5F; }

  // Fills in `columns`, given `ledger`.
  void WeighColumns(const Definition& definition, bool by_text = false);

  // Two dirty copies of one record can be too far apart for a search. These are the pairs, in
  // order, that are not yet edges and have a likely duplicate in common.
  std::vector<Pair> SecondNeighbours() const;

  // Fills in `incident`.
  void Connect(size_t records);

  std::span<const Level> LevelsOf(size_t edge) const {
    return std::span(levels).subspan(edge * columns.size(), columns.size());
  }

  // As pairs are weighed. In a ledger, those beside the subject count for less than the user said.
  std::vector<FuzzyColumn> columns;
  // From 0 to 1: how far the table looks like one whose other columns describe a row and not its
  // subject, as those of invoices do.
  float ledger = 0;
  ChanceAgreement chance;
  std::vector<Edge> edges;
  std::vector<Level> levels;
  // For each record, its edges, in the order of their other records.
  Lists<uint32_t> incident;
  // For each round of learning.
  std::vector<TableStatistics> statistics;
  // It has only some of a table's records, so `statistics` are given and not learnt.
  bool is_partial = false;
};

}  // namespace akin

#endif  // AKIN_INDEX_GROUPING_GRAPH_H_
