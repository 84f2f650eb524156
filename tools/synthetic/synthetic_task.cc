#include "tools/synthetic/synthetic_task.h"

#include <algorithm>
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

  Cells CopyOf(const Cells& thing) {
    Random& random = generator_.random();
    Cells copy = generator_.Dirty(thing);
    for (size_t i = 0; i < copy.size() && spec_.damage > 0; ++i) {
      if (!random.Chance(spec_.damage)) continue;
      const size_t sort = random.Below(10);
      // The first column is the one that is seldom left out.
      if (sort < 4 && copy.size() > 1 && (i > 0 || sort == 0)) {
        copy[i].clear();
      } else if (sort < 6 && copy.size() > 3) {
        copy[i] = generator_.Fresh()[i];
      } else {
        Cells words = WordsOf(copy[i]);
        for (std::string& word : words) {
          if (random.Chance(0.5))
            word = words.size() > 2 && random.Chance(0.4) ? "" : random.Typo(word);
        }
        copy[i] = Joined(words);
      }
    }
    return copy;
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
      Random& random = generator.random();
      // Where there can be many, a few things have most of them.
      const size_t copies = spec.most_copies == 0 ? random.Pick(kCopies)
                            : spec.most_copies < 20
                                ? random.Below(spec.most_copies + 1)
                                : random.Rank(1 + random.Rank(spec.most_copies));
      for (size_t i = 0; i <= copies && task.input.rows.size() < spec.rows; ++i) {
        task.truth.rows.push_back(
            {Append(i == 0 ? thing : things.CopyOf(thing), task.input), std::to_string(cluster)});
      }
    }
    return task;
  }

  task.reference = Table{task.input.header};
  task.truth.header = {"input_id", "reference_id"};
  for (size_t i = 0; i < spec.rows; ++i) Append(things.Add(), *task.reference);
  for (size_t i = 0; i < spec.inputs; ++i) {
    if (generator.random().Chance(spec.unmatched)) {
      Append(things.CopyOf(things.Another()), task.input);
      continue;
    }
    const size_t row = generator.random().Below(spec.rows);
    task.truth.rows.push_back(
        {Append(things.CopyOf(things[row]), task.input), std::to_string(row + 1)});
  }
  return task;
}

absl::StatusOr<std::vector<Task>> SyntheticTasks() {
  // In the order of Shape.
  constexpr auto kNames = std::to_array<std::string_view>(
      {"customers", "contacts", "patients",     "members",   "subscribers", "census",
       "register",  "names",    "scripts",      "kr-people", "shops",       "offices",
       "firms",     "invoices", "institutions", "streets",   "korean",      "kr-towns",
       "products",  "listings", "catalogue",    "papers"});
  constexpr std::array kDamaged = {Shape::kContacts, Shape::kMembers, Shape::kRegister,
                                   Shape::kShops,    Shape::kOffices, Shape::kPapers};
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
    AKIN_RETURN_IF_ERROR(add(
        line, 0.7,
        {shape,
         shape == Shape::kCustomers || shape == Shape::kNames || shape == Shape::kKorean ? 60'000U
                                                                                         : 12'000U,
         700, 0.15, 0.3}));
    AKIN_RETURN_IF_ERROR(add(line, 0.7, {shape, 1'500, 500, 0.5, 0.3, 2}));
    const size_t copies = shape == Shape::kInvoices       ? 300
                          : shape == Shape::kInstitutions ? 100
                          : shape == Shape::kListings     ? 6
                                                          : 0;
    for (const uint64_t seed : {1, 2}) {
      AKIN_RETURN_IF_ERROR(add(line, copies > 0 ? 0.8 : 0.4,
                               {shape, shape == Shape::kInstitutions && seed == 2 ? 300U : 1'500U,
                                0, 0, 0.25, seed, copies > 0 && seed == 2, 0, copies}));
    }
    if (shape == Shape::kFirms) {  // Bare names, of which the table has few.
      AKIN_RETURN_IF_ERROR(
          add("invented-strangers", 0.8, {shape, 1'200, 1'000, 0.85, 0.05, 3, true}));
      AKIN_RETURN_IF_ERROR(
          add("invented-strangers", 0.8, {shape, 20'000, 1'000, 0.85, 0.05, 4, true}));
    }
    // Tables that are dirty all over, with few copies of a thing or with many.
    if (std::ranges::count(kDamaged, shape) > 0) {
      AKIN_RETURN_IF_ERROR(
          add(line + "-damaged", 0.3, {shape, 3'000, 600, 0.15, 0.05, 3, false, 0.4}));
      AKIN_RETURN_IF_ERROR(add(line + "-damaged", 0.5, {shape, 1'000, 0, 0, 0.03, 3, false, 0.3}));
      AKIN_RETURN_IF_ERROR(add(line + "-damaged", 0.5,
                               {shape, shape == Shape::kRegister ? 12'000U : 2'000U, 0, 0,
                                shape <= Shape::kRegister ? 0.03 : 0.4, 4, false, 0.4, 15}));
    }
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
