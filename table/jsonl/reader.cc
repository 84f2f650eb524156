#include <algorithm>
#include <map>
#include <utility>

#include "base/null.h"
#include "base/status.h"
#include "table/core/line_numbers.h"
#include "table/core/temporary_file.h"
#include "table/jsonl/jsonl.h"
#include "table/jsonl/scanner.h"

namespace akin {
namespace jsonl {
namespace {

constexpr size_t kMaxKeys = 1 << 14;

// What the values of one key have been.
class KeyProfile {
 public:
  void Add(const Member& member, ObjectParser& parser) {
    if (member.type == ValueType::kNull) return;
    mixed_ |= first_ != ValueType::kNull && member.type != first_;
    if (first_ == ValueType::kNull) first_ = member.type;
    if (member.type == ValueType::kNumber && all_counts_) all_counts_ = IsCount(member.text);
    if (member.type == ValueType::kString && !has_lookalike_) {
      has_lookalike_ = parser.IsLiteral(member.text);
    }
  }

  // A cell does not show whether it was 12 or "12", so a column with both sorts is text.
  bool is_ambiguous() const { return mixed_ && has_lookalike_; }

  CellType::Family family() const {
    if (is_ambiguous()) return CellType::kText;
    if (mixed_ || first_ == ValueType::kNested) return CellType::kJson;
    if (first_ == ValueType::kNumber) return all_counts_ ? CellType::kCount : CellType::kNumber;
    return first_ == ValueType::kBoolean ? CellType::kBoolean : CellType::kText;
  }

 private:
  ValueType first_ = ValueType::kNull;
  bool mixed_ = false;
  bool all_counts_ = true;
  // A string that reads as another type.
  bool has_lookalike_ = false;
};

// Keeps a copy of all that is read through it.
class CopyingSource final : public TextSource {
 public:
  CopyingSource(std::unique_ptr<TextSource> source, TemporaryFile& copy)
      : source_(std::move(source)), copy_(copy) {}

  absl::StatusOr<std::string_view> Read() override {
    AKIN_ASSIGN_OR_RETURN(const std::string_view text, source_->Read());
    AKIN_RETURN_IF_ERROR(copy_.Write(text));
    return text;
  }

 private:
  const std::unique_ptr<TextSource> source_;
  TemporaryFile& copy_;
};

class Reader final : public TableReader {
 public:
  using TableReader::TableReader;

  absl::Status Start(const std::string& path, std::unique_ptr<TextFile> text,
                     const ReadOptions& options) {
    const uint64_t skipped = options.skip_rows.value_or(0);
    if (text->is_repeatable()) {
      AKIN_RETURN_IF_ERROR(FindColumns(Scanner(std::move(text), skipped)));
      AKIN_ASSIGN_OR_RETURN(text, TextFile::Open(path, options));
    } else {
      TemporaryFile copy;
      AKIN_RETURN_IF_ERROR(
          FindColumns(Scanner(std::make_unique<CopyingSource>(std::move(text), copy), skipped)));
      AKIN_RETURN_IF_ERROR(copy.Rewind());
      AKIN_ASSIGN_OR_RETURN(text, TextFile::Open(copy.path(), {}));
    }
    scanner_.emplace(std::move(text), skipped);
    for (size_t column = 0; column < header_.size(); ++column) {
      if (!profiles_[column].is_ambiguous()) continue;
      origin_.notes += fmt::format(" \"{}\" of {} mixes strings with other values, so it is text.",
                                   header_[column], name());
    }
    return absl::OkStatus();
  }

  absl::StatusOr<bool> Next() override {
    const absl::StatusOr<bool> found = scanner_->Next();
    if (!found.ok()) return AtLine(*scanner_, found.status());
    if (!*found) return false;
    row_.assign(header_.size(), kNull);
    size_t column = 0;
    for (const Member& member : scanner_->members()) {
      column = ColumnOf(member.key, column);
      if (column == header_.size()) {
        return AtLine(*scanner_, Invalid("the file changed while it was read. Run this again."));
      }
      row_[column++] = member.text;
    }
    lines_.Add(scanner_->line());
    return true;
  }

  const std::vector<std::string>& header() const override { return header_; }
  std::optional<CellType> type(size_t column) const override { return profiles_[column].family(); }
  std::span<const std::string_view> row() const override { return row_; }
  std::string Place(uint64_t row) const override {
    return fmt::format("{}:{}", name(), lines_.LineOf(row));
  }
  std::optional<double> fraction_read() const override { return scanner_->fraction_read(); }

 private:
  absl::Status AtLine(const Scanner& scanner, const absl::Status& status) const {
    return At(fmt::format("{}:{}", name(), scanner.line()), status);
  }

  // The number of columns if `key` is new. Most files have their keys in one order.
  size_t ColumnOf(std::string_view key, size_t likely) const {
    if (likely < header_.size() && header_[likely] == key) return likely;
    const auto found = columns_.find(key);
    return found == columns_.end() ? header_.size() : found->second;
  }

  absl::Status FindColumns(Scanner&& scanner) {
    ObjectParser parser;
    std::vector<uint64_t> last_seen;
    while (true) {
      const absl::StatusOr<bool> found = scanner.Next();
      if (!found.value_or(false)) return AtLine(scanner, found.status());
      size_t column = 0;
      for (const Member& member : scanner.members()) {
        column = ColumnOf(member.key, column);
        if (column == header_.size()) {
          AKIN_RETURN_IF_ERROR(AtLine(scanner, AddColumn(member.key)));
          last_seen.push_back(0);
        }
        if (std::exchange(last_seen[column], scanner.line()) == scanner.line()) {
          return AtLine(scanner, Invalid("the key \"{}\" is there twice. Remove one.", member.key));
        }
        profiles_[column++].Add(member, parser);
      }
    }
  }

  absl::Status AddColumn(std::string_view key) {
    header_bytes_ += key.size();
    if (header_.size() == kMaxKeys || header_bytes_ > kMaxRowBytes) {
      return Invalid("the lines have over {} different keys, or {} MiB of them. Use fewer.",
                     kMaxKeys, kMaxRowBytes >> 20);
    }
    columns_.emplace(key, header_.size());
    header_.emplace_back(key);
    profiles_.emplace_back();
    return absl::OkStatus();
  }

  std::vector<std::string> header_;
  size_t header_bytes_ = 0;
  std::map<std::string, size_t, std::less<>> columns_;
  std::vector<KeyProfile> profiles_;
  std::optional<Scanner> scanner_;
  std::vector<std::string_view> row_;
  LineNumbers lines_;
};

}  // namespace
}  // namespace jsonl

bool LooksLikeJsonLines(std::string_view start) {
  const auto take = [&](char wanted) {
    const size_t at = start.find_first_not_of(" \t\r\n");
    if (at == std::string_view::npos || start[at] != wanted) return false;
    start.remove_prefix(at + 1);
    return true;
  };
  return take('{') && take('"');
}

absl::StatusOr<std::unique_ptr<TableReader>> OpenJsonLinesReader(const std::string& path,
                                                                 std::unique_ptr<TextFile> text,
                                                                 const ReadOptions& options) {
  if (options.separator || options.no_header) {
    return Invalid("{0} is JSON Lines. Leave out {1}separator and {1}no-header.",
                   text->origin().name, options.flag_prefix);
  }
  auto reader = std::make_unique<jsonl::Reader>(text->origin());
  AKIN_RETURN_IF_ERROR(reader->Start(path, std::move(text), options));
  return reader;
}

}  // namespace akin
