// Entities from a whole table.

#ifndef AKIN_INDEX_ENTITIES_REGROUP_H_
#define AKIN_INDEX_ENTITIES_REGROUP_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "index/entities/state.h"
#include "index/search/index.h"

namespace akin {

// Learns from all the rows of `index`, which has nothing pending, and makes `state` theirs. Gives
// the number of rows that went from one entity to another.
absl::StatusOr<uint64_t> RegroupAll(const Index& index, uint64_t version, const Work& work,
                                    ResolutionState& state);

// Gives `state` the rows, groups and links of `groups`, and what it learnt, but keeps its own ids.
void AdoptGroups(const ResolutionState& groups, uint64_t version, ResolutionState& state);

// Ends every entity.
void EndEntities(uint64_t version, ResolutionState& state);

}  // namespace akin

#endif  // AKIN_INDEX_ENTITIES_REGROUP_H_
