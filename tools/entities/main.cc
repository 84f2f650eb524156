// Prints how well entities do on labelled grouping tasks: akin_entity_trials TASK_FOLDER...

#include <algorithm>
#include <iostream>
#include <span>

#include "base/status.h"
#include "index/tune/measures.h"
#include "tools/synthetic/entity_trials.h"

namespace akin {
namespace {

absl::Status Try(const char* folder) {
  constexpr size_t kBatches = 20;
  constexpr size_t kSingleRows = 2000;
  constexpr size_t kQuestions = 200;
  AKIN_ASSIGN_OR_RETURN(const Task task, Task::Load(folder));
  if (task.is_lookup) return Invalid("it is a lookup task. Give one with a table to group.");
  const size_t rows = task.index->size();
  const size_t batch = rows / kBatches + 1;
  std::cout << task.name << "\n";
  for (const auto& [how, first, step] :
       {std::tuple("whole", rows, rows), std::tuple("in batches", batch, batch),
        std::tuple("the last one by one", rows - std::min(kSingleRows, rows / 2), size_t{1})}) {
    AKIN_ASSIGN_OR_RETURN(const LiveIndex live, LoadInParts(task, first, step));
    const Accuracy accuracy = MeasureGroups(task.clusters, EntitiesOfRows(task, live.resolution));
    std::cout << fmt::format("  {:20} precision {:.4f}  recall {:.4f}  F1 {:.4f}\n", how,
                             accuracy.precision, accuracy.recall, accuracy.f1);
  }
  AKIN_ASSIGN_OR_RETURN(const ReviewTrial review, TryReview(task, kQuestions));
  for (const auto& [what, errors] :
       {std::pair("errors", review.before), std::pair("mended by the queue", review.by_queue),
        std::pair("mended at random", review.at_random)}) {
    std::cout << fmt::format("  {:20} wrong {:.1f}  missed {:.1f}\n", what, errors.wrong,
                             errors.missed);
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace akin

int main(int count, char** arguments) {
  for (const char* folder : std::span(arguments, count).subspan(1)) {
    if (const absl::Status status = akin::Try(folder); !status.ok()) {
      std::cerr << folder << ": " << status.message() << "\n";
      return 1;
    }
  }
}
