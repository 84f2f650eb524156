#include "tools/synthetic/task.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/names.h"
#include "base/status.h"
#include "index/grouping/partition.h"
#include "table/open.h"

namespace akin {
namespace {

namespace fs = std::filesystem;

// Numbers the distinct texts that it is given.
class Numbering {
 public:
  Numbering() = default;
  explicit Numbering(const Table& by_first_column) {
    for (const auto& row : by_first_column.rows) Of(row.front());
  }
  uint32_t Of(const std::string& text) { return ids_.try_emplace(text, ids_.size()).first->second; }

 private:
  std::map<std::string, uint32_t> ids_;
};

absl::StatusOr<std::shared_ptr<const Index>> IndexOf(const Table& table,
                                                     const std::vector<std::string>& columns) {
  Definition definition{.header = table.header};
  for (const std::string& name : columns) definition.columns.push_back({.name = name});
  Rows rows;
  for (const auto& row : table.rows) rows.Add(row);
  return Index::Build(std::move(definition), std::move(rows));
}

absl::Status ReadLookup(const TaskTables& tables, Task& task) {
  const Table& input = tables.input;
  const Table& reference = *tables.reference;
  const Table& truth = tables.truth;
  std::vector<ColumnExpression> columns;
  for (const std::string& name : tables.columns) {
    AKIN_ASSIGN_OR_RETURN(columns.emplace_back(), ColumnExpression::Parse(name, input.header));
  }
  for (const auto& row : input.rows) {
    const std::vector<std::string_view> cells(row.begin(), row.end());
    for (const ColumnExpression& column : columns) task.inputs.AddCell(column.ValueOf(cells));
    task.inputs.EndRow();
  }
  Numbering inputs(input);
  Numbering references(reference);
  task.right_rows.resize(input.rows.size());
  for (const auto& pair : truth.rows) {
    task.right_rows.at(inputs.Of(pair.at(0))).push_back(references.Of(pair.at(1)));
  }
  return absl::OkStatus();
}

absl::Status ReadGrouping(const Table& input, const Table& truth, Task& task) {
  Numbering rows(input);
  Numbering clusters;
  task.clusters.resize(input.rows.size());
  for (const auto& pair : truth.rows) {
    task.clusters.at(rows.Of(pair.at(0))) = clusters.Of(pair.at(1));
  }
  return absl::OkStatus();
}

absl::Status WriteTable(const Table& table, const fs::path& path) {
  AKIN_ASSIGN_OR_RETURN(const auto writer, OpenWriter(path, table.header));
  for (const auto& row : table.rows) {
    AKIN_RETURN_IF_ERROR(writer->Write(std::vector<std::string_view>(row.begin(), row.end())));
  }
  return writer->Commit();
}

constexpr size_t kMostRecastInputs = 3000;

std::vector<std::string_view> ComparedCells(const Index& index, size_t row) {
  const std::vector<std::string_view> cells = index.row(row).Cells();
  std::vector<std::string_view> compared;
  for (const Column& column : index.definition().columns) {
    compared.push_back(cells[*FindName(index.definition().header, column.name)]);
  }
  return compared;
}

// A third of the groups have no row in the reference table.
Rows SplitGroups(const Task& task, Task& lookup) {
  const size_t stride = task.index->size() / kMostRecastInputs + 1;
  Rows reference;
  std::map<uint32_t, uint32_t> row_of_cluster;
  for (size_t row = 0; row < task.index->size(); ++row) {
    const uint32_t cluster = task.clusters[row];
    const bool matchable = cluster % 3 != 0;
    if (matchable && row_of_cluster.try_emplace(cluster, reference.size()).second) {
      reference.Add(ComparedCells(*task.index, row));
    } else if (row % stride == 0) {
      lookup.inputs.Add(ComparedCells(*task.index, row));
      lookup.right_rows.emplace_back(matchable ? 1 : 0, row_of_cluster[cluster]);
    }
  }
  return reference;
}

Rows PoolTables(const Task& task, Task& grouping) {
  Rows rows;
  Partition groups(task.index->size() + task.inputs.size());
  for (size_t row = 0; row < task.index->size(); ++row) rows.Add(ComparedCells(*task.index, row));
  for (size_t input = 0; input < task.inputs.size(); ++input) {
    for (const uint32_t row : task.right_rows[input]) {
      const RecordId a = groups.HeadOf(row);
      const RecordId b = groups.HeadOf(rows.size());
      if (a != b) groups.Join(a, b);
    }
    rows.Add(task.inputs[input].Cells());
  }
  grouping.clusters = groups.Heads();
  return rows;
}

// Many tasks whose names start with one word are one benchmark.
void JoinBenchmarks(std::vector<Task>& tasks) {
  constexpr ptrdiff_t kMany = 20;
  const auto first_word = [](const Task& task) { return task.name.substr(0, task.name.find('-')); };
  for (Task& task : tasks) {
    const bool is_part = std::ranges::count(tasks, first_word(task), first_word) >= kMany;
    task.line = is_part ? first_word(task) + "-*" : task.name;
  }
}

}  // namespace

absl::StatusOr<TaskTables> TaskTables::Read(const fs::path& folder) {
  TaskTables tables;
  try {
    const YAML::Node spec = YAML::LoadFile(folder / "task.json");
    tables.family = spec["family"].as<std::string>();
    tables.columns = spec["columns"].as<std::vector<std::string>>();
    if (spec["on"]) {
      const auto on = spec["on"].as<std::string>();
      for (const absl::string_view pair : absl::StrSplit(on, ',')) {
        tables.reference_columns.emplace_back(pair.substr(pair.find('=') + 1));
      }
    }
    if (spec["kind"].as<std::string>() == "lookup") tables.reference.emplace();
  } catch (const YAML::Exception& error) {
    return Invalid("{}/task.json: {}", folder.string(), error.what());
  }
  AKIN_ASSIGN_OR_RETURN(tables.input, ReadTable(folder / "input.csv"));
  AKIN_ASSIGN_OR_RETURN(tables.truth, ReadTable(folder / "truth.csv"));
  if (tables.reference) {
    AKIN_ASSIGN_OR_RETURN(tables.reference, ReadTable(folder / "reference.csv"));
  }
  return tables;
}

absl::Status TaskTables::Write(const fs::path& folder) const {
  std::error_code error;
  fs::create_directories(folder, error);
  std::ofstream spec(folder / "task.json");
  spec << fmt::format(R"({{"kind": "{}", "family": "{}", "columns": ["{}"]}})",
                      reference ? "lookup" : "group", family, absl::StrJoin(columns, R"(", ")"));
  if (!spec.flush()) return SystemError("write to", folder.string());
  if (reference) AKIN_RETURN_IF_ERROR(WriteTable(*reference, folder / "reference.csv"));
  AKIN_RETURN_IF_ERROR(WriteTable(input, folder / "input.csv"));
  return WriteTable(truth, folder / "truth.csv");
}

absl::StatusOr<Task> Task::Of(const TaskTables& tables) {
  const auto& [family, columns, reference_columns, input, reference, truth] = tables;
  Task task{.family = family, .is_lookup = reference.has_value()};
  AKIN_ASSIGN_OR_RETURN(task.index,
                        IndexOf(reference ? *reference : input,
                                reference_columns.empty() ? columns : reference_columns));
  try {
    AKIN_RETURN_IF_ERROR(reference ? ReadLookup(tables, task) : ReadGrouping(input, truth, task));
  } catch (const std::out_of_range&) {
    return Invalid("truth.csv names a row that is not there.");
  }
  return task;
}

absl::StatusOr<Task> Task::Load(const fs::path& folder) {
  AKIN_ASSIGN_OR_RETURN(const TaskTables tables, TaskTables::Read(folder));
  absl::StatusOr<Task> task = Of(tables);
  if (!task.ok()) return At(folder.string(), task.status());
  task->name = task->line = folder.filename();
  return task;
}

bool Task::CanBeRecast() const {
  constexpr size_t kMostRows = 6000;  // It keeps the fit quick.
  if (!is_lookup) return true;
  if (!std::ranges::all_of(ComparedColumns(index->definition()), &ColumnExpression::is_one_column))
    return false;
  std::set<uint32_t> answers;
  size_t matchable = 0;
  for (const std::vector<uint32_t>& rows : right_rows) {
    answers.insert(rows.begin(), rows.end());
    matchable += rows.empty() ? 0 : 1;
  }
  return line == name && index->size() + inputs.size() <= kMostRows &&
         answers.size() * 10 >= matchable * 9;
}

absl::StatusOr<Task> Task::Recast() const {
  Task task{.name = name + "+",
            .family = family,
            .line = line + "+",
            .is_lookup = !is_lookup,
            .is_public = false,
            .importance = is_lookup ? 0.15 : 0.4};
  Definition definition{.columns = index->definition().columns};
  for (const Column& column : definition.columns) definition.header.push_back(column.name);
  Rows rows = is_lookup ? PoolTables(*this, task) : SplitGroups(*this, task);
  AKIN_ASSIGN_OR_RETURN(task.index, Index::Build(std::move(definition), std::move(rows)));
  return task;
}

absl::StatusOr<std::vector<Task>> LoadTasks(const std::vector<std::string>& roots) {
  std::set<fs::path> folders;
  for (const std::string& root : roots) {
    std::error_code error;
    for (const fs::path& folder : fs::directory_iterator(root, error)) {
      if (fs::exists(folder / "task.json")) folders.insert(folder);
    }
    if (error) return SystemError("read", root, error.value());
  }
  std::vector<Task> tasks;
  for (const fs::path& folder : folders) {
    AKIN_ASSIGN_OR_RETURN(tasks.emplace_back(), Task::Load(folder));
  }
  JoinBenchmarks(tasks);
  return tasks;
}

}  // namespace akin
