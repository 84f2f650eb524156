// Labelled tasks of invented rows.

#ifndef AKIN_TOOLS_SYNTHETIC_SYNTHETIC_TASK_H_
#define AKIN_TOOLS_SYNTHETIC_SYNTHETIC_TASK_H_

#include <cstddef>
#include <cstdint>

#include "tools/synthetic/generator.h"
#include "tools/synthetic/task.h"

namespace akin {

struct TaskSpec {
  Shape shape = Shape::kCustomers;
  size_t rows = 0;
  // 0 for a table to group, in which about a third of the rows are dirty copies.
  size_t inputs = 0;
  // The shares of the inputs that have no match, and of the things that are another's relative.
  double unmatched = 0.1;
  double relatives = 0;
  uint64_t seed = 1;
  bool local = false;
  // The chance that a cell of a copy is also lost, mistyped or replaced by another thing's.
  double damage = 0;
  // If not 0, a thing in a table to group has up to this many copies.
  size_t most_copies = 0;
};

TaskTables Generate(const TaskSpec& spec);

}  // namespace akin

#endif  // AKIN_TOOLS_SYNTHETIC_SYNTHETIC_TASK_H_
