// Keeps entities current through changes, by regrouping only what those touch.

#ifndef AKIN_INDEX_ENTITIES_RELINK_H_
#define AKIN_INDEX_ENTITIES_RELINK_H_

#include <cstdint>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "base/rows.h"
#include "index/entities/state.h"
#include "index/search/index.h"

namespace akin {

// Each gives the number of rows that went from one entity to another.

// See Resolution::Change(). It learns afresh, from all the rows, if what was learnt no longer fits:
// the kinds have changed, or the table has doubled while it was small or in one batch.
absl::StatusOr<uint64_t> FollowRows(const Index& index, const Rows& removed, const Rows& added,
                                    uint64_t version, const Work& work, ResolutionState& state);

// For the rows whose decisions have changed.
uint64_t FollowDecisions(const Index& index, std::span<const std::string> keys, uint64_t version,
                         ResolutionState& state);

}  // namespace akin

#endif  // AKIN_INDEX_ENTITIES_RELINK_H_
