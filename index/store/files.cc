#include "index/store/files.h"

#include <unistd.h>

#include <random>

#include "base/status.h"

namespace akin {
namespace {

constexpr std::string_view kDraftExtension = ".draft";

}  // namespace

absl::StatusOr<File> OpenFile(const std::filesystem::path& path, const char* mode) {
  File file(std::fopen(path.c_str(), mode));
  if (file == nullptr) return SystemError("open", path.native());
  return file;
}

absl::Status Sync(const std::filesystem::path& path) {
  AKIN_ASSIGN_OR_RETURN(const File file, OpenFile(path, "re"));
  return fsync(fileno(file.get())) == 0 ? absl::OkStatus() : SystemError("write", path.native());
}

Draft::Draft(std::filesystem::path target)
    : target_(std::move(target)),
      path_(fmt::format("{}.{:08x}{}", target_.native(), std::random_device()(), kDraftExtension)) {
}

Draft::~Draft() { unlink(path_.c_str()); }

absl::Status Draft::Publish() const {
  if (std::rename(path_.c_str(), target_.c_str()) == 0) return absl::OkStatus();
  return SystemError("replace", target_.native());
}

void Draft::Sweep(const std::filesystem::path& folder) {
  std::error_code ignored;  // A draft that stays only wastes space.
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == kDraftExtension) unlink(entry.path().c_str());
  }
}

}  // namespace akin
