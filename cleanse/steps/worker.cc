#include "cleanse/steps/worker.h"

#include "base/status.h"

namespace akin::cleanse {
namespace {

constexpr size_t kBatchBytes = 64 << 10;
constexpr size_t kMostBatches = 8;

absl::Status Stopped() { return absl::CancelledError("the job has stopped."); }

}  // namespace

absl::Status Worker::Start(std::function<absl::Status()> work) {
  thread_ = std::thread([this, work = std::move(work)] {
    const absl::Status outcome = work();
    const std::scoped_lock lock(mutex_);
    results_.push_back(std::move(giving_));
    outcome_ = outcome;
    changed_.notify_all();
  });
  std::unique_lock lock(mutex_);
  return Drain(lock, [this] { return ready_; });
}

absl::Status Worker::Send(Cells row) {
  sending_.Add(row);
  return sending_.bytes() < kBatchBytes ? absl::OkStatus() : SendBatch(/*last=*/false);
}

absl::Status Worker::Finish() {
  AKIN_RETURN_IF_ERROR(SendBatch(/*last=*/true));
  std::unique_lock lock(mutex_);
  return Drain(lock, [] { return false; });
}

void Worker::Stop() {
  {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
    changed_.notify_all();
  }
  if (thread_.joinable()) thread_.join();
}

absl::Status Worker::SendBatch(bool last) {
  RowBuffer batch = std::exchange(sending_, {});
  std::unique_lock lock(mutex_);
  AKIN_RETURN_IF_ERROR(Drain(lock, [this] { return inputs_.size() < kMostBatches; }));
  if (batch.size() > 0 && !outcome_) inputs_.push_back(std::move(batch));
  closed_ = last;
  changed_.notify_all();
  return absl::OkStatus();
}

absl::Status Worker::Drain(std::unique_lock<std::mutex>& lock,
                           const std::function<bool()>& enough) {
  std::vector<std::string_view> row;
  while (true) {
    changed_.wait(lock, [&] { return !results_.empty() || outcome_ || enough(); });
    if (outcome_ && !outcome_->ok()) return *outcome_;
    if (results_.empty()) return absl::OkStatus();
    const Results results = std::move(results_.front());
    results_.pop_front();
    changed_.notify_all();
    lock.unlock();
    for (size_t i = 0; i < results.tags.size(); ++i) {
      results.rows.Get(i, row);
      AKIN_RETURN_IF_ERROR(sink_(row, results.tags[i]));
    }
    lock.lock();
  }
}

absl::Status Worker::Ready() {
  std::unique_lock lock(mutex_);
  ready_ = true;
  changed_.notify_all();
  changed_.wait(lock, [this] { return stopped_ || closed_ || !inputs_.empty(); });
  return stopped_ ? Stopped() : absl::OkStatus();
}

absl::StatusOr<Cells> Worker::Take() {
  if (taken_ == taking_.size()) {
    AKIN_RETURN_IF_ERROR(Ready());
    const std::scoped_lock lock(mutex_);
    if (inputs_.empty()) return Cells();
    taking_ = std::move(inputs_.front());
    taken_ = 0;
    inputs_.pop_front();
    changed_.notify_all();
  }
  taking_.Get(taken_++, row_);
  return row_;
}

absl::Status Worker::Give(Cells row, uint64_t tag) {
  giving_.rows.Add(row);
  giving_.tags.push_back(tag);
  if (giving_.rows.bytes() < kBatchBytes) return absl::OkStatus();
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return stopped_ || results_.size() < kMostBatches; });
  if (stopped_) return Stopped();
  results_.push_back(std::exchange(giving_, {}));
  changed_.notify_all();
  return absl::OkStatus();
}

}  // namespace akin::cleanse
