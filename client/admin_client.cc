#include "client/admin_client.h"

#include "akin/v1/admin.grpc.pb.h"
#include "client/calls.h"
#include "grpcpp/channel.h"

namespace akin {
namespace {

// Creates or rebuilds an index. `rows` is null if there are none to send.
template <typename Stub, typename Request, typename Response>
absl::StatusOr<v1::Index> Upload(
    Stub& stub,
    std::unique_ptr<grpc::ClientWriter<Request>> (Stub::*method)(grpc::ClientContext*, Response*),
    const typename Request::Start& start, const RowSource& rows) {
  grpc::ClientContext call;
  Response response;
  const auto stream = (stub.*method)(&call, &response);
  SendStart<Request>(*stream, start);
  const absl::Status sent =
      rows ? SendTable(*stream, &Request::mutable_reference, rows) : absl::OkStatus();
  if (sent.ok()) stream->WritesDone();
  AKIN_RETURN_IF_ERROR(Finish(call, *stream, sent));
  return response.index();
}

}  // namespace

struct AdminClient::Stub {
  v1::AdminService::Stub calls;
};

AdminClient::AdminClient(const std::shared_ptr<grpc::Channel>& channel)
    : stub_(new Stub{{channel}}) {}

absl::StatusOr<v1::Index> AdminClient::CreateIndex(const v1::CreateIndexRequest::Start& start,
                                                   const RowSource& rows) const {
  return Upload(stub_->calls, &v1::AdminService::Stub::CreateIndex, start, rows);
}

absl::StatusOr<v1::Index> AdminClient::RebuildIndex(const v1::RebuildIndexRequest::Start& start,
                                                    const RowSource& rows) const {
  return Upload(stub_->calls, &v1::AdminService::Stub::RebuildIndex, start,
                start.replace_rows() ? rows : nullptr);
}

absl::StatusOr<v1::Index> AdminClient::GetIndex(const std::string& name) const {
  v1::GetIndexRequest request;
  request.set_name(name);
  AKIN_ASSIGN_OR_RETURN(const auto response,
                        Call(stub_->calls, &v1::AdminService::Stub::GetIndex, request));
  return response.index();
}

absl::StatusOr<std::vector<v1::Index>> AdminClient::ListIndexes() const {
  std::vector<v1::Index> indexes;
  v1::ListIndexesRequest request;
  do {
    AKIN_ASSIGN_OR_RETURN(const auto page,
                          Call(stub_->calls, &v1::AdminService::Stub::ListIndexes, request));
    indexes.insert(indexes.end(), page.indexes().begin(), page.indexes().end());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return indexes;
}

absl::StatusOr<v1::TuneIndexResponse> AdminClient::TuneIndex(
    const v1::TuneIndexRequest& request) const {
  return Call(stub_->calls, &v1::AdminService::Stub::TuneIndex, request);
}

absl::Status AdminClient::DeleteIndex(const std::string& name) const {
  v1::DeleteIndexRequest request;
  request.set_name(name);
  return Call(stub_->calls, &v1::AdminService::Stub::DeleteIndex, request).status();
}

}  // namespace akin
