#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <utility>

#include "absl/strings/match.h"
#include "base/status.h"
#include "table/core/encoding.h"
#include "table/csv/csv.h"
#include "table/csv/scanner.h"

namespace akin {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

constexpr std::string_view kSeparators = ",;\t|";

// A file's bytes, decoded.
class TextFile final : public TextSource {
 public:
  TextFile(File file, const ReadOptions& options)
      : file_(std::move(file)),
        encoding_(options.encoding.empty() ? "UTF-8" : options.encoding),
        flag_(options.flag_prefix) {}

  absl::Status Start(const std::string& name) {
    struct stat facts{};
    if (fstat(fileno(file_.get()), &facts) == 0 && S_ISREG(facts.st_mode)) size_ = facts.st_size;
    std::string_view bytes = ReadBytes();
    if (std::ferror(file_.get()) != 0) return SystemError("read", name);
    const std::optional<std::string> declared = TakeByteOrderMark(bytes);
    encoding_ = declared.value_or(encoding_);
    has_byte_order_mark_ = declared.has_value();
    plain_ = !declared && (absl::EqualsIgnoreCase(encoding_, "utf-8") || encoding_ == "utf8");
    auto decoder = Transcoder::Open(encoding_, "UTF-8");
    if (!decoder.ok()) return At(flag_ + "encoding", decoder.status());
    decoder_ = *std::move(decoder);
    Decode(bytes);
    // UTF-16 and binary files pass for UTF-8 surprisingly long, but never for a header.
    if (unread_.substr(0, unread_.find_first_of("\r\n")).find('\0') == std::string_view::npos) {
      return absl::OkStatus();
    }
    return Invalid(
        "{}:1: this is not {} text. Give {}encoding utf-16le if it is that. A workbook's name must "
        "end in .xlsx.",
        name, encoding_, flag_);
  }

  // The start of the text, until Read() is called.
  std::string_view sample() const { return unread_; }
  // UTF-8 with no byte order mark.
  bool plain() const { return plain_; }
  bool has_byte_order_mark() const { return has_byte_order_mark_; }
  const std::string& encoding() const { return encoding_; }

  absl::StatusOr<std::string_view> Read() override {
    while (unread_.empty()) {
      AKIN_RETURN_IF_ERROR(status_);
      if (std::feof(file_.get()) != 0) break;
      const std::string_view bytes = ReadBytes();
      if (std::ferror(file_.get()) != 0) return SystemError("read", "any further");
      Decode(bytes);
    }
    return std::exchange(unread_, {});
  }

  std::optional<double> fraction_read() const override {
    if (size_ == 0) return std::nullopt;
    return static_cast<double>(position_) / static_cast<double>(size_);
  }

 private:
  std::string_view ReadBytes() {
    const size_t size = std::fread(bytes_.data(), 1, bytes_.size(), file_.get());
    position_ += size;
    return {bytes_.data(), size};
  }

  // The text before a fault is read first, which brings the scanner to the fault's line.
  void Decode(std::string_view bytes) {
    text_.clear();
    if (!decoder_->Convert(bytes, /*last=*/std::feof(file_.get()) != 0, text_)) {
      status_ = Invalid(
          "the text is not {}. Name its encoding with {}encoding, such as cp949 for Korean Windows "
          "or windows-1252 for Western.",
          encoding_, flag_);
    }
    unread_ = text_;
  }

  const File file_;
  std::string encoding_;
  const std::string flag_;
  bool plain_ = true;
  bool has_byte_order_mark_ = false;
  uint64_t size_ = 0;
  uint64_t position_ = 0;

  std::array<char, 1 << 16> bytes_{};
  std::unique_ptr<Transcoder> decoder_;
  std::string text_;
  std::string_view unread_;
  absl::Status status_;
};

class StringSource final : public TextSource {
 public:
  explicit StringSource(std::string_view text) : text_(text) {}
  absl::StatusOr<std::string_view> Read() override { return std::exchange(text_, {}); }

 private:
  std::string_view text_;
};

// How well the start of a file reads in one dialect.
struct DialectFit {
  std::pair<size_t, size_t> score() const { return {named, even_rows}; }

  Dialect dialect;
  // The expected columns that the header has.
  size_t named = 0;
  size_t rows = 0;
  // Those as long as the header, if it has several cells.
  size_t even_rows = 0;
};

DialectFit FitDialect(Dialect dialect, std::string_view sample, const ReadOptions& options) {
  FirstRows first_rows;
  for (const bool padded : {true, false}) {
    dialect.padded = padded;
    CsvScanner scanner(std::make_unique<StringSource>(sample), "", dialect);
    first_rows = {};
    first_rows.Read(scanner).IgnoreError();  // The rows before a fault are evidence enough.
    const auto has_separator = [](const FirstRows::Row& row) { return row.cells.size() > 1; };
    if (!scanner.missed_padding() && std::ranges::any_of(first_rows.rows, has_separator)) break;
  }
  if (first_rows.rows.empty()) return {dialect};
  const auto table = std::span(first_rows.rows).subspan(first_rows.FindHeader(options));
  const size_t width = table.front().cells.size();
  DialectFit fit{dialect, CountExpected(table.front(), options), table.size()};
  for (const FirstRows::Row& row : table) fit.even_rows += width > 1 && row.cells.size() == width;
  return fit;
}

// What a first line such as "sep=;" tells Excel. Excel pads it when it saves the file again.
std::optional<char> DeclaredSeparator(std::string_view sample) {
  std::string line(sample.substr(0, sample.find_first_of("\r\n")));
  std::erase(line, '"');
  if (line.size() < 5 || !absl::StartsWithIgnoreCase(line, "sep=") || line[4] <= 0 ||
      line.find_first_not_of(kSeparators, 5) != std::string::npos) {
    return std::nullopt;
  }
  return line[4];
}

std::string SeparatorName(char separator) {
  return separator == '\t' ? "tab" : std::string{'\'', separator, '\''};
}

absl::StatusOr<Dialect> FindDialect(std::string_view sample, const ReadOptions& options) {
  const std::optional<char> declared = DeclaredSeparator(sample);
  const uint64_t skipped = std::max<uint64_t>(options.skip_rows.value_or(0), declared ? 1 : 0);
  const auto with = [&](char separator) {
    return FitDialect({.separator = separator, .skipped_lines = skipped}, sample, options);
  };
  if (options.separator) return with(*options.separator).dialect;
  if (declared) return with(*declared).dialect;

  std::vector<DialectFit> fits;
  for (const char separator : kSeparators) fits.push_back(with(separator));
  std::ranges::stable_sort(fits, std::greater(), &DialectFit::score);
  const DialectFit& best = fits[0];
  const bool tied = best.score() == fits[1].score();
  const bool uneven = options.no_header && 2 * best.even_rows <= best.rows;
  if (best.even_rows == 0 || !(tied || uneven)) return best.dialect;
  return Invalid("its values may be separated by {} or by {}. Say which with {}separator.",
                 SeparatorName(best.dialect.separator),
                 tied ? SeparatorName(fits[1].dialect.separator) : "something else",
                 options.flag_prefix);
}

}  // namespace

absl::StatusOr<std::unique_ptr<TableReader>> OpenCsvReader(const std::string& path,
                                                           const ReadOptions& options) {
  const std::string name = path == "-" ? "standard input" : path;
  File file = path == "-" ? File(stdin, [](std::FILE*) { return 0; })
                          : File(std::fopen(path.c_str(), "re"), std::fclose);
  if (file == nullptr) return SystemError("read", name);
  auto text = std::make_unique<TextFile>(std::move(file), options);
  AKIN_RETURN_IF_ERROR(text->Start(name));
  absl::StatusOr<Dialect> dialect = FindDialect(text->sample(), options);
  if (!dialect.ok()) return At(name, dialect.status());
  dialect->escapes_formulas = text->has_byte_order_mark();
  Origin origin{.name = name,
                .plain_utf8 = text->plain(),
                .encoding = text->encoding(),
                .separator = fmt::format("{}{}", dialect->separator, dialect->padded ? " " : ""),
                .byte_order_mark = text->has_byte_order_mark()};
  return OpenGrid(std::make_unique<CsvScanner>(std::move(text), name, *dialect), std::move(origin),
                  /*delimited=*/true, options);
}

}  // namespace akin
