// What syncing needs of a data directory, besides the store.

#ifndef AKIN_SERVER_CATALOG_DIRECTORY_H_
#define AKIN_SERVER_CATALOG_DIRECTORY_H_

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "index/store/files.h"

namespace akin {

// Waits for a lock that lasts while the file is open. A reader holds it while it opens the store,
// and while it reopens the store as a writer to save the changes that it caught up on. The next
// reader then waits for that, where the store's own lock would make it fail.
absl::StatusOr<File> LockHandover(const std::filesystem::path& data_dir);

// A text that differs for every directory, even for a copy of this one. Renaming it changes
// nothing.
absl::StatusOr<std::string> IdentityOf(const std::filesystem::path& data_dir);

}  // namespace akin

#endif  // AKIN_SERVER_CATALOG_DIRECTORY_H_
