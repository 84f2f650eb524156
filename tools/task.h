// A labelled task: a folder with task.json, input.csv, truth.csv and, for a lookup, reference.csv.
// docs/accuracy.md describes the files.

#ifndef AKIN_TOOLS_TASK_H_
#define AKIN_TOOLS_TASK_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "index/index.h"
#include "index/rows.h"

namespace akin {

struct Task {
  static absl::StatusOr<Task> Load(const std::filesystem::path& folder);

  std::string name;
  // Tasks of one kind of data, such as addresses. A fit is judged with a whole family left out.
  std::string family;
  // Tasks of one benchmark, which together count once.
  std::string line;
  bool is_lookup = true;
  // Of the reference table, or of the table to group.
  std::shared_ptr<const Index> index;

  // Of a lookup: the compared cells of each input, and the reference rows that it may mean.
  Rows inputs;
  std::vector<std::vector<uint32_t>> right_rows;
  // Of a grouping: a label for each row.
  std::vector<uint32_t> clusters;
};

// Every task in the subfolders of `roots`, in the order of their names.
absl::StatusOr<std::vector<Task>> LoadTasks(const std::vector<std::string>& roots);

}  // namespace akin

#endif  // AKIN_TOOLS_TASK_H_
