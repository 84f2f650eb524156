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
      const bool related = !things_.empty() && generator_.random().Chance(spec_.relatives);
      Cells thing = related
                        ? generator_.Relative(things_[generator_.random().Below(things_.size())])
                        : generator_.Fresh();
      if (seen_.insert(spec_.shape == Shape::kInvoices ? thing[0] : absl::StrJoin(thing, "|"))
              .second)
        return thing;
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
  const std::unique_ptr<Generator> owned = Generator::Of(spec.shape, spec.seed, spec.local);
  Generator& generator = *owned;
  Population things(spec, generator);
  TaskTables task{.family = "invented", .columns = generator.Columns()};
  task.input.header = task.columns;
  task.input.header.insert(task.input.header.begin(), "id");

  if (spec.inputs == 0) {
    constexpr std::array kCopies = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 4};
    task.truth.header = {"id", "cluster"};
    for (size_t cluster = 0; task.input.rows.size() < spec.rows; ++cluster) {
      const Cells& thing = things.Add();
      // A few suppliers send most of the invoices, and a listing is in several shops.
      const size_t copies =
          spec.shape == Shape::kInvoices ? generator.random().Rank(1 + generator.random().Rank(200))
          : spec.shape == Shape::kListings ? generator.random().Below(7)
                                           : kCopies[generator.random().Below(kCopies.size())];
      for (size_t i = 0; i <= copies && task.input.rows.size() < spec.rows; ++i) {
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
    if (generator.random().Chance(spec.unmatched)) {
      Append(generator.Dirty(things.Another()), task.input);
      continue;
    }
    const size_t row = generator.random().Below(spec.rows);
    task.truth.rows.push_back(
        {Append(generator.Dirty(things[row]), task.input), std::to_string(row + 1)});
  }
  return task;
}

absl::StatusOr<std::vector<Task>> SyntheticTasks() {
  // In the order of Shape.
  constexpr auto kNames = std::to_array<std::string_view>(
      {"customers", "contacts", "patients", "members", "subscribers", "census", "names", "scripts",
       "kr-people", "shops", "firms", "invoices", "streets", "korean", "kr-towns", "products",
       "listings", "papers"});
  constexpr uint64_t kTinyTables = 16;
  std::vector<Task> tasks;
  const auto add = [&](const std::string& line, double importance,
                       const TaskSpec& spec) -> absl::Status {
    // Rows in another script, and addresses within a town, are not duplicates of each other.
    if (spec.inputs == 0 &&
        (spec.shape == Shape::kForeignNames || spec.shape == Shape::kKoreanTowns))
      return absl::OkStatus();
    AKIN_ASSIGN_OR_RETURN(Task task, Task::Of(Generate(spec)));
    task.name = fmt::format("{}-{}", line, tasks.size());
    task.line = line;
    task.is_public = false;
    task.importance = importance;
    tasks.push_back(std::move(task));
    return absl::OkStatus();
  };
  for (size_t i = 0; i < kNames.size(); ++i) {
    const auto shape = static_cast<Shape>(i);
    const std::string line = fmt::format("invented-{}", kNames[i]);
    // A large table that has most inputs, and a small one that has few of them.
    AKIN_RETURN_IF_ERROR(
        add(line, 0.4,
            {shape, i % 6 == 0 || shape == Shape::kKorean ? 60'000U : 12'000U, 700, 0.15, 0.3}));
    AKIN_RETURN_IF_ERROR(add(line, 0.4, {shape, 1'500, 500, 0.6, 0.3, 2}));
    AKIN_RETURN_IF_ERROR(add(line, 0.4, {shape, 2'500, 0, 0, 0.25}));
    if (shape == Shape::kStreets || shape == Shape::kKorean || shape == Shape::kCustomers) {
      AKIN_RETURN_IF_ERROR(add("invented-town", 0.7, {shape, 600, 400, 0.4, 0.2, 1, true}));
      AKIN_RETURN_IF_ERROR(add("invented-town", 0.7, {shape, 700, 0, 0, 0.2, 1, true}));
    }
    for (uint64_t seed = 1; seed <= kTinyTables; ++seed) {
      AKIN_RETURN_IF_ERROR(add("invented-tiny", 1.5, {shape, 1 + seed, 8, 0.3, 0.3, seed}));
      AKIN_RETURN_IF_ERROR(add("invented-tiny", 1.5, {shape, 3 + seed, 0, 0, 0.3, seed}));
    }
  }
  return tasks;
}

}  // namespace akin
