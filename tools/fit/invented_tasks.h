// The invented tables that every fit learns from.

#ifndef AKIN_TOOLS_FIT_INVENTED_TASKS_H_
#define AKIN_TOOLS_FIT_INVENTED_TASKS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "tools/synthetic/task.h"

namespace akin {

// What public tasks lack: households, chains, neighbours and sibling products, inputs that have no
// match, tables of a few rows, and large ones.
absl::StatusOr<std::vector<Task>> InventedTasks();

}  // namespace akin

#endif  // AKIN_TOOLS_FIT_INVENTED_TASKS_H_
