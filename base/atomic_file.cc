#include "base/atomic_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <random>
#include <tuple>

#include "base/status.h"

namespace akin {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTemporaryExtension = ".partial";

// A signal handler may walk this list at any moment, so it only grows. A file that has gone leaves
// a random name that nothing else has.
struct NameToDiscard {
  std::string path;
  const NameToDiscard* next = nullptr;
};
std::atomic<const NameToDiscard*> names_to_discard = nullptr;

void DiscardOnSignal(const std::string& path) {
  auto* name = new NameToDiscard{path, names_to_discard};
  while (!names_to_discard.compare_exchange_weak(name->next, name)) continue;
}

std::string TemporaryName(const fs::path& target) {
  return fmt::format("{}.{:08x}{}", target.native(), std::random_device()(), kTemporaryExtension);
}

fs::path FolderOf(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

std::string PathOfDescriptor(int file) { return fmt::format("/proc/self/fd/{}", file); }

// Gives -1 where a file cannot be made without a name, or could not be given one later.
int OpenUnnamed(const fs::path& folder, mode_t mode) {
  const int file = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
  if (file < 0 || access(PathOfDescriptor(file).c_str(), F_OK) == 0) return file;
  close(file);
  return -1;
}

// A writer locks its file, so one that can be locked was left by a process that died.
void RemoveAbandoned(const fs::path& target) {
  constexpr size_t kDotAndDigits = 9;
  std::error_code ignored;  // A leftover that stays only wastes space.
  for (const auto& entry : fs::directory_iterator(FolderOf(target), ignored)) {
    const fs::path stem = entry.path().stem();
    if (entry.path().extension() != kTemporaryExtension || stem.stem() != target.filename() ||
        stem.extension().native().size() != kDotAndDigits) {
      continue;
    }
    const int file = open(entry.path().c_str(), O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) continue;
    if (flock(file, LOCK_EX | LOCK_NB) == 0) unlink(entry.path().c_str());
    close(file);
  }
}

void TakeOwnerAndMode(int file, const fs::path& from) {
  struct stat old{};
  if (stat(from.c_str(), &old) != 0) return;
  // Only root can give a file away. What one group could read is not passed to another.
  const bool same_group =
      fchown(file, old.st_uid, old.st_gid) == 0 || fchown(file, -1, old.st_gid) == 0;
  const mode_t kept = same_group ? ACCESSPERMS : ACCESSPERMS & ~S_IRWXG;
  std::ignore = fchmod(file, old.st_mode & kept);  // A file system may have no modes.
}

}  // namespace

absl::Status DiskError(std::string_view verb, std::string_view path, int error) {
  if (error != ENOSPC && error != EDQUOT && error != EFBIG) return SystemError(verb, path, error);
  return Error(absl::StatusCode::kResourceExhausted,
               "cannot write {}: {}. Make room, and try again.", path,
               std::generic_category().message(error));
}

absl::Status WriteAll(int file, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(file, bytes.data(), bytes.size()));
    if (written < 0) return DiskError("write", name);
    bytes.remove_prefix(written);
  }
  return absl::OkStatus();
}

AtomicFile::~AtomicFile() {
  if (!temporary_name_.empty()) unlink(temporary_name_.c_str());
  if (file_ >= 0) close(file_);
}

absl::Status AtomicFile::Open(const fs::path& target, Options options) {
  target_ = target;
  const bool replaces = access(target.c_str(), F_OK) == 0;
  const mode_t mode = replaces ? kPrivate : options.mode;
  if (!options.named) {
    RemoveAbandoned(target);
    file_ = OpenUnnamed(FolderOf(target), mode);
  }
  if (file_ < 0) {
    const std::string name = TemporaryName(target);
    if (!options.named) DiscardOnSignal(name);
    file_ = open(name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file_ < 0) return DiskError("write", target.native());
    temporary_name_ = name;
  }
  if (!options.named) std::ignore = flock(file_, LOCK_EX);  // See RemoveAbandoned().
  return absl::OkStatus();
}

absl::Status AtomicFile::Write(std::string_view bytes) {
  return WriteAll(file_, bytes, target_.native());
}

std::string AtomicFile::path() const {
  return temporary_name_.empty() ? PathOfDescriptor(file_) : temporary_name_;
}

absl::Status AtomicFile::Sync() {
  return fsync(file_) == 0 ? absl::OkStatus() : DiskError("write", target_.native());
}

absl::Status AtomicFile::Commit() {
  AKIN_RETURN_IF_ERROR(Sync());
  AKIN_RETURN_IF_ERROR(Replace(target_));
  const int folder = open(FolderOf(target_).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return absl::OkStatus();  // A folder may allow writing but not reading.
  const int error = fsync(folder) == 0 ? 0 : errno;
  close(folder);
  const bool cannot_sync_folders = error == EINVAL;
  return error == 0 || cannot_sync_folders ? absl::OkStatus()
                                           : DiskError("write", target_.native(), error);
}

absl::Status AtomicFile::Replace(const fs::path& target) {
  TakeOwnerAndMode(file_, target);
  if (temporary_name_.empty()) {  // linkat() cannot replace a file, but rename() can.
    const std::string name = TemporaryName(target);
    if (linkat(AT_FDCWD, path().c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      return DiskError("write", target.native());
    }
    temporary_name_ = name;
  }
  if (std::rename(temporary_name_.c_str(), target.c_str()) != 0) {
    return DiskError("replace", target.native());
  }
  temporary_name_.clear();
  // Closing it later would drop the locks that SQLite has taken on the file by then.
  close(std::exchange(file_, -1));
  return absl::OkStatus();
}

void AtomicFile::RemoveLeftovers(const fs::path& folder) {
  std::error_code ignored;  // A leftover that stays only wastes space.
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().extension().native().starts_with(kTemporaryExtension)) {
      unlink(entry.path().c_str());
    }
  }
}

void AtomicFile::DiscardAll() {
  for (const NameToDiscard* name = names_to_discard; name != nullptr; name = name->next) {
    unlink(name->path.c_str());
  }
}

}  // namespace akin
