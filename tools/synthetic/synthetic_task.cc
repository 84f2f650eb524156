#include "tools/synthetic/synthetic_task.h"

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_join.h"
#include "base/status.h"

namespace akin {
namespace {

// Distinct things.
class Population {
 public:
  Population(const TaskSpec& spec, Generator& generator) : spec_(spec), generator_(generator) {}

  Cells Another() {
    while (true) {
      const bool related = !things_.empty() && generator_.Chance(spec_.relatives);
      Cells thing = related ? generator_.Relative(things_[generator_.Below(things_.size())])
                            : generator_.Fresh();
      if (seen_.insert(absl::StrJoin(thing, "|")).second) return thing;
    }
  }

  const Cells& Add() { return things_.emplace_back(Another()); }
  const Cells& operator[](size_t i) const { return things_[i]; }

 private:
  const TaskSpec& spec_;
  Generator& generator_;
  std::vector<Cells> things_;
  absl::flat_hash_set<std::string> seen_;
};

std::string Append(Cells row, Table& table) {
  row.insert(row.begin(), std::to_string(table.rows.size() + 1));
  return table.rows.emplace_back(std::move(row)).front();
}

}  // namespace

TaskTables Generate(const TaskSpec& spec) {
  Generator generator(spec.shape, spec.seed, spec.local);
  Population things(spec, generator);
  TaskTables task{.family = "invented", .columns = generator.Columns()};
  task.input.header = task.columns;
  task.input.header.insert(task.input.header.begin(), "id");

  if (spec.inputs == 0) {
    constexpr std::array kCopies = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 4};
    task.truth.header = {"id", "cluster"};
    for (size_t cluster = 0; task.input.rows.size() < spec.rows; ++cluster) {
      const Cells& thing = things.Add();
      const int copies = kCopies[generator.Below(kCopies.size())];
      for (int i = 0; i <= copies && task.input.rows.size() < spec.rows; ++i) {
        task.truth.rows.push_back(
            {Append(i == 0 ? thing : generator.Dirty(thing), task.input), std::to_string(cluster)});
      }
    }
    return task;
  }

  task.reference = Table{task.input.header};
  task.truth.header = {"input_id", "reference_id"};
  for (size_t i = 0; i < spec.rows; ++i) Append(things.Add(), *task.reference);
  for (size_t i = 0; i < spec.inputs; ++i) {
    if (generator.Chance(spec.unmatched)) {
      Append(generator.Dirty(things.Another()), task.input);
      continue;
    }
    const size_t row = generator.Below(spec.rows);
    task.truth.rows.push_back(
        {Append(generator.Dirty(things[row]), task.input), std::to_string(row + 1)});
  }
  return task;
}

absl::StatusOr<std::vector<Task>> SyntheticTasks() {
  constexpr auto kShapes =
      std::to_array<std::pair<Shape, std::string_view>>({{Shape::kCustomers, "customers"},
                                                         {Shape::kContacts, "contacts"},
                                                         {Shape::kPatients, "patients"},
                                                         {Shape::kShops, "shops"},
                                                         {Shape::kStreets, "streets"},
                                                         {Shape::kKorean, "korean"},
                                                         {Shape::kProducts, "products"}});
  constexpr uint64_t kTinyTables = 40;
  std::vector<Task> tasks;
  const auto add = [&](const std::string& line, const TaskSpec& spec) -> absl::Status {
    AKIN_ASSIGN_OR_RETURN(Task task, Task::Of(Generate(spec)));
    task.name = fmt::format("{}-{}", line, tasks.size());
    task.line = line;
    task.is_public = false;
    task.importance =
        spec.inputs > 0 && spec.rows > 1000 && spec.shape != Shape::kKorean ? 0.3 : 0.7;
    tasks.push_back(std::move(task));
    return absl::OkStatus();
  };
  for (const auto& [shape, name] : kShapes) {
    const std::string line = fmt::format("invented-{}", name);
    AKIN_RETURN_IF_ERROR(add(line, {shape, 100'000, 1'500, 0.25, 0.3}));
    AKIN_RETURN_IF_ERROR(add(line, {shape, 6'000, 0, 0, 0.2}));
    if (shape == Shape::kStreets || shape == Shape::kKorean || shape == Shape::kCustomers) {
      AKIN_RETURN_IF_ERROR(add("invented-town", {shape, 600, 400, 0.4, 0.2, 1, true}));
      AKIN_RETURN_IF_ERROR(add("invented-town", {shape, 700, 0, 0, 0.2, 1, true}));
    }
    for (uint64_t seed = 1; seed <= kTinyTables; ++seed) {
      AKIN_RETURN_IF_ERROR(add("invented-tiny", {shape, 1 + seed % 10, 8, 0.3, 0.4, seed}));
      AKIN_RETURN_IF_ERROR(add("invented-tiny", {shape, 3 + seed % 12, 0, 0, 0.4, seed}));
    }
  }
  return tasks;
}

}  // namespace akin
