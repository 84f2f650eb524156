#include "table/core/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <tuple>

#include "base/status.h"

namespace akin {
namespace {

constexpr const char* kOutputAttribute = "user.akin.output";

// Changes whenever the file does.
std::string SizeAndTime(const std::string& path) {
  struct stat facts{};
  if (stat(path.c_str(), &facts) != 0) return "none";
  return fmt::format("{} {}.{}", facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec);
}

}  // namespace

OutputFile::~OutputFile() {
  if (is_stream()) close(stream_);
}

absl::Status OutputFile::Open(const std::string& path, mode_t mode) {
  name_ = path == "-" ? "standard output" : path;
  struct stat old{};
  const bool exists = path != "-" && stat(path.c_str(), &old) == 0;
  if (path == "-" || (exists && !S_ISREG(old.st_mode))) {
    stream_ = path == "-" ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                          : open(path.c_str(), O_WRONLY | O_CLOEXEC);
    return is_stream() ? absl::OkStatus() : SystemError("write", name_);
  }
  // A rename would replace even a file that is protected from writing.
  if (exists && access(path.c_str(), W_OK) != 0) return SystemError("write", name_);
  std::error_code error;
  // A symbolic link stays one.
  const std::filesystem::path target = std::filesystem::is_symlink(path, error)
                                           ? std::filesystem::weakly_canonical(path, error)
                                           : std::filesystem::path(path);
  if (target.empty()) return SystemError("write", name_, error.value());
  return file_.Open(target, {.mode = mode});
}

absl::Status OutputFile::Write(std::string_view bytes) {
  return is_stream() ? WriteAll(stream_, bytes, name_) : file_.Write(bytes);
}

absl::Status OutputFile::Prepare() {
  return name_.empty() || is_stream() ? absl::OkStatus() : file_.Sync();
}

absl::Status OutputFile::Commit() {
  if (name_.empty() || is_stream()) return absl::OkStatus();
  const std::string stamp = SizeAndTime(path());
  // Without the attribute, an earlier output is still known by its columns.
  std::ignore = setxattr(path().c_str(), kOutputAttribute, stamp.data(), stamp.size(), 0);
  return file_.Commit();
}

std::string OutputFile::path() const {
  return is_stream() ? fmt::format("/dev/fd/{}", stream_) : file_.path();
}

bool HasContents(const std::string& path) {
  std::error_code not_regular;
  return path != "-" && std::filesystem::file_size(path, not_regular) > 0 && !not_regular;
}

bool IsUnchangedOutput(const std::string& path) {
  const std::string stamp = SizeAndTime(path);
  std::string stored(stamp.size(), ' ');
  return getxattr(path.c_str(), kOutputAttribute, stored.data(), stored.size()) > 0 &&
         stored == stamp;
}

void UnmarkOutput(const std::string& path) {
  std::ignore = removexattr(path.c_str(), kOutputAttribute);
}

absl::Status CheckReplacesOnly(std::string_view kind, std::string_view start,
                               const std::string& path) {
  if (!HasContents(path)) return absl::OkStatus();
  std::string found(start.size(), ' ');
  std::ifstream(path).read(found.data(), found.size());
  if (found == start) return absl::OkStatus();
  return Invalid("{} exists, and is not {}. Give another name, or remove it.", path, kind);
}

bool AreOneFile(const std::string& a, const std::string& b) {
  namespace fs = std::filesystem;
  std::error_code absent;
  if (a.empty() || b.empty()) return false;
  if (fs::exists(a, absent)) return fs::equivalent(a, b, absent);
  const fs::path first = fs::absolute(a, absent);
  const fs::path second = fs::absolute(b, absent);
  return first.filename() == second.filename() &&
         fs::equivalent(first.parent_path(), second.parent_path(), absent);
}

}  // namespace akin
