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

// Durable. The folder may be there already.
absl::Status CreateFolder(const std::filesystem::path& path);

// With all that is in it. It may be gone already.
absl::Status Remove(const std::filesystem::path& path);

// A place to write a file that nobody must see until it is whole. What is not published is removed.
class Draft {
 public:
  // Its name is that of `stem`, and a suffix.
  explicit Draft(const std::filesystem::path& stem);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  const std::filesystem::path& path() const { return path_; }

  // Replaces `target` in one step, and keeps its owner and mode. It syncs nothing.
  absl::Status Publish(const std::filesystem::path& target) const;

  // Removes the drafts that a killed process left in `folder`, and their journals.
  static void Sweep(const std::filesystem::path& folder);

 private:
  std::filesystem::path path_;
};

}  // namespace akin

#endif  // AKIN_INDEX_STORE_FILES_H_
