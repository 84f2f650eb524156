// Prints how well entities do on labelled grouping tasks: akin_entity_trials load|review TASK...

#include <algorithm>
#include <iostream>
#include <span>
#include <string_view>

#include "base/status.h"
#include "index/tune/measures.h"
#include "tools/synthetic/entity_trials.h"

namespace akin {
namespace {

absl::Status PrintLoading(const Task& task) {
  constexpr size_t kBatches = 20;
  constexpr size_t kSingleRows = 2000;
  const size_t rows = task.index->size();
  const size_t batch = rows / kBatches + 1;
  for (const auto& [how, first, step] :
       {std::tuple("whole", rows, rows), std::tuple("in batches", batch, batch),
        std::tuple("the last one by one", rows - std::min(kSingleRows, rows / 2), size_t{1})}) {
    AKIN_ASSIGN_OR_RETURN(const LiveIndex live, LoadInParts(task, first, step));
    const Accuracy accuracy = MeasureGroups(task.clusters, EntitiesOfRows(task, live.resolution));
    std::cout << fmt::format("  {:20} precision {:.4f}  recall {:.4f}  F1 {:.4f}\n", how,
                             accuracy.precision, accuracy.recall, accuracy.f1);
  }
  return absl::OkStatus();
}

absl::Status PrintReview(const Task& task) {
  constexpr size_t kQuestions = 200;
  AKIN_ASSIGN_OR_RETURN(const ReviewTrial review, TryReview(task, kQuestions));
  for (const auto& [what, errors] :
       {std::pair("errors", review.before), std::pair("mended by the queue", review.by_queue),
        std::pair("mended at random", review.at_random)}) {
    std::cout << fmt::format("  {:20} wrong {:.1f}  missed {:.1f}\n", what, errors.wrong,
                             errors.missed);
  }
  return absl::OkStatus();
}

absl::Status Try(std::string_view trial, const char* folder) {
  AKIN_ASSIGN_OR_RETURN(const Task task, Task::Load(folder));
  if (task.is_lookup) return Invalid("it is a lookup task. Give one with a table to group.");
  std::cout << task.name << "\n";
  return trial == "load" ? PrintLoading(task) : PrintReview(task);
}

}  // namespace
}  // namespace akin

int main(int count, char** arguments) {
  const std::string_view trial = count > 2 ? arguments[1] : "";
  if (trial != "load" && trial != "review") {
    std::cerr << "Usage: akin_entity_trials load|review TASK_FOLDER...\n";
    return 2;
  }
  for (const char* folder : std::span(arguments, count).subspan(2)) {
    if (const absl::Status status = akin::Try(trial, folder); !status.ok()) {
      std::cerr << folder << ": " << status.message() << "\n";
      return 1;
    }
  }
}
