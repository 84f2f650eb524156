#include "client/admin_client.h"

#include <istream>
#include <utility>

#include "akin/v1/admin.grpc.pb.h"
#include "client/calls.h"
#include "client/connect.h"
#include "grpcpp/channel.h"

namespace akin {
namespace {

using Calls = v1::AdminService::Stub;

absl::StatusOr<Cells> NoRows() { return Cells(); }

template <typename Request>
Request Naming(const std::string& index) {
  Request request;
  request.set_name(index);
  return request;
}

// Sends `start`, and the rows if they follow. Then reads the progress, and gives the last reply.
template <typename Request, typename Response>
absl::StatusOr<Response> LongCall(Calls& calls,
                                  std::unique_ptr<grpc::ClientReaderWriter<Request, Response>> (
                                      Calls::*method)(grpc::ClientContext*),
                                  const typename Request::Start& start, bool rows_follow,
                                  const RowSource& rows, const OnProgress& on_progress) {
  grpc::ClientContext call;
  const auto stream = (calls.*method)(&call);
  SendStart<Request>(*stream, start);
  absl::Status ours;
  if (rows_follow && rows) ours = SendTable(*stream, &Request::mutable_reference, rows);
  if (ours.ok()) stream->WritesDone();
  Response response;
  while (ours.ok() && stream->Read(&response)) {
    if (response.has_progress() && on_progress) ours = on_progress(response.progress());
  }
  AKIN_RETURN_IF_ERROR(Finish(call, *stream, ours));
  return response;
}

}  // namespace

struct AdminClient::Stub {
  // The name is resolved each time, since replicas come and go.
  absl::Status CheckCanChange() const { return RequireOneServer(address); }

  Calls calls;
  const std::string address;
};

AdminClient::AdminClient(const std::shared_ptr<grpc::Channel>& channel, std::string address)
    : stub_(new Stub{{channel}, std::move(address)}) {}

absl::StatusOr<v1::CreateIndexResponse> AdminClient::CreateIndex(
    const v1::CreateIndexRequest::Start& start, const RowSource& rows,
    const OnProgress& on_progress) const {
  AKIN_RETURN_IF_ERROR(stub_->CheckCanChange());
  return LongCall(stub_->calls, &Calls::CreateIndex, start, !start.has_source(), rows, on_progress);
}

absl::StatusOr<v1::SyncIndexResponse> AdminClient::SyncIndex(
    const v1::SyncIndexRequest::Start& start, const RowSource& rows,
    const OnProgress& on_progress) const {
  AKIN_RETURN_IF_ERROR(stub_->CheckCanChange());
  return LongCall(stub_->calls, &Calls::SyncIndex, start, !start.header().empty(), rows,
                  on_progress);
}

absl::StatusOr<v1::RebuildIndexResponse> AdminClient::RebuildIndex(
    const v1::RebuildIndexRequest::Start& start, const RowSource& rows,
    const OnProgress& on_progress) const {
  AKIN_RETURN_IF_ERROR(stub_->CheckCanChange());
  return LongCall(stub_->calls, &Calls::RebuildIndex, start, start.replace_rows(), rows,
                  on_progress);
}

absl::StatusOr<v1::ChangeRowsResponse> AdminClient::ChangeRows(
    const v1::ChangeRowsRequest::Start& start, const RowSource& upserts,
    std::span<const std::string> removals) const {
  AKIN_RETURN_IF_ERROR(stub_->CheckCanChange());
  using Request = v1::ChangeRowsRequest;
  grpc::ClientContext call;
  v1::ChangeRowsResponse response;
  const auto stream = stub_->calls.ChangeRows(&call, &response);
  SendStart<Request>(*stream, start);
  while (!removals.empty()) {
    Request request;
    for (size_t bytes = 0; bytes < kBatchBytes && !removals.empty();) {
      request.add_removals(removals.front());
      bytes += removals.front().size() + sizeof(size_t);
      removals = removals.subspan(1);
    }
    if (!stream->Write(request)) break;
  }
  const absl::Status sent =
      SendTable(*stream, &Request::mutable_upserts, upserts ? upserts : NoRows);
  if (sent.ok()) stream->WritesDone();
  AKIN_RETURN_IF_ERROR(Finish(call, *stream, sent));
  return response;
}

absl::StatusOr<v1::Index> AdminClient::GetIndex(const std::string& name) const {
  AKIN_ASSIGN_OR_RETURN(const auto response,
                        Call(stub_->calls, &Calls::GetIndex, Naming<v1::GetIndexRequest>(name)));
  return response.index();
}

absl::StatusOr<std::vector<v1::Index>> AdminClient::ListIndexes() const {
  std::vector<v1::Index> indexes;
  v1::ListIndexesRequest request;
  do {
    AKIN_ASSIGN_OR_RETURN(const auto page, Call(stub_->calls, &Calls::ListIndexes, request));
    indexes.insert(indexes.end(), page.indexes().begin(), page.indexes().end());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return indexes;
}

absl::StatusOr<v1::Index> AdminClient::CompactIndex(const std::string& name) const {
  AKIN_RETURN_IF_ERROR(stub_->CheckCanChange());
  AKIN_ASSIGN_OR_RETURN(const auto response, Call(stub_->calls, &Calls::CompactIndex,
                                                  Naming<v1::CompactIndexRequest>(name)));
  return response.index();
}

absl::StatusOr<v1::TuneIndexResponse> AdminClient::TuneIndex(
    const v1::TuneIndexRequest& request) const {
  AKIN_RETURN_IF_ERROR(stub_->CheckCanChange());
  return Call(stub_->calls, &Calls::TuneIndex, request);
}

absl::StatusOr<v1::VerifyIndexResponse> AdminClient::VerifyIndex(const std::string& name) const {
  AKIN_RETURN_IF_ERROR(stub_->CheckCanChange());
  return Call(stub_->calls, &Calls::VerifyIndex, Naming<v1::VerifyIndexRequest>(name));
}

absl::StatusOr<v1::Index> AdminClient::BackUpIndex(
    const std::string& name, const std::function<absl::Status(std::string_view)>& write) const {
  grpc::ClientContext call;
  const auto stream = stub_->calls.BackUpIndex(&call, Naming<v1::BackUpIndexRequest>(name));
  v1::Index index;
  absl::Status written;
  for (v1::BackUpIndexResponse part; written.ok() && stream->Read(&part);) {
    if (part.has_index()) index = part.index();
    written = write(part.data());
  }
  AKIN_RETURN_IF_ERROR(Finish(call, *stream, written));
  return index;
}

absl::StatusOr<v1::Index> AdminClient::RestoreIndex(const v1::RestoreIndexRequest::Start& start,
                                                    std::istream& backup) const {
  AKIN_RETURN_IF_ERROR(stub_->CheckCanChange());
  grpc::ClientContext call;
  v1::RestoreIndexResponse response;
  const auto stream = stub_->calls.RestoreIndex(&call, &response);
  SendStart<v1::RestoreIndexRequest>(*stream, start);
  v1::RestoreIndexRequest part;
  std::string& data = *part.mutable_data();
  do {
    data.resize(kBatchBytes);
    data.resize(backup.read(data.data(), kBatchBytes).gcount());
  } while (!data.empty() && stream->Write(part));
  const absl::Status read = backup.bad() ? SystemError("read", "the backup") : absl::OkStatus();
  if (read.ok()) stream->WritesDone();
  AKIN_RETURN_IF_ERROR(Finish(call, *stream, read));
  return response.index();
}

absl::StatusOr<v1::DeleteIndexResponse> AdminClient::DeleteIndex(const std::string& name,
                                                                 bool force) const {
  AKIN_RETURN_IF_ERROR(stub_->CheckCanChange());
  auto request = Naming<v1::DeleteIndexRequest>(name);
  request.set_force(force);
  return Call(stub_->calls, &Calls::DeleteIndex, request);
}

}  // namespace akin
