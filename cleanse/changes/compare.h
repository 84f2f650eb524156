// The net changes of a table that cannot capture its own, such as a file.

#ifndef AKIN_CLEANSE_CHANGES_COMPARE_H_
#define AKIN_CLEANSE_CHANGES_COMPARE_H_

#include <cstddef>
#include <vector>

#include "absl/status/status.h"
#include "cleanse/changes/state.h"
#include "cleanse/report/progress.h"
#include "table/core/table.h"

namespace akin::cleanse {

// Compares `table` with the rows that `state` knows, and makes those the same. The differences
// become pending: the deletes, and then the rest in the table's order. A key that is blank, or
// comes twice, is an error.
absl::Status CompareWithState(TableReader& table, const std::vector<size_t>& key, State& state,
                              Progress& progress);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_CHANGES_COMPARE_H_
