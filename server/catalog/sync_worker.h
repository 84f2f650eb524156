// Syncs one index of a server on a thread of its own, so that no database can hold up another.

#ifndef AKIN_SERVER_CATALOG_SYNC_WORKER_H_
#define AKIN_SERVER_CATALOG_SYNC_WORKER_H_

#include <atomic>
#include <functional>
#include <thread>

#include "absl/status/status.h"
#include "server/catalog/managed_index.h"

namespace akin {

class SyncWorker {
 public:
  // If there is a `declaration`, the index is first made to agree with it. `after_round` is called
  // after each attempt. All must outlive the worker.
  SyncWorker(ManagedIndex& index, const ManagedIndex::Declaration* declaration, int threads,
             std::function<void()> after_round);

  bool reconciled() const { return reconciled_; }
  // Whether it has made its first attempt to catch up.
  bool tried() const { return tried_; }

  // Does not wait, so that many workers can stop at once. The destructor waits.
  void Stop() { thread_.request_stop(); }

 private:
  std::atomic<bool> reconciled_;
  std::atomic<bool> tried_ = false;
  std::jthread thread_;
};

}  // namespace akin

#endif  // AKIN_SERVER_CATALOG_SYNC_WORKER_H_
