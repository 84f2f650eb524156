// The client of EntityService. What the messages mean is in proto/akin/v1/entities.proto.

#ifndef AKIN_CLIENT_ENTITY_CLIENT_H_
#define AKIN_CLIENT_ENTITY_CLIENT_H_

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "akin/v1/entities.pb.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace akin {

// Gets each reply of a stream, in order, on the calling thread. An error cancels the call, and is
// returned as it is.
template <typename Response>
using PartSink = std::function<absl::Status(const Response& part)>;

// Cheap to copy, and safe to use from any number of threads. Entities live on one server. So if the
// address is that of several replicas, every call fails with FAILED_PRECONDITION.
class EntityClient {
 public:
  // `address` is that of the channel, if it is known.
  explicit EntityClient(const std::shared_ptr<grpc::Channel>& channel, std::string address = "");

  // These take constant memory. What `sink` has had is whole only if the call succeeds.
  absl::Status ListEntities(const v1::ListEntitiesRequest& request,
                            const PartSink<v1::ListEntitiesResponse>& sink) const;
  absl::Status ListEvents(const v1::ListEventsRequest& request,
                          const PartSink<v1::ListEventsResponse>& sink) const;
  absl::Status ListQuestions(const v1::ListQuestionsRequest& request,
                             const PartSink<v1::ListQuestionsResponse>& sink) const;
  absl::Status ListDecisions(const v1::ListDecisionsRequest& request,
                             const PartSink<v1::ListDecisionsResponse>& sink) const;

  absl::StatusOr<v1::GetEntityResponse> GetEntity(const v1::GetEntityRequest& request) const;

  // Stores all of them, or none.
  absl::StatusOr<v1::DecideResponse> Decide(const v1::DecideRequest::Start& start,
                                            std::span<const v1::Decision> decisions) const;

 private:
  struct Stub;

  std::shared_ptr<Stub> stub_;
};

}  // namespace akin

#endif  // AKIN_CLIENT_ENTITY_CLIENT_H_
