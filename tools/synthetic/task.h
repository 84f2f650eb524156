// A labelled task: a folder with task.json, input.csv, truth.csv and, for a lookup, reference.csv.
// docs/accuracy.md describes the files.

#ifndef AKIN_TOOLS_SYNTHETIC_TASK_H_
#define AKIN_TOOLS_SYNTHETIC_TASK_H_

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/rows.h"
#include "index/search/index.h"
#include "table/open.h"

namespace akin {

// In each table, the first column is the id.
struct TaskTables {
  static absl::StatusOr<TaskTables> Read(const std::filesystem::path& folder);
  absl::Status Write(const std::filesystem::path& folder) const;

  std::string family;
  std::vector<std::string> columns;
  // What the reference calls them, if not the same.
  std::vector<std::string> reference_columns;
  Table input;
  std::optional<Table> reference;
  Table truth;
};

struct Task {
  static absl::StatusOr<Task> Of(const TaskTables& tables);
  static absl::StatusOr<Task> Load(const std::filesystem::path& folder);

  // The same rows, as a task of the other kind. A grouping gives a reference table with one row
  // from most of its groups, and a lookup gives both its tables as one.
  absl::StatusOr<Task> Recast() const;
  // Where a row is the answer to many inputs, as a district is, those are not duplicates.
  bool CanBeRecast() const;

  std::string name;
  // Tasks of one kind of data, such as addresses. A fit is judged with a whole family left out.
  std::string family;
  // Tasks of one benchmark, which together count once.
  std::string line;
  bool is_lookup = true;
  // Neither recast nor invented. Only such tasks count in a mean.
  bool is_public = true;
  // How much it counts in a fit.
  double importance = 1;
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

#endif  // AKIN_TOOLS_SYNTHETIC_TASK_H_
