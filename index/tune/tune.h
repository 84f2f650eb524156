// Refits an index's confidence to its own traffic.

#ifndef AKIN_INDEX_TUNE_TUNE_H_
#define AKIN_INDEX_TUNE_TUNE_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "base/rows.h"
#include "index/search/index.h"
#include "index/tokens/definition.h"
#include "index/tune/anchors.h"

namespace akin {

inline constexpr size_t kMinTuningInputs = 20;
inline constexpr size_t kMaxTuningInputs = 50'000;
// Among the pairs that grouping compares, and among the decided inputs.
inline constexpr size_t kFewestOfEachLabel = 5;

struct Tuning {
  // What one value of LookupOptions::accept gives on the sample.
  struct Level {
    double accept = 0;
    double precision = 0;
    double recall = 0;
  };
  struct Figures {
    std::vector<Level> levels;
    double calibration_error = 0;
  };

  // With the tuning of grouping that the index has.
  Calibration calibration;
  // With the index's present calibration.
  Figures before;
  // Cross-validated: no input is judged by a fit that saw it.
  Figures after;
};

// The rows that have each key, and none for an empty one. `advice` ends the error for a key that no
// row has.
absl::StatusOr<std::vector<std::vector<uint32_t>>> RowsOfKeys(const Index& index,
                                                              const std::vector<std::string>& keys,
                                                              std::string_view advice);

// `keys[i]` is the key of the row that `inputs[i]` means, or empty if it means none. The index has
// a key column. INVALID_ARGUMENT for too few or too many inputs, or for a key that no row has.
absl::StatusOr<Tuning> Tune(const Index& index, const Rows& inputs,
                            const std::vector<std::string>& keys, const Work& work = {});

// The same, where `right_rows[i]` are the positions of the rows that `inputs[i]` may mean.
absl::StatusOr<Tuning> Tune(const Index& index, const Rows& inputs,
                            const std::vector<std::vector<uint32_t>>& right_rows, Sample sample,
                            const Work& work = {});

}  // namespace akin

#endif  // AKIN_INDEX_TUNE_TUNE_H_
