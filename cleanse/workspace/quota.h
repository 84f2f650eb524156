// Bounds the bytes that uploads and results take together.

#ifndef AKIN_CLEANSE_WORKSPACE_QUOTA_H_
#define AKIN_CLEANSE_WORKSPACE_QUOTA_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>

#include "absl/status/status.h"
#include "base/status.h"

namespace akin::workspace {

// Safe to use from any number of threads.
class Quota {
 public:
  explicit Quota(uint64_t limit) : limit_(limit) {}

 private:
  friend class Reservation;

  const uint64_t limit_;
  std::atomic<uint64_t> used_ = 0;
};

// A part of a quota, which is given back when this is destroyed. For one thread at a time.
class Reservation {
 public:
  explicit Reservation(std::shared_ptr<Quota> quota) : quota_(std::move(quota)) {}
  Reservation(Reservation&& other) noexcept
      : quota_(std::move(other.quota_)), bytes_(std::exchange(other.bytes_, 0)) {}
  ~Reservation() {
    if (bytes_ > 0) quota_->used_ -= bytes_;
  }

  uint64_t bytes() const { return bytes_; }

  // After a failure, the holder should give up all that it has.
  absl::Status Grow(uint64_t bytes) {
    bytes_ += bytes;
    const uint64_t used = quota_->used_ += bytes;
    if (used <= quota_->limit_) return absl::OkStatus();
    return Error(absl::StatusCode::kResourceExhausted,
                 "the console is full: it holds {} MiB of files and results at most. Remove some, "
                 "or use the akin command.",
                 quota_->limit_ >> 20);
  }

 private:
  std::shared_ptr<Quota> quota_;
  uint64_t bytes_ = 0;
};

}  // namespace akin::workspace

#endif  // AKIN_CLEANSE_WORKSPACE_QUOTA_H_
