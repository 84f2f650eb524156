#include "table/stream/text_file.h"

#include <utility>

#include "absl/strings/match.h"
#include "base/status.h"

namespace akin {

absl::StatusOr<std::unique_ptr<TextFile>> TextFile::Open(const std::string& path,
                                                         const ReadOptions& options) {
  auto text = std::make_unique<TextFile>();
  AKIN_RETURN_IF_ERROR(text->Start(path, options));
  return text;
}

absl::Status TextFile::Start(const std::string& path, const ReadOptions& options) {
  AKIN_RETURN_IF_ERROR(bytes_.Open(path));
  absl::StatusOr<std::string_view> start = bytes_.Read();
  if (!start.ok()) return At(bytes_.name(), start.status());
  const std::optional<std::string> declared = TakeByteOrderMark(*start);
  const std::string encoding =
      declared.value_or(options.encoding.empty() ? "UTF-8" : options.encoding);
  const bool is_utf8 = absl::EqualsIgnoreCase(encoding, "utf-8") || encoding == "utf8";
  origin_ = {.name = bytes_.name(),
             .plain_utf8 = is_utf8 && !declared,
             .encoding = encoding,
             .byte_order_mark = declared.has_value()};
  flag_ = options.flag_prefix;
  auto decoder = Transcoder::Open(encoding, "UTF-8");
  if (!decoder.ok()) return At(flag_ + "encoding", decoder.status());
  decoder_ = *std::move(decoder);
  Decode(*start);
  // UTF-16 and binary files pass for UTF-8 surprisingly long, but never for a header.
  const bool is_parquet = start->starts_with("PAR1\x15");
  if (!is_parquet &&
      unread_.substr(0, unread_.find_first_of("\r\n")).find('\0') == std::string_view::npos) {
    return absl::OkStatus();
  }
  return Invalid(
      "{}:1: this is not {} text. Give {}encoding utf-16le if it is that. A workbook's name must "
      "end in .xlsx, and a Parquet file's in .parquet.",
      origin_.name, encoding, flag_);
}

absl::StatusOr<std::string_view> TextFile::Read() {
  while (unread_.empty()) {
    AKIN_RETURN_IF_ERROR(status_);
    if (ended_) break;
    AKIN_ASSIGN_OR_RETURN(const std::string_view bytes, bytes_.Read());
    ended_ = bytes.empty();
    Decode(bytes);
  }
  return std::exchange(unread_, {});
}

// The text before a fault is read first, which brings the reader to the fault's line.
void TextFile::Decode(std::string_view bytes) {
  text_.clear();
  if (!decoder_->Convert(bytes, /*last=*/ended_, text_)) {
    status_ = Invalid(
        "the text is not {}. Name its encoding with {}encoding, such as cp949 for Korean Windows "
        "or windows-1252 for Western.",
        origin_.encoding, flag_);
  }
  unread_ = text_;
}

}  // namespace akin
