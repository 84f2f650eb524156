// An index's image on disk, so that it opens without being built. The file is only a cache.

#ifndef AKIN_INDEX_STORE_TOKEN_FILE_H_
#define AKIN_INDEX_STORE_TOKEN_FILE_H_

#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"
#include "index/index.h"
#include "index/store/row_file.h"

namespace akin {

// It does not sync: a torn file fails its checksum, and is built again.
absl::Status WriteTokenFile(const std::filesystem::path& path, const Manifest& manifest,
                            const Index& index);

// Maps the file into memory. Fails if it is missing or damaged, or was made from other rows or
// options, by another version of the engine or with another ICU.
absl::StatusOr<std::shared_ptr<const Index>> OpenTokenFile(const std::filesystem::path& path,
                                                           const Manifest& manifest);

}  // namespace akin

#endif  // AKIN_INDEX_STORE_TOKEN_FILE_H_
