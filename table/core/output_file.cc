#include "table/core/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <filesystem>
#include <random>

#include "base/status.h"

namespace akin {
namespace {

// A signal handler may walk this list at any moment, so it only grows. A draft that has gone leaves
// a random name that nothing else has.
struct Draft {
  std::string path;
  const Draft* next = nullptr;
};
std::atomic<const Draft*> drafts = nullptr;

void Remember(const std::string& path) {
  auto* draft = new Draft{path, drafts};
  while (!drafts.compare_exchange_weak(draft->next, draft)) continue;
}

}  // namespace

void OutputFile::DiscardAll() {
  for (const Draft* draft = drafts; draft != nullptr; draft = draft->next) {
    unlink(draft->path.c_str());
  }
}

OutputFile::~OutputFile() {
  if (file_ >= 0) close(file_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

absl::Status OutputFile::Open(const std::string& path) {
  name_ = path == "-" ? "standard output" : path;
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (path == "-") {
    file_ = dup(STDOUT_FILENO);
  } else if (exists && !S_ISREG(old.st_mode)) {
    file_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    std::error_code error;
    target_ = std::filesystem::weakly_canonical(path, error);  // A symbolic link stays one.
    if (error) return SystemError("write", name_, error.value());
    const std::string draft = fmt::format("{}.{:08x}.partial", target_, std::random_device()());
    const mode_t mode = exists ? old.st_mode & ACCESSPERMS : DEFFILEMODE;
    Remember(draft);
    file_ = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file_ >= 0) draft_ = draft;
  }
  return file_ < 0 ? SystemError("write", name_) : absl::OkStatus();
}

absl::Status OutputFile::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(file_, bytes.data(), bytes.size()));
    if (written < 0) return SystemError("write", name_);
    bytes.remove_prefix(written);
  }
  return absl::OkStatus();
}

absl::Status OutputFile::Prepare() {
  return draft_.empty() || fsync(file_) == 0 ? absl::OkStatus() : SystemError("write", name_);
}

absl::Status OutputFile::Commit() {
  if (draft_.empty()) return absl::OkStatus();
  AKIN_RETURN_IF_ERROR(Prepare());
  if (std::rename(draft_.c_str(), target_.c_str()) != 0) return SystemError("write", name_);
  draft_.clear();
  return absl::OkStatus();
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
