// What a caller asks the store to change, and what it gets back.

#ifndef AKIN_INDEX_STORE_REQUESTS_H_
#define AKIN_INDEX_STORE_REQUESTS_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/sqlite/memory_file.h"
#include "index/entities/resolution.h"
#include "index/search/index.h"
#include "index/store/manifest.h"

namespace akin {

// It serves for as long as it is held, whatever happens to the index meanwhile.
struct IndexVersion {
  uint64_t number = 0;
  std::shared_ptr<const Index> index;
  // Of just these rows.
  Resolution resolution;
};

// Changes by key, made all together or not at all.
struct Batch {
  // Names the cells of `upserts`: all of the index's columns, in any order, and others that are
  // ignored. Empty means the index's own header, which a rebuild can change.
  std::vector<std::string> header;
  // No two have the same key.
  Rows upserts;
  // Keys. One that is also in `upserts` is not removed.
  std::vector<std::string> removals;
  // `upserts` is the whole table: every other row is removed. This reads all the stored rows.
  bool whole_table = false;
  // Accepts a whole table that would shrink the index drastically. See base/shrinking.h.
  bool force = false;
  // Stored with the changes. Only a whole table may bring a new description; otherwise, ABORTED.
  std::optional<Source> source;
};

struct Applied {
  Manifest manifest;
  uint64_t inserted = 0;
  uint64_t updated = 0;
  uint64_t removed = 0;
  // Upserts of rows that were there already, and removals of keys that were not.
  uint64_t unchanged = 0;
};

// proto/akin/v1/entities.proto describes each, in DecideResponse.
struct Decided {
  uint64_t version = 0;
  uint64_t stored = 0;
  uint64_t forgotten = 0;
  uint64_t unchanged = 0;
  uint64_t moved_rows = 0;
};

// One version of an index, as the bytes of a rows.db.
struct IndexBackup {
  Manifest manifest;
  std::unique_ptr<sqlite::MemoryFile> file;
};

// The steps of a build, in their order. kReading is left out if the caller gives the rows.
enum class BuildStage : uint8_t { kReading, kStoring, kIndexing, kPublishing };

// Called as each step begins, on the caller's thread.
using OnStage = std::function<void(BuildStage)>;

// What a rebuild replaces. Whatever is not given stays.
struct RebuildPlan {
  // Its calibration is ignored. The header can change only together with the rows.
  std::optional<Definition> definition;
  std::optional<Rows> rows;
  // If the description stays, a position that a batch stored during the rebuild wins over this one.
  std::optional<Source> source;
  // Accepts `rows` that would shrink the index drastically. See base/shrinking.h.
  bool force = false;
  OnStage on_stage;
  // For the rebuild that follows a tuning. The columns then keep the kinds that it was fitted to.
  std::optional<Calibration> calibration;
};

}  // namespace akin

#endif  // AKIN_INDEX_STORE_REQUESTS_H_
