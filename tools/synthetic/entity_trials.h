// Measures entities on a labelled grouping task: loading it in parts, and reviewing it.

#ifndef AKIN_TOOLS_SYNTHETIC_ENTITY_TRIALS_H_
#define AKIN_TOOLS_SYNTHETIC_ENTITY_TRIALS_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "index/entities/resolution.h"
#include "tools/synthetic/task.h"

namespace akin {

// An index and its resolution, kept in step as the store keeps them, but in memory.
struct LiveIndex {
  // `definition` has a key.
  static absl::StatusOr<LiveIndex> Create(Definition definition, Rows rows, const Work& work = {});

  absl::StatusOr<Resolved> Change(const Rows& upserts, std::span<const std::string> removals = {},
                                  const Work& work = {});
  absl::StatusOr<Resolved> Decide(std::span<const Decision> decisions);
  absl::Status Rebuild();

  std::shared_ptr<const Index> index;
  Resolution resolution;
  uint64_t version = 1;
};

// In these, the first column of the task's table is the key.

// The first `first` rows are there from the start, and the others come `batch` at a time.
absl::StatusOr<LiveIndex> LoadInParts(const Task& task, size_t first, size_t batch);

// For each row of the task, a number for its entity.
std::vector<uint32_t> EntitiesOfRows(const Task& task, const Resolution& resolution);

// Pairs of rows.
struct PairErrors {
  double wrong = 0;
  double missed = 0;
};

struct ReviewTrial {
  PairErrors before;
  // What answering the queue's first questions takes away.
  PairErrors by_queue;
  // The same for as many of the scored pairs, at random. It is the mean of several draws.
  PairErrors at_random;
};

// With the truth as the reviewer.
absl::StatusOr<ReviewTrial> TryReview(const Task& task, size_t questions);

}  // namespace akin

#endif  // AKIN_TOOLS_SYNTHETIC_ENTITY_TRIALS_H_
