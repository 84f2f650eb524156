// Grouping by a threshold.

#ifndef AKIN_INDEX_GROUPING_STARS_H_
#define AKIN_INDEX_GROUPING_STARS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "index/grouping/canonical.h"
#include "index/grouping/graph.h"
#include "index/tokens/token_index.h"

namespace akin {

// Joins groups, the most similar records first, for as long as one record of the two groups passes
// `limits` with every other. So groups cannot chain. Each label is that canonical record.
absl::StatusOr<Labels> GroupIntoStars(const TokenIndex& index, std::span<const FuzzyColumn> columns,
                                      const Graph& graph, const Limits& limits,
                                      CanonicalOrder& order, const Work& work);

// The number of groups that GroupIntoStars() makes at each of `thresholds`, the rows with no words
// included. `graph` may have been made for any threshold, or for none.
absl::StatusOr<std::vector<uint32_t>> CountStars(const TokenIndex& index,
                                                 std::span<const FuzzyColumn> columns, Graph graph,
                                                 Limits limits, CanonicalOrder& order,
                                                 std::span<const double> thresholds,
                                                 const Work& work);

}  // namespace akin

#endif  // AKIN_INDEX_GROUPING_STARS_H_
