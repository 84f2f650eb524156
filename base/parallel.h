// Spreads a long loop over threads, and lets its caller stop it.

#ifndef AKIN_BASE_PARALLEL_H_
#define AKIN_BASE_PARALLEL_H_

#include <cstddef>
#include <functional>

#include "absl/status/status.h"

namespace akin {

struct Work {
  // 0 means one for each core that the process may use. Results never depend on it.
  int threads = 0;
  // Polled often, from any thread. Once it returns true, the work ends with CANCELLED.
  std::function<bool()> cancelled;

  size_t ThreadCount() const;
};

// Calls `body(worker, begin, end)` for ranges of at most `grain` that cover [0, count). `worker` is
// below work.ThreadCount(), and no two calls with one `worker` overlap. A loop of one range runs on
// the calling thread. An exception on any thread, such as std::bad_alloc, stops the loop and is
// thrown again on the calling thread.
absl::Status ParallelFor(size_t count, size_t grain, const Work& work,
                         const std::function<void(size_t worker, size_t begin, size_t end)>& body);

}  // namespace akin

#endif  // AKIN_BASE_PARALLEL_H_
