// Refits an index to the decisions that it has stored.

#ifndef AKIN_INDEX_TUNE_DECISIONS_H_
#define AKIN_INDEX_TUNE_DECISIONS_H_

#include <optional>

#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "index/entities/resolution.h"
#include "index/tune/pairs.h"
#include "index/tune/tune.h"

namespace akin {

// Each part is there if it had enough decisions. Its figures are over those, which are the hard
// cases, and so are lower than the whole table's.
struct DecisionTuning {
  // The index's own, with the offsets of both parts replaced.
  Calibration calibration;
  std::optional<Tuning> lookups;
  std::optional<PairTuning> pairs;
};

// Decisions about inputs tune lookups, and those about two rows tune grouping, each as a
// Sample::kPicked. Those whose rows `index` lacks are left out. INVALID_ARGUMENT if neither sort
// has enough.
absl::StatusOr<DecisionTuning> TuneByDecisions(const Index& index, const Resolution& resolution,
                                               const Work& work = {});

}  // namespace akin

#endif  // AKIN_INDEX_TUNE_DECISIONS_H_
