#include "client/entity_client.h"

#include <utility>

#include "akin/v1/entities.grpc.pb.h"
#include "client/calls.h"
#include "client/connect.h"
#include "google/protobuf/arena.h"
#include "grpcpp/channel.h"

namespace akin {
namespace {

using EntityCalls = v1::EntityService::Stub;

template <typename Request, typename Response>
absl::Status List(auto& stub,
                  std::unique_ptr<grpc::ClientReader<Response>> (EntityCalls::*method)(
                      grpc::ClientContext*, const Request&),
                  const Request& request, const PartSink<Response>& sink) {
  AKIN_RETURN_IF_ERROR(RequireEntityServer(stub.address));
  grpc::ClientContext call;
  const auto stream = (stub.calls.*method)(&call, request);
  absl::Status taken;
  // A reply that is used again would still free and allocate each of its rows.
  for (google::protobuf::Arena arena; taken.ok(); arena.Reset()) {
    Response* const part = Response::default_instance().New(&arena);
    if (!stream->Read(part)) break;
    taken = sink(*part);
  }
  return Finish(call, *stream, taken);
}

}  // namespace

struct EntityClient::Stub {
  EntityCalls calls;
  const std::string address;
};

EntityClient::EntityClient(const std::shared_ptr<grpc::Channel>& channel, std::string address)
    : stub_(new Stub{{channel}, std::move(address)}) {}

absl::Status EntityClient::ListEntities(const v1::ListEntitiesRequest& request,
                                        const PartSink<v1::ListEntitiesResponse>& sink) const {
  return List(*stub_, &EntityCalls::ListEntities, request, sink);
}

absl::Status EntityClient::ListEvents(const v1::ListEventsRequest& request,
                                      const PartSink<v1::ListEventsResponse>& sink) const {
  return List(*stub_, &EntityCalls::ListEvents, request, sink);
}

absl::Status EntityClient::ListQuestions(const v1::ListQuestionsRequest& request,
                                         const PartSink<v1::ListQuestionsResponse>& sink) const {
  return List(*stub_, &EntityCalls::ListQuestions, request, sink);
}

absl::Status EntityClient::ListDecisions(const v1::ListDecisionsRequest& request,
                                         const PartSink<v1::ListDecisionsResponse>& sink) const {
  return List(*stub_, &EntityCalls::ListDecisions, request, sink);
}

absl::StatusOr<v1::GetEntityResponse> EntityClient::GetEntity(
    const v1::GetEntityRequest& request) const {
  AKIN_RETURN_IF_ERROR(RequireEntityServer(stub_->address));
  return Call(stub_->calls, &EntityCalls::GetEntity, request);
}

absl::StatusOr<v1::DecideResponse> EntityClient::Decide(
    const v1::DecideRequest::Start& start, std::span<const v1::Decision> decisions) const {
  AKIN_RETURN_IF_ERROR(RequireEntityServer(stub_->address));
  grpc::ClientContext call;
  v1::DecideResponse response;
  const auto stream = stub_->calls.Decide(&call, &response);
  SendStart<v1::DecideRequest>(*stream, start);
  v1::DecideRequest request;
  do {
    request.Clear();
    for (size_t bytes = 0; bytes < kBatchBytes && !decisions.empty();) {
      *request.add_decisions() = decisions.front();
      bytes += decisions.front().ByteSizeLong() + sizeof(size_t);
      decisions = decisions.subspan(1);
    }
    request.set_last(decisions.empty());
  } while (stream->Write(request) && !request.last());
  stream->WritesDone();
  AKIN_RETURN_IF_ERROR(FromGrpc(stream->Finish()));
  return response;
}

}  // namespace akin
