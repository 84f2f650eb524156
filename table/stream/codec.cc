#include "table/stream/codec.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "absl/strings/match.h"
#include "base/status.h"

namespace akin {
namespace {

// zlib's way of asking for the gzip wrapper.
constexpr int kGzipWindowBits = MAX_WBITS + 16;
// The usual 6 takes three times as long, for a file that is a tenth smaller.
constexpr int kGzipLevel = 3;
constexpr int kGzipMemoryLevel = 8;

absl::Status Corrupt(std::string_view format) {
  return Invalid("the {} data is damaged. Copy the file again, or make it anew.", format);
}

class Gzip final : public Codec {
 public:
  explicit Gzip(bool compresses) : compresses_(compresses) {
    // After a failure here, Run() fails.
    if (compresses_) {
      deflateInit2(&stream_, kGzipLevel, Z_DEFLATED, kGzipWindowBits, kGzipMemoryLevel,
                   Z_DEFAULT_STRATEGY);
    } else {
      inflateInit2(&stream_, kGzipWindowBits);
    }
  }

  ~Gzip() override { (compresses_ ? deflateEnd : inflateEnd)(&stream_); }

  absl::StatusOr<bool> Run(std::string_view& in, std::span<char>& out, bool last) override {
    stream_.next_in = reinterpret_cast<const Bytef*>(in.data());
    stream_.avail_in = in.size();
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = out.size();
    const int result = compresses_ ? deflate(&stream_, last ? Z_FINISH : Z_NO_FLUSH)
                                   : inflate(&stream_, Z_NO_FLUSH);
    in.remove_prefix(in.size() - stream_.avail_in);
    out = out.last(stream_.avail_out);
    if (result == Z_OK || result == Z_BUF_ERROR) return false;
    if (result != Z_STREAM_END) return Corrupt("gzip");
    if (!compresses_) inflateReset(&stream_);
    return true;
  }

 private:
  const bool compresses_;
  z_stream stream_{};
};

class Zstd final : public Codec {
 public:
  explicit Zstd(bool compresses)
      : compressor_(compresses ? ZSTD_createCCtx() : nullptr, ZSTD_freeCCtx),
        decompressor_(compresses ? nullptr : ZSTD_createDCtx(), ZSTD_freeDCtx) {
    if (compresses) ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_checksumFlag, 1);
  }

  absl::StatusOr<bool> Run(std::string_view& in, std::span<char>& out, bool last) override {
    ZSTD_inBuffer source{in.data(), in.size(), 0};
    ZSTD_outBuffer target{out.data(), out.size(), 0};
    const size_t pending = compressor_
                               ? ZSTD_compressStream2(compressor_.get(), &target, &source,
                                                      last ? ZSTD_e_end : ZSTD_e_continue)
                               : ZSTD_decompressStream(decompressor_.get(), &target, &source);
    in.remove_prefix(source.pos);
    out = out.subspan(target.pos);
    if (ZSTD_isError(pending) == 0) return pending == 0 && (last || decompressor_);
    if (ZSTD_getErrorCode(pending) != ZSTD_error_frameParameter_windowTooLarge) {
      return Corrupt("zstd");
    }
    return Invalid("the zstd data needs over 128 MiB of memory. Unpack it with zstd -d --long=31.");
  }

 private:
  const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> compressor_;
  const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> decompressor_;
};

std::unique_ptr<Codec> NewCodec(Compression compression, bool compresses) {
  if (compression == Compression::kGzip) return std::make_unique<Gzip>(compresses);
  if (compression == Compression::kZstd) return std::make_unique<Zstd>(compresses);
  return nullptr;
}

}  // namespace

Compression CompressionOfName(std::string_view name) {
  const auto ends_with = [&](const char* ending) {
    return absl::EndsWithIgnoreCase({name.data(), name.size()}, ending);
  };
  if (ends_with(".gz") || ends_with(".gzip")) return Compression::kGzip;
  return ends_with(".zst") || ends_with(".zstd") ? Compression::kZstd : Compression::kNone;
}

std::string_view WithoutCompression(std::string_view name) {
  return CompressionOfName(name) == Compression::kNone ? name : name.substr(0, name.rfind('.'));
}

Compression CompressionOfBytes(std::string_view start) {
  if (start.starts_with("\x1F\x8B")) return Compression::kGzip;
  // The second is a skippable frame, with which pzstd starts a file.
  const bool zstd = start.starts_with("\x28\xB5\x2F\xFD") || start.starts_with("\x50\x2A\x4D\x18");
  return zstd ? Compression::kZstd : Compression::kNone;
}

std::unique_ptr<Codec> Codec::Compressor(Compression compression) {
  return NewCodec(compression, /*compresses=*/true);
}

std::unique_ptr<Codec> Codec::Decompressor(Compression compression) {
  return NewCodec(compression, /*compresses=*/false);
}

}  // namespace akin
