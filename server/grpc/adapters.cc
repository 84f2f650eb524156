#include "server/grpc/adapters.h"

#include <utility>

#include "akin/v1/admin.grpc.pb.h"
#include "akin/v1/entities.grpc.pb.h"
#include "akin/v1/matching.grpc.pb.h"
#include "server/grpc/conversions.h"

namespace akin {
namespace {

using grpc::ServerContext;

// Passes each of gRPC's four shapes of call on to ApiService.
class Forwarder {
 public:
  Forwarder(ApiService& api, const std::optional<Endpoint>& endpoint)
      : api_(api), endpoint_(endpoint) {}

  template <typename Request, typename Response>
  grpc::Status Forward(ServerContext& context, const Request& request, Response& response) const {
    return ToGrpc(api_.Serve(CallerOf(context), request, response));
  }

  template <typename Request, typename Response>
  grpc::Status Forward(ServerContext& context,
                       grpc::ServerReaderWriter<Response, Request>& stream) const {
    return ToGrpc(api_.ServeStream<Request, Response>(
        CallerOf(context), [&](Request* message) { return stream.Read(message); },
        [&](const Response& message) { return stream.Write(message); }));
  }

  template <typename Request, typename Response>
  grpc::Status Forward(ServerContext& context, grpc::ServerReader<Request>& reader,
                       Response& response) const {
    return ToGrpc(api_.ServeStream<Request, Response>(
        CallerOf(context), [&](Request* message) { return reader.Read(message); },
        [&](const Response& message) {
          response = message;
          return true;
        }));
  }

  template <typename Request, typename Response>
  grpc::Status Forward(ServerContext& context, const Request& request,
                       grpc::ServerWriter<Response>& writer) const {
    bool read = false;
    return ToGrpc(api_.ServeStream<Request, Response>(
        CallerOf(context),
        [&](Request* message) {
          *message = request;
          return !std::exchange(read, true);
        },
        [&](const Response& message) { return writer.Write(message); }));
  }

 private:
  Caller CallerOf(ServerContext& context) const {
    return ToCaller(context, context.client_metadata(), endpoint_);
  }

  ApiService& api_;
  const std::optional<Endpoint>& endpoint_;
};

class MatchingAdapter final : public v1::MatchingService::Service, Forwarder {
 public:
  MatchingAdapter(ApiService& api, const std::optional<Endpoint>& endpoint)
      : Forwarder(api, endpoint) {}

  grpc::Status Lookup(ServerContext* context, const v1::LookupRequest* request,
                      v1::LookupResponse* response) override {
    return Forward(*context, *request, *response);
  }
  grpc::Status StreamLookup(ServerContext* context,
                            grpc::ServerReaderWriter<v1::StreamLookupResponse,
                                                     v1::StreamLookupRequest>* stream) override {
    return Forward(*context, *stream);
  }
  grpc::Status Group(
      ServerContext* context,
      grpc::ServerReaderWriter<v1::GroupResponse, v1::GroupRequest>* stream) override {
    return Forward(*context, *stream);
  }
  grpc::Status Suggest(ServerContext* context, const v1::SuggestRequest* request,
                       v1::SuggestResponse* response) override {
    return Forward(*context, *request, *response);
  }
};

class EntityAdapter final : public v1::EntityService::Service, Forwarder {
 public:
  EntityAdapter(ApiService& api, const std::optional<Endpoint>& endpoint)
      : Forwarder(api, endpoint) {}

  grpc::Status ListEntities(ServerContext* context, const v1::ListEntitiesRequest* request,
                            grpc::ServerWriter<v1::ListEntitiesResponse>* writer) override {
    return Forward(*context, *request, *writer);
  }
  grpc::Status GetEntity(ServerContext* context, const v1::GetEntityRequest* request,
                         v1::GetEntityResponse* response) override {
    return Forward(*context, *request, *response);
  }
  grpc::Status ListEvents(ServerContext* context, const v1::ListEventsRequest* request,
                          grpc::ServerWriter<v1::ListEventsResponse>* writer) override {
    return Forward(*context, *request, *writer);
  }
  grpc::Status ListQuestions(ServerContext* context, const v1::ListQuestionsRequest* request,
                             grpc::ServerWriter<v1::ListQuestionsResponse>* writer) override {
    return Forward(*context, *request, *writer);
  }
  grpc::Status Decide(ServerContext* context, grpc::ServerReader<v1::DecideRequest>* reader,
                      v1::DecideResponse* response) override {
    return Forward(*context, *reader, *response);
  }
  grpc::Status ListDecisions(ServerContext* context, const v1::ListDecisionsRequest* request,
                             grpc::ServerWriter<v1::ListDecisionsResponse>* writer) override {
    return Forward(*context, *request, *writer);
  }
};

class AdminAdapter final : public v1::AdminService::Service, Forwarder {
 public:
  AdminAdapter(ApiService& api, const std::optional<Endpoint>& endpoint)
      : Forwarder(api, endpoint) {}

  grpc::Status CreateIndex(
      ServerContext* context,
      grpc::ServerReaderWriter<v1::CreateIndexResponse, v1::CreateIndexRequest>* stream) override {
    return Forward(*context, *stream);
  }
  grpc::Status GetIndex(ServerContext* context, const v1::GetIndexRequest* request,
                        v1::GetIndexResponse* response) override {
    return Forward(*context, *request, *response);
  }
  grpc::Status ListIndexes(ServerContext* context, const v1::ListIndexesRequest* request,
                           v1::ListIndexesResponse* response) override {
    return Forward(*context, *request, *response);
  }
  grpc::Status ChangeRows(ServerContext* context, grpc::ServerReader<v1::ChangeRowsRequest>* reader,
                          v1::ChangeRowsResponse* response) override {
    return Forward(*context, *reader, *response);
  }
  grpc::Status SyncIndex(
      ServerContext* context,
      grpc::ServerReaderWriter<v1::SyncIndexResponse, v1::SyncIndexRequest>* stream) override {
    return Forward(*context, *stream);
  }
  grpc::Status RebuildIndex(ServerContext* context,
                            grpc::ServerReaderWriter<v1::RebuildIndexResponse,
                                                     v1::RebuildIndexRequest>* stream) override {
    return Forward(*context, *stream);
  }
  grpc::Status CompactIndex(ServerContext* context, const v1::CompactIndexRequest* request,
                            v1::CompactIndexResponse* response) override {
    return Forward(*context, *request, *response);
  }
  grpc::Status TuneIndex(ServerContext* context, const v1::TuneIndexRequest* request,
                         v1::TuneIndexResponse* response) override {
    return Forward(*context, *request, *response);
  }
  grpc::Status VerifyIndex(ServerContext* context, const v1::VerifyIndexRequest* request,
                           v1::VerifyIndexResponse* response) override {
    return Forward(*context, *request, *response);
  }
  grpc::Status BackUpIndex(ServerContext* context, const v1::BackUpIndexRequest* request,
                           grpc::ServerWriter<v1::BackUpIndexResponse>* writer) override {
    return Forward(*context, *request, *writer);
  }
  grpc::Status RestoreIndex(ServerContext* context,
                            grpc::ServerReader<v1::RestoreIndexRequest>* reader,
                            v1::RestoreIndexResponse* response) override {
    return Forward(*context, *reader, *response);
  }
  grpc::Status DeleteIndex(ServerContext* context, const v1::DeleteIndexRequest* request,
                           v1::DeleteIndexResponse* response) override {
    return Forward(*context, *request, *response);
  }
};

}  // namespace

std::vector<std::unique_ptr<grpc::Service>> NewGrpcServices(
    ApiService& api, const std::optional<Endpoint>& endpoint) {
  std::vector<std::unique_ptr<grpc::Service>> services;
  services.push_back(std::make_unique<MatchingAdapter>(api, endpoint));
  services.push_back(std::make_unique<EntityAdapter>(api, endpoint));
  services.push_back(std::make_unique<AdminAdapter>(api, endpoint));
  return services;
}

}  // namespace akin
