// Refits an index's grouping to labelled pairs of its own rows.

#ifndef AKIN_INDEX_TUNE_PAIRS_H_
#define AKIN_INDEX_TUNE_PAIRS_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "index/search/index.h"
#include "index/tokens/definition.h"
#include "index/tune/anchors.h"
#include "index/tune/measures.h"

namespace akin {

struct LabelledPair {
  std::string key;
  std::string other_key;
  // Unset: the pair is skipped.
  std::optional<bool> same;
};

struct PairTuning {
  // The index's own, with the offsets of the link stage replaced.
  Calibration calibration;
  // Over the labelled pairs, of which those count as found that end up in one group.
  Accuracy before;
  // Cross-validated: no pair is judged by a fit that saw it.
  Accuracy after;
  // The distinct labelled pairs.
  size_t pairs = 0;
  // Those that grouping does not compare. They count in the figures, but not in the fit.
  size_t uncompared = 0;
};

// INVALID_ARGUMENT for labels that cannot be right, or that are too few to learn from. It names a
// pair as "input row N".
absl::StatusOr<PairTuning> TunePairs(const Index& index, std::span<const LabelledPair> pairs,
                                     Sample sample, const Work& work = {});

}  // namespace akin

#endif  // AKIN_INDEX_TUNE_PAIRS_H_
