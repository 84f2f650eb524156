// The few file operations that the store is built on.

#ifndef AKIN_INDEX_STORE_FILES_H_
#define AKIN_INDEX_STORE_FILES_H_

#include <cstdio>
#include <filesystem>
#include <memory>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace akin {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

// `mode` is that of fopen().
absl::StatusOr<File> OpenFile(const std::filesystem::path& path, const char* mode);

// Makes a file's contents, or a folder's entries, survive a power cut.
absl::Status Sync(const std::filesystem::path& path);

// A place to write the next contents of `target`. What is not published is removed.
class Draft {
 public:
  explicit Draft(std::filesystem::path target);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  const std::filesystem::path& path() const { return path_; }

  // Replaces the target in one step. It syncs nothing.
  absl::Status Publish() const;

  // Removes the drafts that a killed process left in `folder`.
  static void Sweep(const std::filesystem::path& folder);

 private:
  std::filesystem::path target_;
  std::filesystem::path path_;
};

}  // namespace akin

#endif  // AKIN_INDEX_STORE_FILES_H_
