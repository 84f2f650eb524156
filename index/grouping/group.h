// Finds the rows of a table that are the same thing.

#ifndef AKIN_INDEX_GROUPING_GROUP_H_
#define AKIN_INDEX_GROUPING_GROUP_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "base/rows.h"
#include "index/neighbours/neighbours.h"
#include "index/search/index.h"

namespace akin {

// How a group's canonical row is picked. Ties go to the more typical row.
enum class Canonical : uint8_t {
  kTypical,   // The most like the others, and the most fully spelled.
  kFrequent,  // The one with the most copies.
  kComplete,  // The one with the fewest blank cells.
  kHighest,   // By GroupOptions::canonical_column: as numbers where they are, else as text.
  kLowest,
};

struct GroupOptions {
  // Every member is at least this similar to its canonical row. Unset: akin learns from the table
  // which rows are the same thing.
  std::optional<double> threshold;
  // The same for each of Definition::columns. Empty for no limits.
  std::vector<double> column_thresholds;
  // Without `threshold`: a row stays out of a group of which it is less sure than this.
  std::optional<double> min_confidence;
  Canonical canonical = Canonical::kTypical;
  // Any column of the header. Blank cells come last.
  std::string canonical_column;
  // Compares every pair of rows instead of searching the index.
  bool exhaustive = false;
  // Tests lower it, to group a small table as a large one is.
  size_t small_table = kSmallTableToGroup;
  // Whether to fill in Grouping::pairs.
  bool pairs = false;
  // Those to fill in Grouping::trial_groups for.
  std::vector<double> trial_thresholds;
};

struct Grouping {
  struct Member {
    // The position of this row's canonical row.
    uint32_t canonical = 0;
    // To the canonical row, whose own are 1. Rounded, as in a lookup.
    double similarity = 1;
    // The probability that the row belongs in this group.
    double confidence = 1;
  };

  // Two rows that were compared. `a` is the earlier.
  struct ScoredPair {
    uint32_t a = 0;
    uint32_t b = 0;
    double similarity = 1;
    double confidence = 1;
    // For each fuzzy column.
    std::vector<double> column_similarities;
  };

  // The similarity of each fuzzy column of `row` to that of its canonical row.
  std::span<const double> ColumnSimilarities(size_t row) const {
    return std::span(column_similarities).subspan(row * fuzzy_columns, fuzzy_columns);
  }

  // One for each row, in order.
  std::vector<Member> members;
  size_t fuzzy_columns = 0;
  std::vector<double> column_similarities;
  // In the order of their rows: the compared pairs that are in one group, or are near misses. Of
  // rows that are equal once normalised, one stands for all, and each other is paired with it.
  std::vector<ScoredPair> pairs;
  // The number of groups that each trial threshold gives, among the pairs that were compared.
  std::vector<uint32_t> trial_groups;
};

// Groups the rows of `table`. Neither their order nor the number of threads changes the groups.
absl::StatusOr<Grouping> Group(const Index& table, const GroupOptions& options,
                               const Work& work = {});

struct MergedGroups {
  // For each group, in the order of the canonical rows: that row, with each blank cell filled with
  // the value that most members have.
  Rows rows;
  std::vector<uint32_t> canonical;
  std::vector<uint32_t> sizes;
};

MergedGroups Merge(const Index& table, const Grouping& grouping);

struct Edge;
struct Graph;

// How the names of the offsets from labelled pairs start, in a Calibration.
inline constexpr std::string_view kLinkPrefix = "link.";

// What those offsets are added to. It is finite even for an edge that is hopeless or kept apart by
// a conflict, so that enough labels can overrule either.
float UntunedLogOdds(const Edge& edge);

// For a graph whose probabilities have been learned. The offsets take no part in that learning,
// where they would feed on themselves and do other than they were fitted to.
absl::Status ApplyLinkOffsets(const Calibration& calibration, const Work& work, Graph& graph);

// Gives the edges their probabilities: learns them, and then applies the offsets.
absl::Status ScoreEdges(const Calibration& calibration, const Work& work, Graph& graph);

}  // namespace akin

#endif  // AKIN_INDEX_GROUPING_GROUP_H_
