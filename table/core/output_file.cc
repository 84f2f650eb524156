#include "table/core/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "base/status.h"

namespace akin {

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
  return name_.empty() || is_stream() ? absl::OkStatus() : file_.Commit();
}

std::string OutputFile::path() const {
  return is_stream() ? fmt::format("/dev/fd/{}", stream_) : file_.path();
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
