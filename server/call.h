// What the handlers of all calls share.

#ifndef AKIN_SERVER_CALL_H_
#define AKIN_SERVER_CALL_H_

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "base/status.h"
#include "google/protobuf/arena.h"
#include "grpcpp/server_context.h"
#include "index/store/store.h"
#include "index/work.h"
#include "server/requests.h"

namespace akin {

// What a server's calls work with.
struct Resources {
  // Null if the server has no data directory.
  Store* store = nullptr;
  // The most that one call may use. 0 means one for each core.
  int threads = 0;

  absl::StatusOr<Store*> RequireStore() const;

  // Work that stops when the call is cancelled or passes its deadline.
  Work WorkFor(grpc::ServerContext& call, uint32_t threads_asked = 0) const;
};

grpc::Status ToGrpc(const absl::Status& status);

// Reads a stream's first message into `request`, and takes the `start` out of it.
template <typename Request>
absl::StatusOr<typename Request::Start> ReadStart(auto& stream, Request& request) {
  if (!stream.Read(&request) || !request.has_start()) {
    return Invalid("start: the first message must have it, and all text must be UTF-8.");
  }
  typename Request::Start start = std::move(*request.mutable_start());
  request.clear_start();
  return start;
}

// Hands `take` each message, from `request` on, up to the one in which the batch that `field` gives
// is the last. That one stays in `request`.
template <typename Request>
absl::Status ReadBatches(auto& stream, Request& request, auto field, const auto& take) {
  // A batch is thousands of small objects, which an arena makes and frees much faster.
  constexpr size_t kBlockBytes = 64 << 10;
  google::protobuf::ArenaOptions options;
  options.max_block_size = kBlockBytes;
  google::protobuf::Arena arena(options);
  for (Request* message = &request;;) {
    if (message->has_start()) return Invalid("start: only the first message may have it.");
    AKIN_RETURN_IF_ERROR(take(*message));
    if ((message->*field)().last()) {
      request.CopyFrom(*message);
      return absl::OkStatus();
    }
    arena.Reset();
    message = google::protobuf::Arena::CreateMessage<Request>(&arena);
    // gRPC reports a message that does not parse as the end of the stream.
    if (!stream.Read(message)) {
      return absl::AbortedError(
          "the stream ended before its table did. Set `last` in the last batch, and send only "
          "UTF-8.");
    }
  }
}

template <typename Request>
absl::StatusOr<Rows> ReadWholeTable(auto& stream, Request& request, auto field, RowIntake intake) {
  Rows rows;
  AKIN_RETURN_IF_ERROR(ReadBatches(stream, request, field, [&](const Request& message) {
    return intake.Add((message.*field)().rows(), rows);
  }));
  return rows;
}

}  // namespace akin

#endif  // AKIN_SERVER_CALL_H_
