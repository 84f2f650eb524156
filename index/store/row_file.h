// The truth about an index: a SQLite file with its definition and its rows (docs/storage.md).
// Whatever is read has passed its checksum; damage gives DATA_LOSS.

#ifndef AKIN_INDEX_STORE_ROW_FILE_H_
#define AKIN_INDEX_STORE_ROW_FILE_H_

#include <cstdint>
#include <filesystem>

#include "absl/status/statusor.h"
#include "index/definition.h"
#include "index/rows.h"
#include "index/work.h"

namespace akin {

// Everything about a version of an index but its rows.
struct Manifest {
  Definition definition;
  uint64_t version = 1;
  uint64_t row_count = 0;
  // The sum of the rows' checksums. It shows a lost row, and can follow changes one at a time.
  uint64_t row_total = 0;

  // Identifies what a token file is derived from. The version and the calibration are no part.
  uint64_t Fingerprint() const;
};

// Writes and syncs a new file. `definition` is valid and has a key. INVALID_ARGUMENT names, as
// "reference row N", a row of the wrong width or with a blank or repeated key.
absl::StatusOr<Manifest> WriteRowFile(const std::filesystem::path& path, Definition definition,
                                      uint64_t version, const Rows& rows, const Work& work);

// Reads no rows. FAILED_PRECONDITION for a format newer than this release's.
absl::StatusOr<Manifest> ReadManifest(const std::filesystem::path& path);

// Atomic and durable.
absl::Status UpdateManifest(const std::filesystem::path& path, const Manifest& manifest);

// In the order of their keys.
absl::StatusOr<Rows> ReadRows(const std::filesystem::path& path, const Manifest& manifest);

}  // namespace akin

#endif  // AKIN_INDEX_STORE_ROW_FILE_H_
