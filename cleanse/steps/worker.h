// Work that pulls its rows, such as a lookup or a program, inside a job that pushes them.

#ifndef AKIN_CLEANSE_STEPS_WORKER_H_
#define AKIN_CLEANSE_STEPS_WORKER_H_

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cells.h"
#include "client/row_buffer.h"

namespace akin::cleanse {

// The work has a thread of its own, with a few batches of rows on the way in each direction. While
// the job's thread waits to hand rows over it takes the results, so neither can block the other.
class Worker {
 public:
  // Gets each result on the job's thread, with the tag that it was given.
  using Sink = std::function<absl::Status(Cells row, uint64_t tag)>;

  explicit Worker(Sink sink) : sink_(std::move(sink)) {}
  ~Worker() { Stop(); }

  // For the job's thread. An error is the work's or the sink's.

  // Returns once the work has called Ready(), or has ended.
  absl::Status Start(std::function<absl::Status()> work);
  absl::Status Send(Cells row);
  // Ends the rows, and waits for all of the results.
  absl::Status Finish();
  // Makes the calls below fail with CANCELLED, and waits for the work to end.
  void Stop();

  // For the work, which may Take() on one thread while it Give()s on another.

  // Waits for the job to have a row for it, or to have none.
  absl::Status Ready();
  // A RowSource.
  absl::StatusOr<Cells> Take();
  absl::Status Give(Cells row, uint64_t tag);

 private:
  struct Results {
    RowBuffer rows;
    std::vector<uint64_t> tags;
  };

  // Passes results to the sink until `enough` holds or the work has ended.
  absl::Status Drain(std::unique_lock<std::mutex>& lock, const std::function<bool()>& enough);
  absl::Status SendBatch(bool last);

  const Sink sink_;

  // Of the job's thread.
  RowBuffer sending_;
  // Of the thread that takes.
  RowBuffer taking_;
  size_t taken_ = 0;
  std::vector<std::string_view> row_;
  // Of the thread that gives.
  Results giving_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<RowBuffer> inputs_;
  std::deque<Results> results_;
  bool ready_ = false;
  bool closed_ = false;
  bool stopped_ = false;
  std::optional<absl::Status> outcome_;
  std::thread thread_;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_STEPS_WORKER_H_
