#include "client/resume.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "grpcpp/channel.h"

namespace akin {
namespace {

using Clock = std::chrono::system_clock;
using std::chrono::milliseconds;

constexpr milliseconds kFirstPause{50};
constexpr milliseconds kLongestPause{1000};
constexpr milliseconds kPatienceWithNoServer{500};

// A server that is stopping cancels the calls that it has not begun.
bool IsPassing(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsCancelled(status);
}

}  // namespace

absl::Status Persist(const Route& route,
                     const std::function<Attempt(grpc::ClientContext&)>& attempt) {
  size_t delivered = 0;
  bool server_seen = false;
  Clock::time_point stuck_since;
  milliseconds pause = kFirstPause;
  for (bool first = true;; first = false) {
    grpc::ClientContext call;
    call.set_deadline(route.deadline);
    const std::stop_callback cancel(route.stop, [&call] { call.TryCancel(); });
    Attempt outcome = attempt(call);
    if (!outcome.ours.ok()) return std::move(outcome.ours);
    if (route.stop.stop_requested()) return std::move(outcome.theirs);
    if (!IsPassing(outcome.theirs) || !route.resumes()) return std::move(outcome.theirs);

    if (std::exchange(delivered, outcome.delivered) < outcome.delivered || first) {
      stuck_since = Clock::now();
      pause = kFirstPause;
    }
    server_seen |= delivered > 0 || route.channel.GetState(false) == GRPC_CHANNEL_READY;
    const Clock::time_point next = Clock::now() + pause;
    const milliseconds patience = server_seen ? route.patience : kPatienceWithNoServer;
    if (next > std::min(stuck_since + patience, route.deadline)) return std::move(outcome.theirs);
    route.channel.WaitForConnected(next);  // gRPC connects promptly only while someone waits.
    std::this_thread::sleep_until(next);
    pause = std::min(pause * 2, kLongestPause);
  }
}

RowSource KeptTable::FromTheStart() {
  if (!keeps_) return std::ref(source_);
  return [this, next = size_t{0}]() mutable -> absl::StatusOr<Cells> {
    if (const size_t row = next++; row < rows_.size()) {
      rows_.Get(row, cells_);
      return Cells(cells_);
    }
    if (ended_) return Cells();
    absl::StatusOr<Cells> cells = source_();
    ended_ = !cells.ok() || cells->empty();
    if (!ended_) rows_.Add(*cells);
    return cells;
  };
}

absl::Status Mismatch() {
  return absl::InternalError("the service's results do not match the rows that were sent.");
}

}  // namespace akin
