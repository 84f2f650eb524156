// Compares the input with a dimension, inside its database, and finds the outcome of each row.

#ifndef AKIN_CLEANSE_DIMENSION_COMPARE_H_
#define AKIN_CLEANSE_DIMENSION_COMPARE_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "cleanse/dimension/spec.h"
#include "cleanse/job/step.h"
#include "table/sql/connection.h"

namespace akin::cleanse::dimension {

// Takes rows of the step's input, and the place of each. Gives the positions of those that change a
// fixed column, in order, or fails at the first unless `may_reject`. It changes nothing, but leaves
// the temporary tables that Merge() works from:
//
//   akin_given     the values of the run
//   akin_incoming  akin_row, and the attributes with the dimension's own types
//   akin_changes   akin_row, the `surrogate` of its member's latest row, and its `outcome`:
//                  inserted, versioned, updated, filled, unchanged or rejected
absl::StatusOr<std::vector<uint64_t>> Compare(const Spec& spec, sql::Connection& connection,
                                              const sql::RowFeed& rows,
                                              std::span<const Place> places, bool may_reject);

}  // namespace akin::cleanse::dimension

#endif  // AKIN_CLEANSE_DIMENSION_COMPARE_H_
