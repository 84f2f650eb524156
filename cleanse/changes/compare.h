// The net changes of a table that cannot capture its own, such as a file.

#ifndef AKIN_CLEANSE_CHANGES_COMPARE_H_
#define AKIN_CLEANSE_CHANGES_COMPARE_H_

#include <cstddef>
#include <vector>

#include "absl/status/status.h"
#include "cleanse/changes/state.h"
#include "cleanse/job/job.h"
#include "table/core/table.h"

namespace akin::cleanse {

// Compares `table` with the rows that `state` knows, and makes those the same. The differences
// become pending: the deletes, and then the rest in the table's order. A key that is blank, or
// comes twice, is an error, and so is a table that has lost most of its rows.
absl::Status CompareWithState(TableReader& table, const std::vector<size_t>& key, State& state,
                              const Job& job);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_CHANGES_COMPARE_H_
