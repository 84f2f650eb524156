#include "index/store/files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

#include "base/status.h"

namespace akin {
namespace {

namespace fs = std::filesystem;

absl::Status MakePrivateFolders(const fs::path& path) {
  if (path.empty() || Exists(path)) return absl::OkStatus();
  AKIN_RETURN_IF_ERROR(MakePrivateFolders(path.parent_path()));
  if (mkdir(path.c_str(), S_IRWXU) == 0 || errno == EEXIST) return absl::OkStatus();
  return DiskError("create", path.native());
}

}  // namespace

absl::Status Damaged(std::string_view path, std::string_view symptom) {
  return Error(absl::StatusCode::kDataLoss,
               "{} is damaged: {}. Try `akin index rebuild`; if that fails too, restore the index "
               "from a backup, or drop it and create it again.",
               path, symptom);
}

absl::Status ResolutionLost(std::string_view path) {
  return Error(absl::StatusCode::kDataLoss,
               "{} is damaged: its entities and decisions cannot be read. Restore the index from a "
               "backup. To start again with new ids and no decisions, drop it or, if it is "
               "declared, delete its folder.",
               path);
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
  AKIN_RETURN_IF_ERROR(MakePrivateFolders(path));
  return Sync(path.parent_path());
}

absl::Status Remove(const fs::path& path) {
  std::error_code error;
  fs::remove_all(path, error);
  return error ? DiskError("remove", path.native(), error.value()) : absl::OkStatus();
}

}  // namespace akin
