#include "server/service/call.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>
#include <string>

#include "grpc/grpc.h"

namespace akin {
namespace {

// Asking gRPC costs a system call, and only a few threads may ask at once. The engine asks often
// and from all of its threads, so most get the last answer.
class Cancellation {
 public:
  explicit Cancellation(grpc::ServerContext& call) : call_(call) {}

  bool Poll() {
    const Clock::time_point now = Clock::now();
    Clock::time_point due = due_;
    if (now >= due && due_.compare_exchange_strong(due, now + kInterval) && call_.IsCancelled()) {
      cancelled_ = true;
    }
    return cancelled_;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kInterval{20};

  grpc::ServerContext& call_;
  std::atomic<Clock::time_point> due_ = Clock::now() + kInterval;
  std::atomic<bool> cancelled_ = false;
};

// A status travels percent-encoded in metadata, of which a client accepts 8 KiB.
constexpr size_t kMaxMessageBytes = 2000;

bool ContinuesCharacter(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace

absl::StatusOr<IndexCatalog*> Resources::RequireCatalog() const {
  if (catalog != nullptr) return catalog;
  return absl::FailedPreconditionError(
      "stored indexes need a place. Give --data-dir DIR, or --server HOST:PORT.");
}

Work Call::WorkFor(uint32_t threads_asked) const {
  Work work{resources_.threads,
            [state = std::make_shared<Cancellation>(context_)] { return state->Poll(); }};
  if (threads_asked > 0) {
    work.threads = static_cast<int>(std::min<size_t>(threads_asked, work.ThreadCount()));
  }
  return work;
}

bool Call::AwaitClient(absl::FunctionRef<bool()> transfer) {
  last_heard_ = Clock::now();
  ++transfers_;
  const bool done = transfer();
  last_heard_ = Clock::now();
  --transfers_;
  return done;
}

void Abort(grpc_call* call, const absl::Status& status) {
  grpc_call_cancel_with_status(call, static_cast<grpc_status_code>(status.code()),
                               std::string(status.message()).c_str(), nullptr);
}

grpc::Status ToGrpc(const absl::Status& status) {
  std::string message(status.message());
  if (message.size() > kMaxMessageBytes) {
    size_t end = kMaxMessageBytes;
    while (end > 0 && ContinuesCharacter(message[end])) --end;
    message.replace(end, std::string::npos, "...");
  }
  return {static_cast<grpc::StatusCode>(status.code()), message};
}

}  // namespace akin
