// Streams the progress of a long call.

#ifndef AKIN_SERVER_SERVICE_PROGRESS_REPORTER_H_
#define AKIN_SERVER_SERVICE_PROGRESS_REPORTER_H_

#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>

#include "akin/v1/admin.pb.h"
#include "base/parallel.h"
#include "server/catalog/source_connection.h"

namespace akin {

// Sends each report, and repeats the last one while the work goes on, so that a client has a chance
// to cancel and a proxy does not take the stream for idle.
class ProgressReporter {
 public:
  ProgressReporter(Work work, std::function<void(const v1::Progress&)> send)
      : work_(std::move(work)), send_(std::move(send)) {}

  // It must not outlive the reporter.
  TaskContext task() {
    const auto cancelled = [this] {
      Repeat();
      return work_.cancelled();
    };
    return {{work_.threads, cancelled}, [this](const v1::Progress& progress) {
              const std::scoped_lock lock(mutex_);
              last_ = progress;
              Send();
            }};
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kInterval{250};

  // Nothing is sent before the first report, since a client that is still sending does not read.
  void Repeat() {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (lock && last_ && Clock::now() - sent_ >= kInterval) Send();
  }

  void Send() {
    send_(*last_);
    sent_ = Clock::now();
  }

  const Work work_;
  const std::function<void(const v1::Progress&)> send_;
  std::mutex mutex_;
  std::optional<v1::Progress> last_;
  Clock::time_point sent_;
};

}  // namespace akin

#endif  // AKIN_SERVER_SERVICE_PROGRESS_REPORTER_H_
