// Inputs whose right answers are known, as the confidence model sees them.

#ifndef AKIN_INDEX_TUNE_TRAINING_H_
#define AKIN_INDEX_TUNE_TRAINING_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "index/search/index.h"
#include "index/tune/measures.h"
#include "index/tune/regression.h"
#include "matcher/model/confidence.h"

namespace akin {

class LabelledQuery {
 public:
  // `right_rows[i]` are the positions of the rows that `inputs[i]` may mean; none if it means none.
  static absl::StatusOr<std::vector<LabelledQuery>> Search(
      const Index& index, const Rows& inputs, const std::vector<std::vector<uint32_t>>& right_rows,
      const Work& work);

  bool matchable() const { return matchable_; }

  // Takes the answer of `model` for the truth if it is sure of that, and says whether it is.
  bool LabelIfSure(const ConfidenceModel& model);

  // What a lookup with `model` would answer first, given the same candidates.
  JudgedAnswer Judge(const ConfidenceModel& model) const;

  // Append what this input teaches each stage, if anything. The offsets are the scores of `model`.
  void AddRankExample(const ConfidenceModel& model, double weight,
                      std::vector<Example>& examples) const;
  void AddMatchExample(const ConfidenceModel& model, double weight,
                       std::vector<Example>& examples) const;

 private:
  struct Truth {
    bool first_row_right = false;
    bool any_row_right = false;
    size_t rows = 1;
  };

  bool matchable_ = false;
  bool exact_copy_ = false;
  Ranker ranker_;
  // For each entry of the ranker, or for the exact copy.
  std::vector<Truth> truths_;
};

}  // namespace akin

#endif  // AKIN_INDEX_TUNE_TRAINING_H_
