// Answers the inputs of one call to Lookup or StreamLookup.

#ifndef AKIN_SERVER_SERVICE_ANSWERER_H_
#define AKIN_SERVER_SERVICE_ANSWERER_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "index/assignment/one_to_one.h"
#include "index/store/requests.h"
#include "server/service/call.h"
#include "server/service/review_sampler.h"

namespace akin {

// What a call asks for, once it is checked.
struct LookupTask {
  // `index` is the name of a stored index, or empty for a temporary one.
  static absl::StatusOr<LookupTask> Of(const Call& call, const std::string& index,
                                       const v1::LookupOptions& message,
                                       const Definition& definition);

  // The most inputs to look up at once, and so the most in a unary call.
  size_t batch_size() const;

  std::string index;
  LookupOptions options;
  bool one_to_one = false;
  bool keep_reviews = false;
  size_t explain_doubts = 0;
};

// Its arguments must outlive it.
class Answerer {
 public:
  // Takes the answers of the next inputs.
  using Sink = absl::FunctionRef<absl::Status(std::vector<Answer>)>;

  Answerer(const Call& call, const IndexVersion& version, const LookupTask& task, const Work& work,
           Sink sink);

  // Takes up to LookupTask::batch_size() inputs, and answers them unless the task is one to one.
  absl::Status Add(const Rows& inputs);
  // Answers those that are left.
  absl::Status Finish();

 private:
  absl::Status Hold(const Rows& inputs);
  absl::Status Deliver(const Rows& inputs, std::vector<Answer> answers);
  absl::Status KeepReviews(const Rows& inputs, std::span<const Answer> answers) const;

  const Call& call_;
  const IndexVersion& version_;
  const LookupTask& task_;
  const Work& work_;
  const Sink sink_;
  ReviewSampler sampler_;
  std::optional<OneToOne> assignment_;
};

}  // namespace akin

#endif  // AKIN_SERVER_SERVICE_ANSWERER_H_
