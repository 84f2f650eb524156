// What the calls of the clients share. It is no part of the library's interface.

#ifndef AKIN_CLIENT_CALLS_H_
#define AKIN_CLIENT_CALLS_H_

#include <chrono>
#include <cstddef>
#include <string_view>

#include "absl/status/statusor.h"
#include "base/status.h"
#include "client/cells.h"
#include "grpcpp/client_context.h"
#include "proto/cells.h"

namespace akin {

// Large enough to keep every core of the service busy, and small enough to stay in the cache.
inline constexpr size_t kBatchBytes = 256 << 10;

inline absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

template <typename Stub, typename Request, typename Response>
absl::StatusOr<Response> Call(
    Stub& stub, grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
    const Request& request,
    std::chrono::system_clock::time_point deadline = std::chrono::system_clock::time_point::max()) {
  grpc::ClientContext call;
  call.set_deadline(deadline);
  Response response;
  AKIN_RETURN_IF_ERROR(FromGrpc((stub.*method)(&call, request, &response)));
  return response;
}

// Ends a stream. A failure on our side comes first, since the service's would only echo it. When a
// write fails, the service has ended the call, and this is where its reason turns up.
absl::Status Finish(grpc::ClientContext& call, auto& stream, const absl::Status& ours) {
  if (!ours.ok()) call.TryCancel();
  const absl::Status theirs = FromGrpc(stream.Finish());
  return ours.ok() ? theirs : ours;
}

template <typename Request>
void SendStart(auto& stream, const typename Request::Start& start) {
  Request request;
  *request.mutable_start() = start;
  stream.Write(request);
}

// Sends all of `source` in the batch that `field` gives. Fails only if the source does.
template <typename Request>
absl::Status SendTable(auto& stream, v1::RowBatch* (Request::*field)(), const RowSource& source) {
  Request request;
  v1::RowBatch& batch = *(request.*field)();
  size_t bytes = 0;
  while (true) {
    AKIN_ASSIGN_OR_RETURN(const Cells cells, source());
    if (cells.empty()) break;
    v1::Row& row = *batch.add_rows();
    for (const std::string_view cell : cells) {
      AddCell(cell, row);
      bytes += cell.size() + sizeof(size_t);
    }
    if (bytes >= kBatchBytes) {
      if (!stream.Write(request)) return absl::OkStatus();
      batch.Clear();  // The rows keep their memory for the next batch.
      bytes = 0;
    }
  }
  batch.set_last(true);
  stream.Write(request);
  return absl::OkStatus();
}

}  // namespace akin

#endif  // AKIN_CLIENT_CALLS_H_
