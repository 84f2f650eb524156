// Explains the few answers of a stream that a person most needs to see.

#ifndef AKIN_SERVER_SERVICE_REVIEW_SAMPLER_H_
#define AKIN_SERVER_SERVICE_REVIEW_SAMPLER_H_

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "index/store/requests.h"

namespace akin {

// Explaining costs many lookups, so an answer gets it only if it is among the most doubtful so far:
// the matches of least confidence, or the reviews nearest to one half. An input counts once.
class ReviewSampler {
 public:
  // `count` is of each kind.
  explicit ReviewSampler(size_t count) : count_(count) {}

  // Takes each batch in turn. It only adds an explanation to some first matches.
  absl::Status Explain(const IndexVersion& version, const Rows& inputs, LookupOptions options,
                       const Work& work, std::span<Answer> answers);

 private:
  static constexpr size_t kExplained = SIZE_MAX;

  // From a rank and an input to its position in this batch, or kExplained.
  using Sample = std::map<std::pair<double, std::string>, size_t>;

  void Offer(Row input, const Match& best, size_t position);

  const size_t count_;
  Sample matches_;
  Sample reviews_;
};

}  // namespace akin

#endif  // AKIN_SERVER_SERVICE_REVIEW_SAMPLER_H_
