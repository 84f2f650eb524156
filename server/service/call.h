// What the handlers of all calls share.

#ifndef AKIN_SERVER_SERVICE_CALL_H_
#define AKIN_SERVER_SERVICE_CALL_H_

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "base/status.h"
#include "google/protobuf/arena.h"
#include "index/store/requests.h"
#include "server/config/options.h"
#include "server/service/caller.h"
#include "server/service/requests.h"
#include "server/service/tokens.h"
#include "server/telemetry/metrics.h"

namespace akin {

class IndexCatalog;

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

// A call that ApiService has admitted.
class Call {
 public:
  using Clock = std::chrono::steady_clock;

  Call(const Caller& caller, Right right, const Resources& resources)
      : caller_(caller), right_(right), resources_(resources) {}

  const Caller& caller() const { return caller_; }
  // The highest that the caller has, for an option that needs more than its method does.
  Right right() const { return right_; }
  const Resources& resources() const { return resources_; }
  // For a call that needs more than the matching right, which is admitted only if there is one.
  IndexCatalog& catalog() const { return *resources_.catalog; }

  // Work that stops when the call is cancelled or passes its deadline.
  Work WorkFor(uint32_t threads_asked = 0) const;

  // The version of a stored index that the whole call is to answer from.
  absl::StatusOr<IndexVersion> Pin(const std::string& name, const Work& work) const;

  // Runs a read or a write, which lasts as long as the client likes. One of each may run at once.
  bool AwaitClient(absl::FunctionRef<bool()> transfer);

  // Since when it has been waiting for its client. The maximum time if it is not waiting.
  Clock::time_point WaitingSince() const {
    return transfers_ > 0 ? last_transfer_.load() : Clock::time_point::max();
  }

 private:
  const Caller& caller_;
  const Right right_;
  const Resources& resources_;
  std::atomic<int> transfers_ = 0;
  std::atomic<Clock::time_point> last_transfer_;
};

// The messages of a streaming call. It notes the time spent waiting for the client, so that a
// stalled client can be told from a busy handler.
template <typename Request, typename Response>
class MessageStream {
 public:
  // Each returns false if the stream has ended or is broken.
  using Reader = absl::FunctionRef<bool(Request*)>;
  using Writer = absl::FunctionRef<bool(const Response&)>;

  MessageStream(Call& call, Reader read, Writer write) : call_(call), read_(read), write_(write) {}

  bool Read(Request* message) {
    return call_.AwaitClient([&] { return read_(message); });
  }
  bool Write(const Response& message) {
    return call_.AwaitClient([&] { return write_(message); });
  }

  // The request of a method that streams only its replies.
  absl::StatusOr<Request> ReadRequest() {
    Request message;
    if (Read(&message)) return message;
    return Invalid("the call has no request.");
  }
  // Write(), for a handler that has more to do.
  absl::Status Send(const Response& message) {
    return Write(message) ? absl::OkStatus() : absl::CancelledError("the client has gone.");
  }

 private:
  Call& call_;
  const Reader read_;
  const Writer write_;
};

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
    if (std::invoke(field, *message).last()) {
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
