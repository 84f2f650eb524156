// The text of a file, as UTF-8.

#ifndef AKIN_TABLE_STREAM_TEXT_FILE_H_
#define AKIN_TABLE_STREAM_TEXT_FILE_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "table/core/encoding.h"
#include "table/core/options.h"
#include "table/core/table.h"
#include "table/stream/input_stream.h"

namespace akin {

// UTF-8, a piece at a time.
class TextSource {
 public:
  virtual ~TextSource() = default;

  // Valid until the next call, and empty at the end. An error leaves the place to the caller.
  virtual absl::StatusOr<std::string_view> Read() = 0;
  virtual std::optional<double> fraction_read() const { return std::nullopt; }
};

class TextFile final : public TextSource {
 public:
  // The path "-" is standard input. Of the options it takes the encoding.
  static absl::StatusOr<std::unique_ptr<TextFile>> Open(const std::string& path,
                                                        const ReadOptions& options);

  // The start of the text, until Read() is called.
  std::string_view sample() const { return unread_; }
  // Its name and its encoding.
  const Origin& origin() const { return origin_; }
  bool is_repeatable() const { return bytes_.is_repeatable(); }

  absl::StatusOr<std::string_view> Read() override;
  std::optional<double> fraction_read() const override { return bytes_.fraction_read(); }

 private:
  absl::Status Start(const std::string& path, const ReadOptions& options);
  void Decode(std::string_view bytes);

  InputStream bytes_;
  Origin origin_;
  std::string flag_;
  std::unique_ptr<Transcoder> decoder_;
  std::string text_;
  std::string_view unread_;
  bool ended_ = false;
  absl::Status status_;
};

}  // namespace akin

#endif  // AKIN_TABLE_STREAM_TEXT_FILE_H_
