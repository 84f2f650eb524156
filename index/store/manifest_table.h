// The manifest as rows.db holds it, and the file's format.

#ifndef AKIN_INDEX_STORE_MANIFEST_TABLE_H_
#define AKIN_INDEX_STORE_MANIFEST_TABLE_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "index/store/database.h"
#include "index/store/manifest.h"

namespace akin {

inline constexpr uint64_t kApplicationId = 0x616b696e;  // "akin"
// The one that is written. All from 1 to this are read.
inline constexpr uint64_t kFormat = 2;

struct StoredManifest {
  Manifest manifest;
  uint64_t format = kFormat;
};

absl::Status WriteManifest(Database& database, const Manifest& manifest);

// DATA_LOSS unless it passes its checksum; FAILED_PRECONDITION for a format newer than kFormat.
absl::StatusOr<StoredManifest> ReadManifest(Database& database);

}  // namespace akin

#endif  // AKIN_INDEX_STORE_MANIFEST_TABLE_H_
