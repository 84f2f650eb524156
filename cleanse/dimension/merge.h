// Brings a dimension up to date, with a few statements that each change many rows.

#ifndef AKIN_CLEANSE_DIMENSION_MERGE_H_
#define AKIN_CLEANSE_DIMENSION_MERGE_H_

#include <cstdint>
#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "cleanse/dimension/spec.h"
#include "table/sql/connection.h"

namespace akin::cleanse::dimension {

// Applies what Compare() found, and drops its temporary tables. Gives the number of rows with each
// outcome, and of members "closed".
absl::StatusOr<std::map<std::string, uint64_t>> Merge(const Spec& spec,
                                                      sql::Connection& connection);

}  // namespace akin::cleanse::dimension

#endif  // AKIN_CLEANSE_DIMENSION_MERGE_H_
