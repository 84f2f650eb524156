// The matching of greatest weight in a sparse bipartite graph.

#ifndef AKIN_INDEX_ASSIGNMENT_BEST_MATCHING_H_
#define AKIN_INDEX_ASSIGNMENT_BEST_MATCHING_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "index/assignment/bipartite_graph.h"

namespace akin {

inline constexpr uint32_t kNoEdge = UINT32_MAX;

// Tests lower them.
struct MatchingLimits {
  // How many rows the searches may visit: so many in all, and so many more for each input.
  int64_t visits = 4'000'000;
  int64_t visits_per_input = 32;
};

// For each input, its edge or kNoEdge. No two of the edges share a row, and none has a weight of 0
// or less. Of inputs that tie for a row, the earlier keeps it.
//
// The total weight is the greatest possible unless the limits are reached. A search then settles
// for the best exchange that it has found, so the time is nearly linear for any graph.
absl::StatusOr<std::vector<uint32_t>> BestMatching(const BipartiteGraph& graph,
                                                   std::span<const int32_t> weights,
                                                   const Work& work = {},
                                                   const MatchingLimits& limits = {});

}  // namespace akin

#endif  // AKIN_INDEX_ASSIGNMENT_BEST_MATCHING_H_
