#include "table/stream/output_stream.h"

#include <span>

#include "base/status.h"
#include "table/stream/input_stream.h"

namespace akin {

absl::Status OutputStream::Open(const std::string& path, mode_t mode) {
  codec_ = Codec::Compressor(CompressionOfName(path));
  return file_.Open(path, mode);
}

absl::Status OutputStream::Continue(const std::string& path,
                                    const std::function<void(std::string_view)>& inspect) {
  InputStream old;
  AKIN_RETURN_IF_ERROR(old.Open(path));
  AKIN_RETURN_IF_ERROR(Open(path));
  while (true) {
    const absl::StatusOr<std::string_view> block = old.Read();
    if (!block.ok() || block->empty()) return At(path, block.status());
    AKIN_RETURN_IF_ERROR(Flush(/*last=*/false));
    buffer_ = *block;
    inspect(buffer_);
  }
}

absl::Status OutputStream::Prepare() {
  AKIN_RETURN_IF_ERROR(Flush(/*last=*/true));
  return file_.Prepare();
}

absl::Status OutputStream::Commit() {
  AKIN_RETURN_IF_ERROR(Flush(/*last=*/true));
  return file_.Commit();
}

absl::Status OutputStream::Flush(bool last) {
  if (codec_ == nullptr) {
    AKIN_RETURN_IF_ERROR(file_.Write(buffer_));
  } else {
    compressed_.resize(kBufferBytes);
    for (std::string_view rest = buffer_; !ended_ && (last || !rest.empty());) {
      std::span<char> room = compressed_;
      AKIN_ASSIGN_OR_RETURN(ended_, codec_->Run(rest, room, last));
      AKIN_RETURN_IF_ERROR(file_.Write({compressed_.data(), room.data()}));
    }
  }
  buffer_.clear();
  return absl::OkStatus();
}

}  // namespace akin
