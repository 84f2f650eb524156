#include "tools/task.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/status.h"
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

absl::Status ReadLookup(const Table& input, const Table& reference, const Table& truth,
                        Task& task) {
  Definition of_input = task.index->definition();
  of_input.header = input.header;
  AKIN_RETURN_IF_ERROR(Validate(of_input));
  const std::vector<size_t> positions = ComparedPositions(of_input);
  for (const auto& row : input.rows) {
    for (const size_t position : positions) task.inputs.AddCell(row[position]);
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

absl::StatusOr<Task> LoadOrThrow(const fs::path& folder) {
  const YAML::Node spec = YAML::LoadFile(folder / "task.json");
  Task task{.name = folder.filename(),
            .family = spec["family"].as<std::string>(),
            .is_lookup = spec["kind"].as<std::string>() == "lookup"};
  const auto columns = spec["columns"].as<std::vector<std::string>>();
  AKIN_ASSIGN_OR_RETURN(const Table input, ReadTable(folder / "input.csv"));
  AKIN_ASSIGN_OR_RETURN(const Table truth, ReadTable(folder / "truth.csv"));
  if (task.is_lookup) {
    AKIN_ASSIGN_OR_RETURN(const Table reference, ReadTable(folder / "reference.csv"));
    AKIN_ASSIGN_OR_RETURN(task.index, IndexOf(reference, columns));
    AKIN_RETURN_IF_ERROR(ReadLookup(input, reference, truth, task));
    return task;
  }
  AKIN_ASSIGN_OR_RETURN(task.index, IndexOf(input, columns));
  Numbering rows(input);
  Numbering clusters;
  task.clusters.resize(input.rows.size());
  for (const auto& pair : truth.rows)
    task.clusters.at(rows.Of(pair.at(0))) = clusters.Of(pair.at(1));
  return task;
}

// Many tasks whose names start with one word are one benchmark.
void JoinBenchmarks(std::vector<Task>& tasks) {
  constexpr ptrdiff_t kMany = 10;
  const auto first_word = [](const Task& task) { return task.name.substr(0, task.name.find('-')); };
  for (Task& task : tasks) {
    const bool is_part = std::ranges::count(tasks, first_word(task), first_word) >= kMany;
    task.line = is_part ? first_word(task) + "-*" : task.name;
  }
}

}  // namespace

absl::StatusOr<Task> Task::Load(const fs::path& folder) {
  try {
    absl::StatusOr<Task> task = LoadOrThrow(folder);
    return task.ok() ? std::move(task) : At(folder.string(), task.status());
  } catch (const YAML::Exception& error) {
    return Invalid("{}/task.json: {}", folder.string(), error.what());
  } catch (const std::out_of_range&) {
    return Invalid("{}/truth.csv names a row that is not there.", folder.string());
  }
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
