// Finds the records that are worth comparing with some new ones.

#ifndef AKIN_INDEX_ENTITIES_NEIGHBOUR_SEARCH_H_
#define AKIN_INDEX_ENTITIES_NEIGHBOUR_SEARCH_H_

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "index/neighbours/neighbours.h"
#include "index/tokens/layers.h"
#include "matcher/align/fuzzy_column.h"

namespace akin {

// As FindNeighbours(), but for `records` alone, and in both layers. With `by_subject_too`, each
// also meets a few that have its subject and little else. The pairs are distinct, and in order.
absl::StatusOr<std::vector<Pair>> FindNeighboursOf(std::span<const RecordId> records,
                                                   const Layers& layers,
                                                   std::span<const FuzzyColumn> columns,
                                                   bool by_subject_too, const Work& work);

}  // namespace akin

#endif  // AKIN_INDEX_ENTITIES_NEIGHBOUR_SEARCH_H_
