#include "index/store/files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <random>
#include <system_error>
#include <tuple>

#include "base/status.h"

namespace akin {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDraftExtension = ".draft";

}  // namespace

absl::Status Damaged(std::string_view path, std::string_view symptom) {
  return Error(absl::StatusCode::kDataLoss,
               "{} is damaged: {}. Try `akin index rebuild`; if that fails too, restore the index "
               "from a backup, or drop it and create it again.",
               path, symptom);
}

absl::StatusOr<File> OpenFile(const fs::path& path, const char* mode) {
  File file(std::fopen(path.c_str(), mode));
  if (file == nullptr) return DiskError("open", path.native());
  return file;
}

bool Exists(const fs::path& path) {
  return access(path.c_str(), F_OK) == 0 || (errno != ENOENT && errno != ENOTDIR);
}

absl::Status Sync(const fs::path& path) {
  AKIN_ASSIGN_OR_RETURN(const File file, OpenFile(path, "re"));
  return fsync(fileno(file.get())) == 0 ? absl::OkStatus() : DiskError("write", path.native());
}

absl::Status CreateFolder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) return DiskError("create", path.native(), error.value());
  return Sync(path.parent_path());
}

absl::Status Remove(const fs::path& path) {
  std::error_code error;
  fs::remove_all(path, error);
  return error ? DiskError("remove", path.native(), error.value()) : absl::OkStatus();
}

Draft::Draft(const fs::path& stem)
    : path_(fmt::format("{}.{:08x}{}", stem.native(), std::random_device()(), kDraftExtension)) {}

Draft::~Draft() { unlink(path_.c_str()); }

absl::Status Draft::Publish(const fs::path& target) const {
  if (struct stat old{}; stat(target.c_str(), &old) == 0) {
    // Only root can give a file away, and a file system may have no modes.
    std::ignore = chown(path_.c_str(), old.st_uid, old.st_gid);
    std::ignore = chmod(path_.c_str(), old.st_mode & ACCESSPERMS);
  }
  if (std::rename(path_.c_str(), target.c_str()) == 0) return absl::OkStatus();
  return DiskError("replace", target.native());
}

void Draft::Sweep(const fs::path& folder) {
  std::error_code ignored;  // A draft that stays only wastes space.
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().extension().native().starts_with(kDraftExtension)) {
      unlink(entry.path().c_str());
    }
  }
}

}  // namespace akin
