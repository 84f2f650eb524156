#include "base/background.h"

#include <chrono>
#include <condition_variable>
#include <stop_token>
#include <utility>

namespace akin {
namespace {

constexpr std::chrono::milliseconds kPause{100};

}  // namespace

PeriodicTask::PeriodicTask(std::function<void(const std::function<bool()>& stopping)> round)
    : thread_([round = std::move(round)](const std::stop_token& stop) {
        const std::function<bool()> stopping = [&] { return stop.stop_requested(); };
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any sleeper;
        while (!sleeper.wait_for(lock, stop, kPause, stopping)) round(stopping);
      }) {}

DeferredDeleter::DeferredDeleter()
    : task_([this](const std::function<bool()>& /*stopping*/) { DeleteUnused(); }) {}

void DeferredDeleter::Adopt(std::shared_ptr<const void> object) {
  const std::scoped_lock lock(mutex_);
  held_.push_back(std::move(object));
}

void DeferredDeleter::DeleteUnused() {
  std::vector<std::shared_ptr<const void>> objects;
  {
    const std::scoped_lock lock(mutex_);
    objects.swap(held_);
  }
  for (std::shared_ptr<const void>& object : objects) {
    if (object.use_count() > 1) Adopt(std::move(object));
  }
}

}  // namespace akin
