#include <algorithm>

#include "absl/strings/match.h"
#include "base/status.h"
#include "table/core/encoding.h"
#include "table/core/grid.h"
#include "table/csv/csv.h"
#include "table/csv/formula.h"
#include "table/csv/scanner.h"
#include "table/stream/output_stream.h"

namespace akin {
namespace {

constexpr std::string_view kByteOrderMark = "\uFEFF";

// As UTF-16 does. ICU must know `encoding`.
bool StartsWithByteOrderMark(const std::string& encoding) {
  std::string bytes;
  (*Transcoder::Open("UTF-8", encoding))->Convert(" ", /*last=*/true, bytes);
  std::string_view start = bytes;
  return TakeByteOrderMark(start).has_value();
}

class CsvWriter final : public TableWriter {
 public:
  explicit CsvWriter(const WriteOptions& options)
      : separator_(1, options.separator.value_or(',')), encoding_(options.encoding) {}

  absl::Status Open(const std::string& path, const WriteOptions& options) {
    if (encoding_.empty() ? options.byte_order_mark && path != "-"
                          : absl::EqualsIgnoreCase(encoding_, "utf-8-sig")) {
      file_.buffer() = kByteOrderMark;
      escapes_formulas_ = true;
    } else if (!encoding_.empty()) {
      auto encoder = Transcoder::Open("UTF-8", encoding_);
      if (!encoder.ok()) return At("--output-encoding", encoder.status());
      encoder_ = *std::move(encoder);
      escapes_formulas_ = StartsWithByteOrderMark(encoding_);
    }
    return file_.Open(path, options.mode);
  }

  // Starts with the bytes of the file that is there, and goes on in their manner.
  absl::Status Continue(const std::string& path, const Origin& old) {
    separator_ = old.separator;
    encoding_ = old.encoding;
    escapes_formulas_ = old.byte_order_mark;
    for (size_t i = 0; i < old.margin; ++i) margin_ += separator_;
    AKIN_ASSIGN_OR_RETURN(encoder_, Transcoder::Open("UTF-8", encoding_));
    const auto encoded = [&](std::string_view text) {
      std::string bytes;
      encoder_->Convert(text, /*last=*/false, bytes);
      return bytes;
    };
    encoded(" ");  // Some encodings start with a byte order mark, which the file has already.
    AKIN_RETURN_IF_ERROR(file_.Continue(path, [&](std::string_view block) {
      if (block.find(encoded("\r\n")) != std::string_view::npos) line_end_ = "\r\n";
    }));
    if (!file_.buffer().ends_with(encoded("\n"))) file_.buffer() += encoded(line_end_);
    return absl::OkStatus();
  }

  absl::Status Write(std::span<const std::string_view> row) override {
    ++rows_;
    if (encoder_ == nullptr) {
      Append(row, file_.buffer());
    } else {
      line_.clear();
      Append(row, line_);
      if (!encoder_->Convert(line_, /*last=*/false, file_.buffer())) {
        return Invalid("{}, row {}: {} has no \"{}\". Leave out --output-encoding to write UTF-8.",
                       file_.name(), rows_, encoding_, encoder_->Lacking());
      }
    }
    return file_.FlushIfFull();
  }

  absl::Status Prepare() override { return file_.Prepare(); }
  absl::Status Commit() override { return file_.Commit(); }

 private:
  // Most rows need no quote and no escape. Appends such a row, or nothing.
  bool AppendPlain(std::span<const std::string_view> row, std::string& text) const {
    if (separator_.size() > 1) return false;
    const char separator = separator_[0];
    size_t size = row.size();
    for (const std::string_view cell : row) {
      if (escapes_formulas_ && NeedsFormulaEscape(cell)) return false;
      size += cell.size();
    }
    const size_t start = text.size();
    text.resize(start + size);
    char* next = &text[start];
    for (const std::string_view cell : row) {
      next = std::ranges::copy(cell, next).out;
      *next++ = separator;
    }
    uint32_t special = 0;
    for (const char c : std::string_view(text).substr(start))
      special += static_cast<uint32_t>((c == separator) | (c == '"') | (c == '\n') | (c == '\r'));
    text.resize(special == row.size() ? text.size() - 1 : start);
    return special == row.size();
  }

  void Append(std::span<const std::string_view> row, std::string& text) const {
    const bool blank = std::ranges::all_of(row, IsBlank);  // Readers would skip it.
    text += margin_;
    if (!blank && AppendPlain(row, text)) {
      text += line_end_;
      return;
    }
    // Among quoted values, no reader takes a quote for a ditto mark.
    const bool quote_all = !blank && std::ranges::any_of(row, [&](std::string_view cell) {
      return CouldLieBetweenDittoMarks(cell, separator_[0]);
    });
    for (size_t i = 0; i < row.size(); ++i) {
      if (i > 0) text += separator_;
      Append(row[i], /*quoted=*/quote_all ? !row[i].empty() : blank && i == 0, text);
    }
    text += line_end_;
  }

  void Append(std::string_view cell, bool quoted, std::string& text) const {
    const auto special = [&](char c) {
      return c == separator_[0] || c == '"' || c == '\n' || c == '\r';
    };
    const bool needs_quotes = quoted || std::ranges::any_of(cell, special);
    if (needs_quotes) text += '"';
    if (escapes_formulas_ && NeedsFormulaEscape(cell)) text += '\'';
    if (!needs_quotes) {
      text += cell;
      return;
    }
    for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
    text += '"';
  }

  std::string separator_;
  std::string encoding_;
  std::string margin_;
  bool escapes_formulas_ = false;
  std::string_view line_end_ = "\n";
  // Null for a new file in UTF-8.
  std::unique_ptr<Transcoder> encoder_;
  OutputStream file_;
  uint64_t rows_ = 0;
  std::string line_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<TableWriter>> OpenCsvWriter(const std::string& path,
                                                           const WriteOptions& options) {
  auto writer = std::make_unique<CsvWriter>(options);
  AKIN_RETURN_IF_ERROR(writer->Open(path, options));
  return writer;
}

absl::StatusOr<std::unique_ptr<TableWriter>> ContinueCsv(const std::string& path,
                                                         const Origin& old) {
  auto writer = std::make_unique<CsvWriter>(WriteOptions{});
  AKIN_RETURN_IF_ERROR(writer->Continue(path, old));
  return writer;
}

}  // namespace akin
