// What the handlers of all calls share.

#ifndef AKIN_SERVER_SERVICE_CALL_H_
#define AKIN_SERVER_SERVICE_CALL_H_

#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "base/status.h"
#include "google/protobuf/arena.h"
#include "grpcpp/server_context.h"
#include "server/telemetry/metrics.h"
#include "server/config/options.h"
#include "server/service/requests.h"

namespace akin {

class IndexCatalog;

using Headers = std::multimap<grpc::string_ref, grpc::string_ref>;

// What a server's calls work with.
struct Resources {
  // Null if the server has no data directory.
  IndexCatalog* catalog = nullptr;
  Metrics* metrics = nullptr;
  // The most that one call may use. 0 means one for each core.
  int threads = 0;
  ServerLimits limits;

  absl::StatusOr<IndexCatalog*> RequireCatalog() const;
};

// A call that the gate has let in.
class Call {
 public:
  using Clock = std::chrono::steady_clock;

  Call(grpc::ServerContext& context, const Resources& resources)
      : context_(context), resources_(resources) {}

  grpc::ServerContext& context() const { return context_; }
  const Resources& resources() const { return resources_; }

  // Work that stops when the call is cancelled or passes its deadline.
  Work WorkFor(uint32_t threads_asked = 0) const;

  // Runs a read or a write, which lasts as long as the client likes. One of each may run at once.
  bool AwaitClient(absl::FunctionRef<bool()> transfer);

  // When it last heard of its client, if it is waiting for it. Otherwise, the end of time.
  Clock::time_point WaitingSince() const {
    return transfers_ > 0 ? last_heard_.load() : Clock::time_point::max();
  }

 private:
  grpc::ServerContext& context_;
  const Resources& resources_;
  std::atomic<int> transfers_ = 0;
  std::atomic<Clock::time_point> last_heard_;
};

// A stream through which the gate can tell a stalled client from a busy handler.
template <typename Stream>
class Watched {
 public:
  using Raw = Stream;

  Watched(Call& call, Stream& stream) : call_(call), stream_(stream) {}

  bool Read(auto* message) {
    return call_.AwaitClient([&] { return stream_.Read(message); });
  }
  bool Write(const auto& message) {
    return call_.AwaitClient([&] { return stream_.Write(message); });
  }

 private:
  Call& call_;
  Stream& stream_;
};

grpc::Status ToGrpc(const absl::Status& status);

// Ends a call from outside its handler, whose reads and writes then fail. The client gets `status`.
void Abort(grpc_call* call, const absl::Status& status);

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

#endif  // AKIN_SERVER_SERVICE_CALL_H_
