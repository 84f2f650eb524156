// Lets the runs that replace one file take turns.

#ifndef AKIN_TABLE_CORE_FILE_LOCK_H_
#define AKIN_TABLE_CORE_FILE_LOCK_H_

#include <sys/stat.h>

#include <string>

#include "absl/status/status.h"

namespace akin {

// An advisory lock on whichever file has a path. It ends with this object, or with the process.
class FileLock {
 public:
  FileLock() = default;
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock() { Release(); }

  // Waits for up to a minute. A missing file is created empty, with `mode`, and Release() removes
  // it unless it has been replaced.
  absl::Status Acquire(const std::string& path, mode_t mode);
  void Release();

  // Since Acquire(). A program that takes no lock may have done it.
  bool FileHasChanged() const;

 private:
  std::string path_;
  int file_ = -1;
  bool created_ = false;
  struct stat locked_{};
};

}  // namespace akin

#endif  // AKIN_TABLE_CORE_FILE_LOCK_H_
