#include "base/status.h"
#include "table/jsonl/formatter.h"
#include "table/jsonl/jsonl.h"
#include "table/stream/output_stream.h"

namespace akin {
namespace jsonl {
namespace {

class Writer final : public TableWriter {
 public:
  Writer(const std::vector<std::string>& header, const WriteOptions& options)
      : formatter_(header, options.types) {}

  absl::Status Open(const std::string& path, const WriteOptions& options) {
    if (!options.append || !HasContents(path)) return file_.Open(path, options.mode);
    AKIN_RETURN_IF_ERROR(file_.Continue(path, [](std::string_view /*block*/) {}));
    if (!file_.buffer().empty() && !file_.buffer().ends_with('\n')) file_.buffer() += '\n';
    return absl::OkStatus();
  }

  absl::Status Write(std::span<const std::string_view> row) override {
    formatter_.Append(row, file_.buffer());
    return file_.FlushIfFull();
  }

  absl::Status Prepare() override { return file_.Prepare(); }
  absl::Status Commit() override { return file_.Commit(); }

 private:
  Formatter formatter_;
  OutputStream file_;
};

}  // namespace
}  // namespace jsonl

absl::StatusOr<std::unique_ptr<TableWriter>> OpenJsonLinesWriter(
    const std::string& path, const std::vector<std::string>& header, const WriteOptions& options) {
  if (options.separator || !options.encoding.empty()) {
    return Invalid(
        "{} is JSON Lines, which is always UTF-8. Leave out --output-encoding and "
        "--output-separator.",
        path);
  }
  auto writer = std::make_unique<jsonl::Writer>(header, options);
  AKIN_RETURN_IF_ERROR(writer->Open(path, options));
  return writer;
}

}  // namespace akin
