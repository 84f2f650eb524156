#include "table/core/temporary_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

#include "base/status.h"

namespace akin {
namespace {

std::string TemporaryFolder() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

}  // namespace

absl::Status TemporaryFile::Write(std::string_view bytes) {
  if (file_ == nullptr) {
    std::string path = fmt::format("{}/akin-XXXXXX", TemporaryFolder());
    const int descriptor = mkostemp(path.data(), O_CLOEXEC);
    if (descriptor < 0) return Trouble();
    unlink(path.c_str());
    file_.reset(fdopen(descriptor, "w+"));
  }
  if (bytes.empty()) return absl::OkStatus();
  return std::fwrite(bytes.data(), bytes.size(), 1, get()) == 1 ? absl::OkStatus() : Trouble();
}

absl::Status TemporaryFile::Rewind() {
  AKIN_RETURN_IF_ERROR(Write(""));
  return std::fflush(get()) == 0 && std::fseek(get(), 0, SEEK_SET) == 0 ? absl::OkStatus()
                                                                        : Trouble();
}

std::string TemporaryFile::path() const { return fmt::format("/proc/self/fd/{}", fileno(get())); }

absl::Status TemporaryFile::Trouble() {
  return SystemError("keep rows in $TMPDIR, which is", TemporaryFolder());
}

}  // namespace akin
