#include "server/http/api/operation.h"

#include "server/http/api/methods.h"

namespace akin::http {
namespace {

template <typename Request, typename Response>
Method Unary() {
  return Method::Of<Request>([](ApiCall& call) -> absl::Status {
    Request request;
    AKIN_RETURN_IF_ERROR(call.ReadFields(request));
    return call.Forward<Response>(request);
  });
}

template <typename Request, typename Response>
Method Listing() {
  return Method::Of<Request>([](ApiCall& call) -> absl::Status {
    Request request;
    AKIN_RETURN_IF_ERROR(call.ReadFields(request));
    return call.ForwardStream<Response>(request);
  });
}

}  // namespace

const std::vector<Operation>& Operations() {
  using enum BodyType;
  constexpr ReplyType kItems = ReplyType::kItems;
  constexpr ReplyType kProgress = ReplyType::kProgress;
  static const std::vector<Operation> kOperations = {
      {"POST", "/v1/indexes/{name}/lookup", Method::Of<v1::LookupRequest>(ServeLookup), kRows,
       kItems, Method::Of<v1::StreamLookupRequest>(ServeStreamLookup)},
      {"GET", "/v1/indexes/{name}/suggest", Unary<v1::SuggestRequest, v1::SuggestResponse>()},
      {"POST", "/v1/group", Method::Of<v1::GroupRequest>(ServeGroup), kRows, kItems},

      {"GET", "/v1/indexes", Unary<v1::ListIndexesRequest, v1::ListIndexesResponse>()},
      {"POST", "/v1/indexes", Method::Of<v1::CreateIndexRequest>(ServeCreate), kRows, kProgress},
      {"GET", "/v1/indexes/{name}", Unary<v1::GetIndexRequest, v1::GetIndexResponse>()},
      {"DELETE", "/v1/indexes/{name}", Unary<v1::DeleteIndexRequest, v1::DeleteIndexResponse>()},
      {"POST", "/v1/indexes/{name}/rows", Method::Of<v1::ChangeRowsRequest>(ServeChange), kRows},
      {"POST", "/v1/indexes/{name}/sync", Method::Of<v1::SyncIndexRequest>(ServeSync), kRows,
       kProgress},
      {"POST", "/v1/indexes/{name}/rebuild", Method::Of<v1::RebuildIndexRequest>(ServeRebuild),
       kRows, kProgress},
      {"POST", "/v1/indexes/{name}/compact",
       Unary<v1::CompactIndexRequest, v1::CompactIndexResponse>(), kFields},
      {"POST", "/v1/indexes/{name}/verify",
       Unary<v1::VerifyIndexRequest, v1::VerifyIndexResponse>(), kFields},
      {"POST", "/v1/indexes/{name}/tune", Method::Of<v1::TuneIndexRequest>(ServeTune), kRows},
      {"GET", "/v1/indexes/{name}/backup",
       Listing<v1::BackUpIndexRequest, v1::BackUpIndexResponse>(), kNone, ReplyType::kFile},
      {"POST", "/v1/indexes/{name}/restore", Method::Of<v1::RestoreIndexRequest>(ServeRestore),
       kFile},

      {"GET", "/v1/indexes/{name}/entities",
       Listing<v1::ListEntitiesRequest, v1::ListEntitiesResponse>(), kNone, kItems},
      {"GET", "/v1/indexes/{name}/entities/{entity}",
       Unary<v1::GetEntityRequest, v1::GetEntityResponse>()},
      {"GET", "/v1/indexes/{name}/entity", Unary<v1::GetEntityRequest, v1::GetEntityResponse>()},
      {"GET", "/v1/indexes/{name}/events", Listing<v1::ListEventsRequest, v1::ListEventsResponse>(),
       kNone, kItems},
      {"GET", "/v1/indexes/{name}/questions",
       Listing<v1::ListQuestionsRequest, v1::ListQuestionsResponse>(), kNone, kItems},
      {"GET", "/v1/indexes/{name}/decisions",
       Listing<v1::ListDecisionsRequest, v1::ListDecisionsResponse>(), kNone, kItems},
      {"POST", "/v1/indexes/{name}/decisions", Method::Of<v1::DecideRequest>(ServeDecide),
       kDecisions},
  };
  return kOperations;
}

std::string ListName(BodyType body) {
  if (body == BodyType::kRows) return "rows";
  return body == BodyType::kDecisions ? "decisions" : "";
}

const google::protobuf::FieldDescriptor* FieldOfPlaceholder(
    const google::protobuf::Descriptor& type, const std::string& placeholder) {
  const google::protobuf::FieldDescriptor* const field = type.FindFieldByName(placeholder);
  return field != nullptr ? field : type.FindFieldByName("index");
}

}  // namespace akin::http
