#include "table/stream/input_stream.h"

#include <sys/stat.h>

#include <span>
#include <utility>

#include "base/status.h"

namespace akin {
namespace {

constexpr size_t kBlockBytes = 1 << 16;
// Real tables shrink by 3 to 30 times. A file that is made to exhaust memory shrinks by 1,000 or
// more.
constexpr uint64_t kMaxRatio = 200;
constexpr uint64_t kBytesAtAnyRatio = 32 << 20;

}  // namespace

absl::Status InputStream::Open(const std::string& path) {
  if (path == "-") {
    name_ = "standard input";
    file_ = {stdin, [](std::FILE*) { return 0; }};
  } else {
    name_ = path;
    file_.reset(std::fopen(path.c_str(), "re"));
  }
  block_.resize(kBlockBytes);
  if (file_ == nullptr || !Refill()) return SystemError("read", name_);
  struct stat facts{};
  if (fstat(fileno(file_.get()), &facts) == 0 && S_ISREG(facts.st_mode)) size_ = facts.st_size;
  codec_ = Codec::Decompressor(CompressionOfBytes(unread_));
  return absl::OkStatus();
}

absl::StatusOr<std::string_view> InputStream::Read() {
  if (codec_ != nullptr) return Decompress();
  if (!Refill()) return SystemError("read", "any further");
  return std::exchange(unread_, {});
}

std::optional<double> InputStream::fraction_read() const {
  if (size_ == 0) return std::nullopt;
  return static_cast<double>(position_) / static_cast<double>(size_);
}

bool InputStream::Refill() {
  if (!unread_.empty() || std::feof(file_.get()) != 0) return true;
  unread_ = {block_.data(), std::fread(block_.data(), 1, block_.size(), file_.get())};
  position_ += unread_.size();
  return std::ferror(file_.get()) == 0;
}

absl::StatusOr<std::string_view> InputStream::Decompress() {
  decompressed_.resize(kBlockBytes);
  std::span<char> room = decompressed_;
  while (!room.empty()) {
    if (!Refill()) return SystemError("read", "any further");
    const bool exhausted = unread_.empty();
    if (exhausted && between_frames_) break;
    const size_t room_before = room.size();
    AKIN_ASSIGN_OR_RETURN(between_frames_, codec_->Run(unread_, room, /*last=*/false));
    if (exhausted && !between_frames_ && room.size() == room_before) {
      return Invalid("the compressed data ends early, so the file is cut off. Copy it again.");
    }
  }
  const size_t size = kBlockBytes - room.size();
  decompressed_bytes_ += size;
  if (decompressed_bytes_ > kBytesAtAnyRatio + kMaxRatio * (position_ - unread_.size())) {
    return Invalid(
        "the file unpacks to more than {} times its size. If it is a real table, unpack it first.",
        kMaxRatio);
  }
  return std::string_view(decompressed_.data(), size);
}

}  // namespace akin
