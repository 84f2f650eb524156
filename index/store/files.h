// The few file operations that the store is built on.

#ifndef AKIN_INDEX_STORE_FILES_H_
#define AKIN_INDEX_STORE_FILES_H_

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "base/atomic_file.h"

namespace akin {

// DATA_LOSS, with the cure.
absl::Status Damaged(std::string_view path, std::string_view symptom);

// The same for entities and decisions, which no rebuild can bring back.
absl::Status ResolutionLost(std::string_view path);

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

// `mode` is that of fopen().
absl::StatusOr<File> OpenFile(const std::filesystem::path& path, const char* mode);

// A file that cannot be examined counts as there, so that opening it reports the real cause.
bool Exists(const std::filesystem::path& path);

// Makes a file's contents, or a folder's entries, survive a power cut.
absl::Status Sync(const std::filesystem::path& path);

// Makes it, and any parents that it lacks, open to their owner alone. It survives a power cut. A
// folder that is there already keeps its mode.
absl::Status CreateFolder(const std::filesystem::path& path);

// With all that is in it. It may be gone already.
absl::Status Remove(const std::filesystem::path& path);

}  // namespace akin

#endif  // AKIN_INDEX_STORE_FILES_H_
