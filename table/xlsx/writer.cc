#include <xlsxwriter.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "base/status.h"
#include "table/core/output_file.h"
#include "table/xlsx/workbook.h"
#include "table/xlsx/xlsx.h"

namespace akin {
namespace {

constexpr size_t kNarrowestColumn = 8;
constexpr size_t kWidestColumn = 50;
constexpr size_t kFilterButtonWidth = 4;

// Spells as _xHHHH_ what the library would lose or misread.
void Escape(std::string_view text, std::string& out) {
  out.clear();
  for (size_t i = 0; i < text.size(); ++i) {
    const std::string_view rest = text.substr(i);
    // The library itself turns a control character into an escape, which starts with _.
    const bool looks_escaped = rest.starts_with("_x") && rest.size() > 6 &&
                               (rest[6] == '_' || absl::ascii_iscntrl(rest[6]));
    if (rest[0] == '\0' || looks_escaped) {
      out += fmt::format("_x{:04X}_", static_cast<int>(rest[0]));
    } else if (rest.starts_with("\uFFFE") || rest.starts_with("\uFFFF")) {
      out += rest.starts_with("\uFFFE") ? "_xFFFE_" : "_xFFFF_";
      i += 2;
    } else {
      out += rest[0];
    }
  }
}

// Nothing if a spreadsheet would lose a digit: a leading zero, or one past those that it keeps.
std::optional<double> AsNumber(std::string_view cell) {
  double number = 0;
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), number);
  if (error != std::errc() || end != cell.end() || !(std::abs(number) < 1e15)) return std::nullopt;
  const std::string_view bare = cell.substr(cell.starts_with('-') ? 1 : 0);
  if (bare.size() > 1 && bare[0] == '0' && bare[1] != '.') return std::nullopt;
  std::string digits(cell.substr(0, cell.find_first_of("eE")));
  std::erase_if(digits, [](char c) { return !absl::ascii_isdigit(c); });
  const size_t first = digits.find_first_not_of('0');
  const bool fits = first == std::string::npos || digits.find_last_not_of('0') - first < 15;
  return fits ? std::optional(number) : std::nullopt;
}

// A user may think that the sheet will be added to those that are there. An empty `sheet` stands
// for the first.
absl::Status CheckNoOtherSheets(const std::string& path, const std::string& sheet) {
  const absl::StatusOr<xlsx::Workbook> old = xlsx::Workbook::Open(path);
  if (!old.ok()) return absl::OkStatus();
  for (const xlsx::Workbook::Sheet& other : old->sheets) {
    if (other.name == (sheet.empty() ? old->sheets[0].name : sheet)) continue;
    return Invalid(
        "{} would lose its sheet \"{}\": akin writes whole workbooks. Give another name, or "
        "--overwrite to replace it.",
        path, other.name);
  }
  return absl::OkStatus();
}

class XlsxWriter final : public TableWriter {
 public:
  explicit XlsxWriter(std::vector<CellType> types)
      : types_(std::move(types)), widths_(types_.size(), kNarrowestColumn) {}

  ~XlsxWriter() override {
    if (book_ != nullptr) lxw_workbook_free(book_);
  }

  absl::Status Open(const std::string& path, const std::string& sheet, mode_t mode) {
    AKIN_RETURN_IF_ERROR(file_.Open(path, mode));
    lxw_workbook_options options{.constant_memory = LXW_TRUE};
    book_ = workbook_new_opt(file_.path().c_str(), &options);
    if (book_ == nullptr) return SystemError("write", path);
    if (workbook_validate_sheet_name(book_, sheet.c_str()) != LXW_NO_ERROR) {
      return Invalid("a sheet cannot be named \"{}\". Give up to 31 characters, none of []:*?/\\.",
                     sheet);
    }
    sheet_ = workbook_add_worksheet(book_, sheet.c_str());
    if (sheet_ == nullptr) return SystemError("make a temporary file for", path);
    heading_ = NewFormat("@");
    format_set_bold(heading_);
    text_ = NewFormat("@");  // It stays text even when someone edits it.
    count_ = NewFormat("0");
    score_ = NewFormat("0.0000");
    workbook_set_custom_property_boolean(book_, xlsx::kWrittenByAkin, LXW_TRUE);
    worksheet_freeze_panes(sheet_, 1, 0);
    return absl::OkStatus();
  }

  absl::Status Write(std::span<const std::string_view> row) override {
    if (rows_ == kMaxSheetRows) {
      return Invalid("{}: a sheet holds at most {} rows. Write a .csv file.", file_.name(),
                     kMaxSheetRows);
    }
    for (size_t column = 0; column < row.size(); ++column) {
      if (row[column].empty()) continue;
      AKIN_RETURN_IF_ERROR(Check(WriteCell(column, row[column])));
      // The width is measured in bytes, since characters of more bytes are mostly wider too.
      const size_t width = row[column].size() + (rows_ == 0 ? kFilterButtonWidth : 1);
      widths_[column] = std::max(widths_[column], std::min(width, kWidestColumn));
    }
    if (std::ranges::all_of(row, &std::string_view::empty)) {  // Or else there would be no row.
      AKIN_RETURN_IF_ERROR(Check(worksheet_write_blank(sheet_, rows_, 0, text_)));
    }
    ++rows_;
    return absl::OkStatus();
  }

  absl::Status Prepare() override {
    if (book_ == nullptr) return absl::OkStatus();
    for (size_t column = 0; column < widths_.size(); ++column) {
      AKIN_RETURN_IF_ERROR(
          Check(worksheet_set_column(sheet_, column, column, widths_[column], nullptr)));
    }
    AKIN_RETURN_IF_ERROR(Check(worksheet_autofilter(sheet_, 0, 0, rows_ - 1, types_.size() - 1)));
    // The library does not notice when the disk under its temporary files fills up.
    if (std::fflush(sheet_->optimize_tmpfile) != 0 || std::ferror(sheet_->optimize_tmpfile) != 0) {
      return SystemError("write a temporary file for", file_.name());
    }
    errno = 0;
    const lxw_error closed = workbook_close(std::exchange(book_, nullptr));
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)
      return SystemError("write", file_.name());
    AKIN_RETURN_IF_ERROR(Check(closed));
    return file_.Prepare();
  }

  absl::Status Commit() override {
    AKIN_RETURN_IF_ERROR(Prepare());
    return file_.Commit();
  }

 private:
  lxw_format* NewFormat(const char* code) {
    lxw_format* format = workbook_add_format(book_);
    format_set_num_format(format, code);
    return format;
  }

  lxw_error WriteCell(size_t column, std::string_view cell) {
    const CellType type = rows_ == 0 ? CellType::kText : types_[column];
    if (const auto number = type == CellType::kText ? std::nullopt : AsNumber(cell)) {
      lxw_format* fraction = type == CellType::kScore ? score_ : nullptr;
      const bool whole = type == CellType::kCount && *number == std::trunc(*number);
      return worksheet_write_number(sheet_, rows_, column, *number, whole ? count_ : fraction);
    }
    Escape(cell, escaped_);
    lxw_format* format = rows_ == 0 ? heading_ : text_;
    if (!escaped_.starts_with("<r>") || !escaped_.ends_with("</r>")) {
      return worksheet_write_string(sheet_, rows_, column, escaped_.c_str(), format);
    }
    // The library would take this for its own markup and copy it raw. In two runs it is text.
    std::string bracket(1, '<');
    lxw_rich_string_tuple first{nullptr, bracket.data()};
    lxw_rich_string_tuple second{nullptr, escaped_.data() + 1};
    std::array<lxw_rich_string_tuple*, 3> runs = {&first, &second, nullptr};
    return worksheet_write_rich_string(sheet_, rows_, column, runs.data(), format);
  }

  absl::Status Check(lxw_error error) const {
    if (error == LXW_NO_ERROR) return absl::OkStatus();
    if (error == LXW_ERROR_MAX_STRING_LENGTH_EXCEEDED) {
      return Invalid("{}, row {}: a cell holds at most 32767 characters. Write a .csv file.",
                     file_.name(), rows_ + 1);
    }
    return Error(absl::StatusCode::kInternal, "cannot write {}: {}", file_.name(),
                 lxw_strerror(error));
  }

  const std::vector<CellType> types_;
  std::vector<size_t> widths_;
  OutputFile file_;
  // It owns the sheet and the formats.
  lxw_workbook* book_ = nullptr;
  lxw_worksheet* sheet_ = nullptr;
  lxw_format* heading_ = nullptr;
  lxw_format* text_ = nullptr;
  lxw_format* count_ = nullptr;
  lxw_format* score_ = nullptr;
  uint32_t rows_ = 0;
  std::string escaped_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<TableWriter>> OpenXlsxWriter(const std::string& path,
                                                            const std::string& sheet,
                                                            const WriteOptions& options) {
  if (options.types.size() > kMaxSheetColumns) {
    return Invalid("{}: a sheet holds at most {} columns. Write a .csv file.", path,
                   kMaxSheetColumns);
  }
  if (options.separator || !options.encoding.empty()) {
    return Invalid("{} is a workbook. Leave out --output-encoding and --output-separator.", path);
  }
  if (!options.overwrite) AKIN_RETURN_IF_ERROR(CheckNoOtherSheets(path, sheet));
  auto writer = std::make_unique<XlsxWriter>(options.types);
  AKIN_RETURN_IF_ERROR(writer->Open(path, sheet.empty() ? "Sheet1" : sheet, options.mode));
  return writer;
}

absl::StatusOr<std::string> SheetToContinue(const std::string& path) {
  AKIN_ASSIGN_OR_RETURN(const xlsx::Workbook old, xlsx::Workbook::Open(path));
  if (old.IsAsAkinWroteIt()) return old.sheets[0].name;
  return Invalid(
      "{} was saved by another program, and adding to it would lose its formats and formulas. "
      "Append to a .csv file or a database.",
      path);
}

}  // namespace akin
