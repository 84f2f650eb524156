// Work that no request waits for.

#ifndef AKIN_BASE_BACKGROUND_H_
#define AKIN_BASE_BACKGROUND_H_

#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace akin {

// Calls a function ten times a second on a thread of its own, for as long as it lives.
class PeriodicTask {
 public:
  // A long `round` polls `stopping`, since the destructor waits for it.
  explicit PeriodicTask(std::function<void(const std::function<bool()>& stopping)> round);

 private:
  std::jthread thread_;
};

// Holds objects until nobody else does, so that the last request to use one does not pay to free
// it.
class DeferredDeleter {
 public:
  DeferredDeleter();

  void Adopt(std::shared_ptr<const void> object);

 private:
  void DeleteUnused();

  std::mutex mutex_;
  std::vector<std::shared_ptr<const void>> held_;
  PeriodicTask task_;
};

}  // namespace akin

#endif  // AKIN_BASE_BACKGROUND_H_
