// An output file that is written from start to end, and compressed if its name says so.

#ifndef AKIN_TABLE_STREAM_OUTPUT_STREAM_H_
#define AKIN_TABLE_STREAM_OUTPUT_STREAM_H_

#include <sys/types.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "table/core/output_file.h"
#include "table/stream/codec.h"

namespace akin {

// The methods that OutputFile also has mean the same.
class OutputStream {
 public:
  absl::Status Open(const std::string& path, mode_t mode = 0666);

  // In place of Open(): starts with the contents of the file that is there. `inspect` sees each
  // block of them, and the last stays in the buffer.
  absl::Status Continue(const std::string& path,
                        const std::function<void(std::string_view)>& inspect);

  // Add to it, and call FlushIfFull() now and then.
  std::string& buffer() { return buffer_; }
  absl::Status FlushIfFull() {
    return buffer_.size() < kBufferBytes ? absl::OkStatus() : Flush(/*last=*/false);
  }

  absl::Status Prepare();
  absl::Status Commit();

  const std::string& name() const { return file_.name(); }

 private:
  static constexpr size_t kBufferBytes = 1 << 16;

  absl::Status Flush(bool last);

  OutputFile file_;
  std::string buffer_;
  bool ended_ = false;
  // Null for a plain file.
  std::unique_ptr<Codec> codec_;
  std::string compressed_;
};

}  // namespace akin

#endif  // AKIN_TABLE_STREAM_OUTPUT_STREAM_H_
