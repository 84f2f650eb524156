// Finds the pairs of records that are worth comparing.

#ifndef AKIN_INDEX_NEIGHBOURS_NEIGHBOURS_H_
#define AKIN_INDEX_NEIGHBOURS_NEIGHBOURS_H_

#include <compare>
#include <cstddef>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "index/search/retriever.h"
#include "index/tokens/token_index.h"
#include "matcher/align/aligner.h"

namespace akin {

// So few records are quicker to compare than to search.
inline constexpr size_t kFewRecordsToPair = 48;

// Up to this many records, a table can afford a search for the neighbours of each.
inline constexpr size_t kSmallTableToGroup = 10'000;

// a < b.
struct Pair {
  static Pair Of(RecordId x, RecordId y) { return x < y ? Pair{x, y} : Pair{y, x}; }
  auto operator<=>(const Pair&) const = default;

  RecordId a = 0;
  RecordId b = 0;
};

void SortDistinct(std::vector<Pair>& pairs);

struct NeighbourSearch {
  // Compare each record with every other to find its neighbours.
  bool exhaustive = false;
  // Rows are to be grouped by their text, so pairs with only common words in common matter too.
  bool by_text = false;
  // Among more records than this, neighbours are found by blocks.
  size_t small_table = kSmallTableToGroup;
  // With `by_text`, the similarity from which rows are grouped.
  double threshold = 0;
};

// For the neighbours of one record of a small table.
SearchLimits NeighbourLimits(const QueryTerms& query);

// Each record brings a bounded number of its nearest neighbours, so that no common value can make
// the work quadratic. The pairs are distinct, and in order.
absl::StatusOr<std::vector<Pair>> FindNeighbours(const TokenIndex& index,
                                                 std::span<const FuzzyColumn> columns,
                                                 NeighbourSearch search, const Work& work);

}  // namespace akin

#endif  // AKIN_INDEX_NEIGHBOURS_NEIGHBOURS_H_
