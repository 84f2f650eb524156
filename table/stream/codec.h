// gzip and zstd, a piece at a time.

#ifndef AKIN_TABLE_STREAM_CODEC_H_
#define AKIN_TABLE_STREAM_CODEC_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"

namespace akin {

enum class Compression : uint8_t { kNone, kGzip, kZstd };

// What the end of a file's name promises, and the name without that ending.
Compression CompressionOfName(std::string_view name);
std::string_view WithoutCompression(std::string_view name);

// What the first bytes of a file show.
Compression CompressionOfBytes(std::string_view start);

// Compresses or decompresses one stream, in bounded memory.
class Codec {
 public:
  // Both are null for kNone. A decompressor takes several frames in succession, as `cat` and
  // parallel compressors make them.
  static std::unique_ptr<Codec> Compressor(Compression compression);
  static std::unique_ptr<Codec> Decompressor(Compression compression);

  Codec() = default;
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  virtual ~Codec() = default;

  // Moves `in` past what it took, and `out` past what it filled. Gives true if that ended a frame.
  // `last` tells a compressor to end one. An error leaves the file's name to the caller.
  virtual absl::StatusOr<bool> Run(std::string_view& in, std::span<char>& out, bool last) = 0;
};

}  // namespace akin

#endif  // AKIN_TABLE_STREAM_CODEC_H_
