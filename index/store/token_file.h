// An index's image on disk, so that it opens without being built. The file is only a cache.

#ifndef AKIN_INDEX_STORE_TOKEN_FILE_H_
#define AKIN_INDEX_STORE_TOKEN_FILE_H_

#include <cstdint>
#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"
#include "base/atomic_file.h"
#include "index/search/index.h"
#include "index/store/keys.h"

namespace akin {

struct TokenFile {
  std::shared_ptr<const Index> index;
  // Of its rows.
  TableTally tally;
  // The number of the last logged change that it includes.
  uint64_t last_change = 0;
};

// `index` has nothing pending. Gives the tally of its rows. It does not sync: a torn file fails its
// checksum, and is built again.
absl::StatusOr<TableTally> WriteTokenFile(AtomicFile& file, const Index& index,
                                          uint64_t last_change);

// Maps the file into memory, or with `copy` reads it. Fails if it is missing or damaged, or was
// made with other options, by another version of the engine or with another ICU. The index has
// the profiles that it was written with, whichever `definition` has.
absl::StatusOr<TokenFile> OpenTokenFile(const std::filesystem::path& path,
                                        const Definition& definition, bool copy);

}  // namespace akin

#endif  // AKIN_INDEX_STORE_TOKEN_FILE_H_
