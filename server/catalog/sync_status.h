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
class Standing {
 public:
  using Clock = std::chrono::system_clock;

  // The rows now reflect `bookmark`.
  void Reached(const Bookmark& bookmark) {
    const std::scoped_lock lock(mutex_);
    agreed_ = bookmark.agreed;
    problem_ = bookmark.left_out.Problem();
  }

  void Failed(absl::Status cause) {
    const std::scoped_lock lock(mutex_);
    problem_ = std::move(cause);
  }

  absl::Status problem() const {
    const std::scoped_lock lock(mutex_);
    return problem_;
  }

  // `stored` is older while the source is quiet, and all there is until the source has answered.
  std::chrono::duration<double> Lag(const Bookmark& stored) const {
    const std::scoped_lock lock(mutex_);
    return std::max(Clock::now() - std::max(agreed_, stored.agreed), Clock::duration::zero());
  }

 private:
  mutable std::mutex mutex_;
  Clock::time_point agreed_;
  absl::Status problem_;
};

}  // namespace akin

#endif  // AKIN_SERVER_CATALOG_SYNC_STATUS_H_
