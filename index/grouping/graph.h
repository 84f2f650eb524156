// The compared pairs of a table's records, and what was found of each.

#ifndef AKIN_INDEX_GROUPING_GRAPH_H_
#define AKIN_INDEX_GROUPING_GRAPH_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "index/grouping/neighbours.h"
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

  double threshold = 0;
  // For each fuzzy column.
  std::vector<double> column_thresholds;
  std::vector<bool> numbers_must_agree;
};

struct Edge {
  RecordId Other(RecordId record) const { return record == pair.a ? pair.b : pair.a; }

  Pair pair;
  float similarity = 0;
  // The log-odds of a duplicate, by the fitted weights alone.
  float prior = 0;
  // The probability of a duplicate, by all that is known.
  float probability = 0;
  // Signals that the table must not be able to explain away.
  float renamed = 0;
  float only_filler_shared = 0;
  float other_street = 0;

  float only_numbers_differ = 0;
  bool allowed = true;
};

// How far one column of a pair agrees.
struct Agreement {
  enum Level : uint8_t { kBlank, kDifferent, kPartial, kClose, kEqual, kLevels };
};

struct Graph {
  // Compares each record with its neighbours, and with the likely duplicates of its likely
  // duplicates.
  static absl::StatusOr<Graph> Of(const TokenIndex& index, std::span<const FuzzyColumn> columns,
                                  NeighbourSearch search, const Limits& limits, const Work& work);

  // Fills in `incident`.
  void Connect(size_t records);

  std::span<const Agreement::Level> AgreementsOf(size_t edge) const {
    return std::span(agreements).subspan(edge * columns, columns);
  }

  size_t columns = 0;
  std::vector<Edge> edges;
  std::vector<Agreement::Level> agreements;
  // For each record, its edges, in the order of their other records.
  Lists<uint32_t> incident;
};

}  // namespace akin

#endif  // AKIN_INDEX_GROUPING_GRAPH_H_
