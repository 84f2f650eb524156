// Fits the "rank" and "match" stages.

#ifndef AKIN_TOOLS_FIT_FIT_LOOKUP_H_
#define AKIN_TOOLS_FIT_FIT_LOOKUP_H_

#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "index/tune/training.h"
#include "matcher/model/confidence.h"
#include "tools/synthetic/task.h"

namespace akin {

// A lookup task, searched once so that any model can be tried on it.
class LookupStudy {
 public:
  static constexpr std::string_view kFigures = "top1 ap f1 sure_p sure_r ece";

  static absl::StatusOr<LookupStudy> Of(const Task& task);
  static void Fit(std::span<const LookupStudy* const> studies, bool with_trees, Model& model);

  std::vector<double> Measure(const Model& fitted) const;

  const Task* task = nullptr;

 private:
  // Calls `teach(query, weight)` for a sample of the inputs.
  template <typename Teach>
  void Sample(Teach teach) const;

  std::vector<LabelledQuery> queries_;
};

}  // namespace akin

#endif  // AKIN_TOOLS_FIT_FIT_LOOKUP_H_
