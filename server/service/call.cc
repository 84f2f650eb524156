#include "server/service/call.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>

#include "server/catalog/catalog.h"

namespace akin {
namespace {

// Asking the transport costs a system call, and only a few threads may ask at once. The engine asks
// often and from all of its threads, so most get the last answer.
class Cancellation {
 public:
  explicit Cancellation(const Caller& caller) : caller_(caller) {}

  bool Poll() {
    const Clock::time_point now = Clock::now();
    Clock::time_point due = due_;
    if (now >= due && due_.compare_exchange_strong(due, now + kInterval) && caller_.cancelled()) {
      cancelled_ = true;
    }
    return cancelled_;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kInterval{20};

  const Caller& caller_;
  std::atomic<Clock::time_point> due_ = Clock::now() + kInterval;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace

absl::StatusOr<IndexCatalog*> Resources::RequireCatalog() const {
  if (catalog != nullptr) return catalog;
  return absl::FailedPreconditionError(
      "stored indexes need a place. Give --data-dir DIR, or --server HOST:PORT.");
}

Work Call::WorkFor(uint32_t threads_asked) const {
  Work work{resources_.threads,
            [state = std::make_shared<Cancellation>(caller_)] { return state->Poll(); }};
  if (threads_asked > 0) {
    work.threads = static_cast<int>(std::min<size_t>(threads_asked, work.ThreadCount()));
  }
  return work;
}

absl::StatusOr<IndexVersion> Call::Pin(const std::string& name, const Work& work) const {
  AKIN_ASSIGN_OR_RETURN(IndexCatalog* const catalog, resources_.RequireCatalog());
  return catalog->Get(name, work);
}

bool Call::AwaitClient(absl::FunctionRef<bool()> transfer) {
  last_transfer_ = Clock::now();
  ++transfers_;
  const bool done = transfer();
  last_transfer_ = Clock::now();
  --transfers_;
  return done;
}

}  // namespace akin
