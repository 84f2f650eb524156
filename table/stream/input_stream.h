// The bytes of a file or of standard input, decompressed if they are gzip or zstd.

#ifndef AKIN_TABLE_STREAM_INPUT_STREAM_H_
#define AKIN_TABLE_STREAM_INPUT_STREAM_H_

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "table/stream/codec.h"

namespace akin {

class InputStream {
 public:
  // The path "-" is standard input.
  absl::Status Open(const std::string& path);

  // The next 64 KiB, or fewer at the end and then none. Valid until the next call. Compressed data
  // that is cut off, or that grows beyond reason, is an error, which leaves the place to the
  // caller.
  absl::StatusOr<std::string_view> Read();

  // What messages call it.
  const std::string& name() const { return name_; }
  // Whether opening its path again would give the same bytes.
  bool is_repeatable() const { return size_ > 0 && file_.get() != stdin; }
  // Nothing for a stream of unknown length.
  std::optional<double> fraction_read() const;

 private:
  // Gives false, and leaves errno, if reading fails.
  bool Refill();
  absl::StatusOr<std::string_view> Decompress();

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  uint64_t size_ = 0;
  uint64_t position_ = 0;
  std::string block_;
  std::string_view unread_;

  // Null for a plain file.
  std::unique_ptr<Codec> codec_;
  bool between_frames_ = false;
  uint64_t decompressed_bytes_ = 0;
  std::string decompressed_;
};

}  // namespace akin

#endif  // AKIN_TABLE_STREAM_INPUT_STREAM_H_
