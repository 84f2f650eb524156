// For loops that ParallelFor() does not run.

#ifndef AKIN_BASE_CANCELLATION_H_
#define AKIN_BASE_CANCELLATION_H_

#include "absl/status/status.h"
#include "base/parallel.h"

namespace akin {

inline absl::Status CheckCancelled(const Work& work) {
  return work.cancelled && work.cancelled() ? absl::CancelledError("the request was cancelled.")
                                            : absl::OkStatus();
}

}  // namespace akin

#endif  // AKIN_BASE_CANCELLATION_H_
