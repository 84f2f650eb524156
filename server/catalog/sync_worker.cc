#include "server/catalog/sync_worker.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

namespace akin {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

Clock::duration DelayAfter(const absl::Status& round, Clock::duration took) {
  if (round.ok() || absl::IsCancelled(round)) return 250ms;
  if (absl::IsUnavailable(round)) return 1s;
  // It may have read a whole table only to refuse it, and is likely to do so again.
  return std::clamp<Clock::duration>(10 * took, 1s, 5min);
}

void Sleep(Clock::duration time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

}  // namespace

SyncWorker::SyncWorker(ManagedIndex& index, const ManagedIndex::Declaration* declaration,
                       int threads, std::function<void()> after_round)
    : reconciled_(declaration == nullptr),
      thread_([=, this, &index, after_round = std::move(after_round)](const std::stop_token& stop) {
        const Work work{threads, [&] { return stop.stop_requested(); }};
        while (!stop.stop_requested()) {
          const Clock::time_point began = Clock::now();
          absl::Status round;
          if (!reconciled_) {
            round = index.Reconcile(*declaration, work);
            reconciled_ = round.ok();
          }
          if (reconciled_) {
            round = index.SyncIfDue(work);
            tried_ = true;
          }
          after_round();
          Sleep(DelayAfter(round, Clock::now() - began), stop);
        }
      }) {}

}  // namespace akin
