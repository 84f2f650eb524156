// A file that appears whole or not at all.

#ifndef AKIN_BASE_ATOMIC_FILE_H_
#define AKIN_BASE_ATOMIC_FILE_H_

#include <sys/types.h>

#include <cerrno>
#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace akin {

// For a system call on a file that has just failed. Any lack of room gives RESOURCE_EXHAUSTED.
absl::Status DiskError(std::string_view verb, std::string_view path, int error = errno);

// Is written in the folder of its target, and replaces the target in one step. What is not
// committed is removed. For one thread at a time.
//
// Until then it has no name, so a killed process leaves nothing. On a file system that cannot do
// that, it is TARGET.XXXXXXXX.partial, and the next Open() of that target removes a leftover.
class AtomicFile {
 public:
  static constexpr mode_t kPrivate = 0600;

  struct Options {
    // Of a new file, less the umask. A file that replaces another takes its owner and mode.
    mode_t mode = 0666;
    // Gives it a name from the start, which SQLite needs. Close SQLite's connection before the
    // commit. Whoever owns the folder calls RemoveLeftovers().
    bool named = false;
  };

  AtomicFile() = default;
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  // Call it once. It makes an empty file, and leaves `target` alone.
  absl::Status Open(const std::filesystem::path& target, Options options);

  absl::Status Write(std::string_view bytes);

  // For a library that opens the file by itself, in this process. Valid until the commit.
  std::string path() const;

  // Puts the contents on the disk. After it, a commit needs next to no room.
  absl::Status Sync();

  // Syncs the contents, replaces the target and syncs its folder, so that it survives a power cut.
  absl::Status Commit();

  // The middle step of Commit() alone, for a caller that orders its own syncs. `target` may differ
  // from that of Open(), within one file system.
  absl::Status Replace(const std::filesystem::path& target);

  // Removes the named files that a killed process left in `folder`, and their SQLite journals.
  // Nobody may be writing one there.
  static void RemoveLeftovers(const std::filesystem::path& folder);

  // Removes the uncommitted files that had to be given a name. For a signal handler, as the process
  // ends.
  static void DiscardAll();

 private:
  int file_ = -1;
  std::filesystem::path target_;
  // Empty while it has no name, and after the commit.
  std::string temporary_name_;
};

// Writes all of `bytes` to a file descriptor. `name` is for the message.
absl::Status WriteAll(int file, std::string_view bytes, std::string_view name);

}  // namespace akin

#endif  // AKIN_BASE_ATOMIC_FILE_H_
