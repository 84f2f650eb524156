// Refits the model, and prints how it does on each task: when fitted on all tasks, and
// when fitted without the task's family. docs/accuracy.md describes the method.

#include <fstream>
#include <map>
#include <set>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/flags/usage.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "tools/fit/fit_grouping.h"
#include "tools/fit/fit_lookup.h"
#include "tools/fit/invented_tasks.h"

ABSL_FLAG(std::string, model, "", "Write the model to this file");
ABSL_FLAG(bool, trees, true, "Fit trees as well as weights");
ABSL_FLAG(std::string, only, "", "Fit only \"lookup\" or \"group\"");
ABSL_FLAG(bool, held_out, true, "Also refit with each family left out");

namespace akin {
namespace {

struct Options {
  std::vector<std::string> roots;
  std::string model_file;
  std::string only;
  bool held_out = true;
  bool trees = true;
};

// The means of rows of figures.
class Mean {
 public:
  void Add(const std::vector<double>& figures) {
    sums_.resize(figures.size());
    for (size_t i = 0; i < figures.size(); ++i) sums_[i] += figures[i];
    ++count_;
  }

  std::vector<double> figures() const {
    std::vector<double> means = sums_;
    for (double& mean : means) mean /= count_;
    return means;
  }

 private:
  std::vector<double> sums_;
  int count_ = 0;
};

// By whether the line is not public, then by its name.
using Scores = std::map<std::pair<bool, std::string>, Mean>;

void PrintRow(std::string_view name, const std::vector<double>& figures) {
  fmt::print("{:26}", name);
  for (const double figure : figures) fmt::print("{:8.4f}", figure);
  fmt::print("\n");
}

void Print(std::string_view title, std::string_view headings, const Scores& scores) {
  fmt::print("\n{:26}", title);
  for (const std::string& heading :
       std::vector<std::string>(absl::StrSplit(std::string(headings), ' '))) {
    fmt::print("{:>8}", heading);
  }
  fmt::print("\n");
  Mean of_public;
  for (const auto& [line, mean] : scores) {
    PrintRow(line.second, mean.figures());
    if (!line.first) of_public.Add(mean.figures());
  }
  PrintRow("mean of public tasks", of_public.figures());
}

// Replaces the stages of `model` that `Study` fits.
template <typename Study>
absl::Status FitAndReport(const std::vector<Task>& tasks, bool lookups, const Options& options,
                          Model& model) {
  std::vector<Study> studies;
  std::set<std::string> families;
  for (const Task& task : tasks) {
    if (task.is_lookup != lookups) continue;
    AKIN_ASSIGN_OR_RETURN(studies.emplace_back(), Study::Of(task));
    if (task.is_public) families.insert(task.family);
  }
  const auto fit_without = [&](const std::string& family, Scores& scores) {
    std::vector<const Study*> taught;
    for (const Study& study : studies) {
      if (study.task->family != family) taught.push_back(&study);
    }
    Model fitted = model;
    Study::Fit(taught, options.trees, fitted);
    fitted = Model::Parse(fitted.ToText());  // As it is once rounded.
    for (const Study& study : studies) {
      if (!family.empty() && (study.task->family != family || !study.task->is_public)) continue;
      scores[{!study.task->is_public, study.task->line}].Add(study.Measure(fitted));
    }
    return fitted;
  };
  Scores fitted;
  model = fit_without("", fitted);
  Print("fitted on all", Study::kFigures, fitted);
  if (!options.held_out) return absl::OkStatus();
  Scores held_out;
  for (const std::string& family : families) fit_without(family, held_out);
  Print("family left out", Study::kFigures, held_out);
  return absl::OkStatus();
}

// A line counts once, however many tasks it has.
void ShareImportance(std::vector<Task>& tasks) {
  std::map<std::pair<bool, std::string>, double> counts;
  for (const Task& task : tasks) ++counts[{task.is_lookup, task.line}];
  for (Task& task : tasks) task.importance /= counts[{task.is_lookup, task.line}];
}

absl::StatusOr<std::vector<Task>> AllTasks(const std::vector<std::string>& roots) {
  AKIN_ASSIGN_OR_RETURN(std::vector<Task> tasks, LoadTasks(roots));
  for (size_t i = 0, given = tasks.size(); i < given; ++i) {
    if (!tasks[i].CanBeRecast()) continue;
    AKIN_ASSIGN_OR_RETURN(Task recast, tasks[i].Recast());
    tasks.push_back(std::move(recast));
  }
  AKIN_ASSIGN_OR_RETURN(std::vector<Task> invented, InventedTasks());
  std::ranges::move(invented, std::back_inserter(tasks));
  ShareImportance(tasks);
  return tasks;
}

absl::Status Run(const Options& options) {
  if (options.roots.empty()) return Invalid("name a folder whose subfolders are labelled tasks.");
  AKIN_ASSIGN_OR_RETURN(const std::vector<Task> tasks, AllTasks(options.roots));
  Model model = Model::Fitted();
  if (options.only != "group")
    AKIN_RETURN_IF_ERROR(FitAndReport<LookupStudy>(tasks, true, options, model));
  if (options.only != "lookup")
    AKIN_RETURN_IF_ERROR(FitAndReport<GroupingStudy>(tasks, false, options, model));
  if (options.model_file.empty()) return absl::OkStatus();
  std::ofstream file(options.model_file);
  return file << model.ToText() << std::flush ? absl::OkStatus()
                                              : SystemError("write", options.model_file);
}

}  // namespace
}  // namespace akin

int main(int argc, char** argv) {
  absl::SetProgramUsageMessage("akin_fit [flags] FOLDER..., whose subfolders are labelled tasks");
  const std::vector<char*> words = absl::ParseCommandLine(argc, argv);
  const akin::Options options{{words.begin() + 1, words.end()},
                              absl::GetFlag(FLAGS_model),
                              absl::GetFlag(FLAGS_only),
                              absl::GetFlag(FLAGS_held_out),
                              absl::GetFlag(FLAGS_trees)};
  const absl::Status status = akin::Run(options);
  if (!status.ok()) fmt::print(stderr, "akin_fit: {}\n", std::string(status.message()));
  return status.ok() ? 0 : 1;
}
