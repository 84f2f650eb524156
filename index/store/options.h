// How a data directory is opened.

#ifndef AKIN_INDEX_STORE_OPTIONS_H_
#define AKIN_INDEX_STORE_OPTIONS_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

#include "absl/status/status.h"

namespace akin {

// A directory has one process that writes, or any number with kRead.
enum class StoreAccess : uint8_t {
  kRead,
  // For a command. The change that makes compaction due pays for it.
  kWrite,
  // For a server. It compacts in the background, and copies token files where a command maps them,
  // so that nothing done to a file can reach an index that is serving.
  kServe,
};

struct StoreOptions {
  // Compaction is due at this many pending changes, or at 1% of the rows if that is more. Fewer
  // cost more builds; more make each change, and each start, slower.
  uint64_t compact_at = 1000;
  // A server also compacts an index that has not changed for this long, or for ten times as long as
  // its last compaction took if that is more.
  std::chrono::milliseconds quiet{2000};
  // For a server's compactions. 0 means one for each core.
  int threads = 0;
  // Called, on any thread, for each compaction that failed with no caller to tell.
  std::function<void(const std::string& name, const absl::Status&)> on_failure;
  // Other servers answer for the same indexes, from copies of their own. Entities, decisions and
  // kept answers would differ between them, and so are refused.
  bool replica = false;
};

}  // namespace akin

#endif  // AKIN_INDEX_STORE_OPTIONS_H_
