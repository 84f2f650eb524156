// How well an index agrees with its source, as far as this process has seen.

#ifndef AKIN_SERVER_CATALOG_SYNC_STATUS_H_
#define AKIN_SERVER_CATALOG_SYNC_STATUS_H_

#include <algorithm>
#include <chrono>
#include <mutex>
#include <utility>

#include "absl/status/status.h"
#include "server/catalog/source_binding.h"

namespace akin {

// Safe to use from any number of threads, none of which waits for a database.
class SyncStatus {
 public:
  using Clock = std::chrono::system_clock;

  // The rows now reflect `checkpoint`.
  void MarkSynced(const SyncCheckpoint& checkpoint) {
    const std::scoped_lock lock(mutex_);
    synced_at_ = checkpoint.synced_at;
    problem_ = checkpoint.rejected.Problem();
  }

  void MarkFailed(absl::Status cause) {
    const std::scoped_lock lock(mutex_);
    problem_ = std::move(cause);
  }

  absl::Status problem() const {
    const std::scoped_lock lock(mutex_);
    return problem_;
  }

  // The time since the last sync. `stored` stands in for that until this process has done one.
  std::chrono::duration<double> Lag(const SyncCheckpoint& stored) const {
    const std::scoped_lock lock(mutex_);
    return std::max(Clock::now() - std::max(synced_at_, stored.synced_at), Clock::duration::zero());
  }

 private:
  mutable std::mutex mutex_;
  Clock::time_point synced_at_;
  absl::Status problem_;
};

}  // namespace akin

#endif  // AKIN_SERVER_CATALOG_SYNC_STATUS_H_
