#include "tools/fit/invented_tasks.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string>
#include <string_view>

#include "base/status.h"
#include "tools/synthetic/synthetic_task.h"

namespace akin {
namespace {

// In the order of Shape.
constexpr auto kShapeNames = std::to_array<std::string_view>(
    {"customers", "contacts", "patients",     "members",   "subscribers", "census",
     "register",  "names",    "scripts",      "kr-people", "shops",       "offices",
     "firms",     "invoices", "institutions", "streets",   "korean",      "kr-towns",
     "products",  "listings", "catalogue",    "papers"});

struct PlannedTask {
  // The tasks of a line together count once.
  std::string line;
  double importance = 0;
  TaskSpec spec;
};
using Plan = std::vector<PlannedTask>;

bool IsAmong(Shape shape, std::initializer_list<Shape> shapes) {
  return std::ranges::count(shapes, shape) > 0;
}

// A large table that has most of the inputs, and a small one that has half.
void PlanLookups(Shape shape, const std::string& line, Plan& plan) {
  const size_t rows =
      IsAmong(shape, {Shape::kCustomers, Shape::kNames, Shape::kKorean}) ? 60'000 : 12'000;
  plan.push_back(
      {line,
       0.7,
       {.shape = shape, .rows = rows, .inputs = 700, .unmatched = 0.15, .relatives = 0.3}});
  plan.push_back({line,
                  0.7,
                  {.shape = shape,
                   .rows = 1'500,
                   .inputs = 500,
                   .unmatched = 0.5,
                   .relatives = 0.3,
                   .seed = 2}});
}

void PlanGroupings(Shape shape, const std::string& line, Plan& plan) {
  TaskSpec spec{.shape = shape, .rows = 1'500, .relatives = 0.25};
  if (shape == Shape::kInvoices)
    spec = {.shape = shape, .rows = 1'500, .relatives = 0.1, .most_copies = 300};
  if (shape == Shape::kInstitutions) spec.most_copies = 100;
  if (shape == Shape::kListings) spec.most_copies = 6;
  const double importance = spec.most_copies > 0 ? 0.8 : 0.4;
  plan.push_back({line, importance, spec});
  spec.seed = 2;
  spec.local = spec.most_copies > 0;
  if (shape == Shape::kInstitutions) spec.rows = 300;
  plan.push_back({line, importance, spec});
}

// Tables that are dirty all over, with few copies of a thing or with many.
void PlanDamaged(Shape shape, const std::string& line, Plan& plan) {
  const bool is_people = shape <= Shape::kKoreanPeople;
  plan.push_back({line,
                  0.3,
                  {.shape = shape,
                   .rows = 3'000,
                   .inputs = 600,
                   .unmatched = 0.15,
                   .relatives = 0.05,
                   .seed = 3,
                   .damage = 0.4}});
  plan.push_back(
      {line, 0.5, {.shape = shape, .rows = 1'000, .relatives = 0.03, .seed = 3, .damage = 0.3}});
  plan.push_back({line,
                  0.5,
                  {.shape = shape,
                   .rows = shape == Shape::kRegister ? 12'000U : 2'000U,
                   .relatives = is_people ? 0.03 : 0.4,
                   .seed = 4,
                   .damage = 0.4,
                   .most_copies = 15}});
}

void PlanTiny(Shape shape, Plan& plan) {
  constexpr uint64_t kTables = 16;
  for (uint64_t seed = 1; seed <= kTables; ++seed) {
    plan.push_back({"tiny",
                    1.5,
                    {.shape = shape,
                     .rows = 1 + seed,
                     .inputs = 8,
                     .unmatched = 0.3,
                     .relatives = 0.3,
                     .seed = seed}});
    plan.push_back(
        {"tiny", 1.5, {.shape = shape, .rows = 3 + seed, .relatives = 0.3, .seed = seed}});
  }
}

Plan PlanAll() {
  using enum Shape;
  Plan plan;
  for (size_t i = 0; i < kShapeNames.size(); ++i) {
    const auto shape = static_cast<Shape>(i);
    const std::string line(kShapeNames[i]);
    PlanLookups(shape, line, plan);
    PlanGroupings(shape, line, plan);
    PlanTiny(shape, plan);
    if (IsAmong(shape, {kContacts, kMembers, kRegister, kShops, kOffices, kPapers}))
      PlanDamaged(shape, line + "-damaged", plan);
  }
  for (const Shape shape : {kCustomers, kStreets, kKorean}) {
    plan.push_back({"town",
                    0.7,
                    {.shape = shape,
                     .rows = 600,
                     .inputs = 400,
                     .unmatched = 0.4,
                     .relatives = 0.2,
                     .local = true}});
    plan.push_back({"town", 0.7, {.shape = shape, .rows = 700, .relatives = 0.2, .local = true}});
  }
  // A few prolific authors, each paper of whom is cited often.
  for (const uint64_t seed : {5, 6}) {
    plan.push_back({"citations",
                    1,
                    {.shape = kPapers,
                     .rows = 1'000,
                     .relatives = 0.3,
                     .seed = seed,
                     .local = true,
                     .damage = 0.15,
                     .most_copies = 80}});
  }
  for (uint64_t seed = 3; const size_t rows : {1'200, 20'000}) {
    plan.push_back({"strangers",
                    0.8,
                    {.shape = kFirms,
                     .rows = rows,
                     .inputs = 1'000,
                     .unmatched = 0.85,
                     .relatives = 0.05,
                     .seed = seed++,
                     .local = true}});
  }
  // Rows in another script, and addresses within a town, are not duplicates of each other.
  std::erase_if(plan, [](const PlannedTask& task) {
    return task.spec.inputs == 0 && IsAmong(task.spec.shape, {kForeignNames, kKoreanTowns});
  });
  return plan;
}

}  // namespace

absl::StatusOr<std::vector<Task>> InventedTasks() {
  std::vector<Task> tasks;
  for (const auto& [line, importance, spec] : PlanAll()) {
    AKIN_ASSIGN_OR_RETURN(Task task, Task::Of(Generate(spec)));
    task.line = fmt::format("invented-{}", line);
    task.name = fmt::format("{}-{}", task.line, tasks.size());
    task.is_public = false;
    task.importance = importance;
    tasks.push_back(std::move(task));
  }
  return tasks;
}

}  // namespace akin
