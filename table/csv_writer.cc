#include <algorithm>

#include "base/status.h"
#include "table/csv.h"
#include "table/output_file.h"

namespace akin {
namespace {

constexpr size_t kBufferBytes = 1 << 16;

class CsvWriter final : public TableWriter {
 public:
  explicit CsvWriter(char delimiter) : delimiter_(delimiter) {}

  absl::Status Open(const std::string& path) { return file_.Open(path); }

  absl::Status Write(std::span<const std::string_view> row) override {
    for (size_t i = 0; i < row.size(); ++i) {
      if (i > 0) buffer_ += delimiter_;
      Append(row[i]);
    }
    if (row.size() == 1 && row[0].empty()) buffer_ += "\"\"";  // Readers skip an empty line.
    buffer_ += '\n';
    return buffer_.size() < kBufferBytes ? absl::OkStatus() : Flush();
  }

  absl::Status Commit() override {
    AKIN_RETURN_IF_ERROR(Flush());
    return file_.Commit();
  }

 private:
  void Append(std::string_view cell) {
    const auto special = [&](char c) {
      return c == delimiter_ || c == '"' || c == '\n' || c == '\r';
    };
    if (std::ranges::none_of(cell, special)) {
      buffer_ += cell;
      return;
    }
    buffer_ += '"';
    for (const char c : cell) buffer_.append(c == '"' ? 2 : 1, c);
    buffer_ += '"';
  }

  absl::Status Flush() {
    absl::Status written = file_.Write(buffer_);
    buffer_.clear();
    return written;
  }

  const char delimiter_;
  OutputFile file_;
  std::string buffer_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<TableWriter>> OpenCsvWriter(const std::string& path,
                                                           char delimiter) {
  auto writer = std::make_unique<CsvWriter>(delimiter);
  AKIN_RETURN_IF_ERROR(writer->Open(path));
  return writer;
}

}  // namespace akin
