#include "base/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace akin {

size_t Work::ThreadCount() const {
  if (threads > 0) return threads;
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

absl::Status ParallelFor(size_t count, size_t grain, const Work& work,
                         const std::function<void(size_t worker, size_t begin, size_t end)>& body) {
  std::atomic<size_t> next = 0;
  std::atomic<bool> stopped = false;
  std::exception_ptr failure;
  std::once_flag first_failure;
  const auto run = [&](size_t worker) {
    try {
      for (size_t begin = next.fetch_add(grain); begin < count; begin = next.fetch_add(grain)) {
        if (stopped || (work.cancelled && work.cancelled())) {
          stopped = true;
          return;
        }
        body(worker, begin, std::min(begin + grain, count));
      }
    } catch (...) {
      stopped = true;
      std::call_once(first_failure, [&] { failure = std::current_exception(); });
    }
  };
  {
    const size_t ranges = (count + grain - 1) / grain;
    const size_t workers = ranges > 1 ? std::min(work.ThreadCount(), ranges) : 1;
    std::vector<std::jthread> helpers;
    for (size_t worker = 1; worker < workers; ++worker) helpers.emplace_back(run, worker);
    run(0);
  }
  if (failure) std::rethrow_exception(failure);
  return stopped ? absl::CancelledError("the request was cancelled.") : absl::OkStatus();
}

}  // namespace akin
