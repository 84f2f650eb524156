#include "table/core/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <chrono>
#include <thread>
#include <tuple>
#include <utility>

#include "base/status.h"

namespace akin {
namespace {

// Two runs that lock two files in opposite orders would otherwise wait for ever.
constexpr std::chrono::seconds kLongestWait(60);
constexpr std::chrono::milliseconds kRetryPause(5);

auto VersionOf(const struct stat& file) {
  return std::tie(file.st_ino, file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
}

}  // namespace

absl::Status FileLock::Acquire(const std::string& path, mode_t mode) {
  path_ = path;
  const auto deadline = std::chrono::steady_clock::now() + kLongestWait;
  while (std::chrono::steady_clock::now() < deadline) {
    const bool missing = access(path.c_str(), F_OK) != 0;
    file_ = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, mode);
    if (file_ < 0) return SystemError("write", path);
    const bool held = flock(file_, LOCK_EX | LOCK_NB) == 0;
    if (!held && errno != EWOULDBLOCK) return SystemError("lock", path);
    // The last holder may have replaced the file after it was opened here.
    if (held && fstat(file_, &locked_) == 0 && !FileHasChanged()) {
      created_ = missing && locked_.st_size == 0;
      return absl::OkStatus();
    }
    Release();
    std::this_thread::sleep_for(kRetryPause);
  }
  return Error(absl::StatusCode::kUnavailable,
               "another run is adding rows to {}. Try again when it has ended.", path);
}

void FileLock::Release() {
  if (std::exchange(created_, false) && !FileHasChanged()) unlink(path_.c_str());
  if (file_ >= 0) close(std::exchange(file_, -1));
}

bool FileLock::FileHasChanged() const {
  struct stat now{};
  return stat(path_.c_str(), &now) != 0 || VersionOf(now) != VersionOf(locked_);
}

}  // namespace akin
