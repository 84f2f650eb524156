// A task that goes on in the background, whatever becomes of the page that started it.

#ifndef AKIN_CLEANSE_WORKSPACE_RUN_H_
#define AKIN_CLEANSE_WORKSPACE_RUN_H_

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "absl/status/statusor.h"
#include "cleanse/run/session.h"
#include "cleanse/workspace/quota.h"
#include "cleanse/workspace/task.h"

namespace akin::workspace {

// Safe to use from any number of threads. To destroy it cancels it, and waits for its thread.
class Run {
 public:
  struct End {
    absl::StatusOr<Outcome> outcome;
    // The choices that were made for the user.
    std::string notes;
    std::chrono::duration<double> elapsed{};
  };

  Run(Task task, Client client, Reservation space);

  const Task& task() const { return task_; }
  cleanse::Progress::Snapshot progress() { return session_.progress.Now(); }

  // Null while it runs. It never changes afterwards.
  const End* end() const { return ended_ ? &end_ : nullptr; }

 private:
  void Work(const Client& client, const std::stop_token& stop, Reservation space);

  const Task task_;
  cleanse::Session session_;
  End end_;
  // What the result takes. A run that fails keeps none.
  std::optional<Reservation> space_;
  std::atomic<bool> ended_ = false;
  std::jthread thread_;
};

}  // namespace akin::workspace

#endif  // AKIN_CLEANSE_WORKSPACE_RUN_H_
