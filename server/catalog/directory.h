// What following a table needs of a data directory, besides the store.

#ifndef AKIN_SERVER_CATALOG_DIRECTORY_H_
#define AKIN_SERVER_CATALOG_DIRECTORY_H_

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "index/store/files.h"

namespace akin {

// Waits until no other process is in the directory's doorway, and stays there while the file is
// open. A reader holds it to open the store, and to write what it has caught up on, so that the
// next reader waits for that where the store would turn it away.
absl::StatusOr<File> LockHandover(const std::filesystem::path& data_dir);

// Tells the directory from every other, and from its own copies. Renaming it changes nothing.
absl::StatusOr<std::string> IdentityOf(const std::filesystem::path& data_dir);

}  // namespace akin

#endif  // AKIN_SERVER_CATALOG_DIRECTORY_H_
