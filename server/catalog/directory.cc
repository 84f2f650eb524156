#include "server/catalog/directory.h"

#include <sys/file.h>
#include <sys/stat.h>

#include <array>
#include <cstdio>
#include <random>

#include "base/status.h"

namespace akin {
namespace {

// Waits for the lock.
absl::StatusOr<File> OpenLocked(const std::filesystem::path& path, const char* mode) {
  AKIN_ASSIGN_OR_RETURN(File file, OpenFile(path, mode));
  if (flock(fileno(file.get()), LOCK_EX) != 0) return SystemError("lock", path.native());
  return file;
}

}  // namespace

absl::StatusOr<File> LockHandover(const std::filesystem::path& data_dir) {
  return OpenLocked(data_dir / "indexes", "re");
}

absl::StatusOr<std::string> IdentityOf(const std::filesystem::path& data_dir) {
  const std::filesystem::path path = data_dir / "identity";
  absl::StatusOr<File> file = OpenLocked(path, "a+e");
  if (!file.ok() && Exists(path)) file = OpenLocked(path, "re");
  AKIN_RETURN_IF_ERROR(file.status());
  std::FILE* const stream = file->get();
  std::array<char, 64> bytes{};
  std::string text(bytes.data(), std::fread(bytes.data(), 1, bytes.size(), stream));
  if (text.empty()) {
    std::random_device random;
    text = fmt::format("{:08x}{:08x}\n", random(), random());
    if (std::fputs(text.c_str(), stream) < 0 || std::fflush(stream) != 0) {
      return DiskError("write", path.native());
    }
    AKIN_RETURN_IF_ERROR(Sync(path));
  }
  // A copy has the same text, but in another inode.
  struct stat status{};
  if (fstat(fileno(stream), &status) != 0) return SystemError("examine", path.native());
  return fmt::format("{}{}\n", text, status.st_ino);
}

}  // namespace akin
