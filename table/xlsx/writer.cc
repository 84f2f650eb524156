// A sheet's XML is simple, and writing it here takes a fraction of the time that a general library
// needs for each cell.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "base/status.h"
#include "table/core/result_header.h"
#include "table/xlsx/package.h"
#include "table/xlsx/workbook.h"
#include "table/xlsx/xlsx.h"

namespace akin {
namespace xlsx {
namespace {

constexpr size_t kNarrowestColumn = 8;
constexpr size_t kWidestColumn = 50;
constexpr size_t kFilterButtonWidth = 4;
constexpr size_t kExactDigits = 15;
constexpr size_t kMaxCellLength = 32'767;
constexpr size_t kMaxNameLength = 31;
// The widths precede the rows, so they are those of the rows in the first buffer.
constexpr size_t kBufferBytes = 1 << 20;

// As a spreadsheet counts characters.
size_t Utf16Length(std::string_view text) {
  size_t length = 0;
  for (const unsigned char c : text) length += ((c & 0xC0) != 0x80) + (c >= 0xF0);
  return length;
}

bool IsSheetName(std::string_view name) {
  return Utf16Length(name) <= kMaxNameLength && !name.starts_with('\'') && !name.ends_with('\'') &&
         name.find_first_of("[]:*?/\\") == std::string_view::npos;
}

// Nothing if a spreadsheet would lose a digit: a leading zero, or one past those that it keeps.
std::optional<double> AsNumber(std::string_view cell) {
  double number = 0;
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), number);
  if (error != std::errc() || end != cell.end() || !(std::abs(number) < 1e15)) return std::nullopt;
  const std::string_view bare = cell.substr(cell.starts_with('-') ? 1 : 0);
  if (bare.size() > 1 && bare[0] == '0' && bare[1] != '.') return std::nullopt;
  if (cell.size() <= kExactDigits) return number;
  std::string digits(cell.substr(0, cell.find_first_of("eE")));
  std::erase_if(digits, [](char c) { return !absl::ascii_isdigit(c); });
  const size_t first = digits.find_first_not_of('0');
  const bool fits =
      first == std::string::npos || digits.find_last_not_of('0') - first < kExactDigits;
  return fits ? std::optional(number) : std::nullopt;
}

// A user may think that the sheet will be added to those that are there. An empty `sheet` stands
// for the first.
absl::Status CheckNoOtherSheets(const std::string& path, const std::string& sheet) {
  const absl::StatusOr<Workbook> old = Workbook::Open(path);
  if (!old.ok()) return absl::OkStatus();
  for (const Workbook::Sheet& other : old->sheets) {
    if (other.name == (sheet.empty() ? old->sheets[0].name : sheet)) continue;
    return Invalid(
        "{} would lose its sheet \"{}\": akin writes whole workbooks. Give another name, or "
        "--overwrite to replace it.",
        path, other.name);
  }
  return absl::OkStatus();
}

class SheetWriter final : public TableWriter {
 public:
  explicit SheetWriter(const std::vector<CellType>& types) {
    for (const CellType& type : types) {
      columns_.push_back({ColumnLetters(columns_.size() + 1), type.family});
    }
  }

  absl::Status Open(const std::string& path, const std::string& sheet, mode_t mode) {
    sheet_ = sheet;
    if (IsSheetName(sheet)) return package_.Open(path, mode);
    return Invalid("a sheet cannot be named \"{}\". Give up to {} characters, none of []:*?/\\.",
                   sheet, kMaxNameLength);
  }

  absl::Status Write(std::span<const std::string_view> row) override {
    if (rows_ == kMaxSheetRows) {
      return Invalid("{}: a sheet holds at most {} rows. Write a .csv file.", package_.name(),
                     kMaxSheetRows);
    }
    row_number_ = std::to_string(++rows_);
    xml_.append("<row r=\"").append(row_number_).append("\">");
    for (size_t i = 0; i < row.size(); ++i) {
      if (row[i].empty()) continue;
      if (row[i].size() > kMaxCellLength && Utf16Length(row[i]) > kMaxCellLength) {
        return Invalid("{}, row {}: a cell holds at most {} characters. Write a .csv file.",
                       package_.name(), rows_, kMaxCellLength);
      }
      if (rows_ == 1) columns_[i].choices = ChoicesOf(row[i]);
      AddCell(columns_[i], row[i]);
    }
    if (std::ranges::all_of(row, &std::string_view::empty)) {  // Or else readers may see no row.
      StartCell(columns_.front(), Style::kText);
      xml_ += "/>";
    }
    xml_ += "</row>";
    return xml_.size() < kBufferBytes ? absl::OkStatus() : Flush();
  }

  absl::Status Prepare() override {
    if (!prepared_) prepared_ = Finish();
    return *prepared_;
  }

  absl::Status Commit() override {
    AKIN_RETURN_IF_ERROR(Prepare());
    return package_.Commit();
  }

 private:
  struct Column {
    std::string letters;
    CellType::Family family;
    size_t width = kNarrowestColumn;
    std::string_view choices;
  };

  // Leaves the tag open.
  void StartCell(const Column& column, Style style) {
    xml_.append("<c r=\"").append(column.letters).append(row_number_).append("\" s=\"");
    xml_ += static_cast<char>('0' + static_cast<int>(style));
    xml_ += '"';
  }

  void AddCell(Column& column, std::string_view cell) {
    const bool is_heading = rows_ == 1;
    // The width is measured in bytes, since characters of more bytes are mostly wider too.
    column.width = std::max(column.width, cell.size() + (is_heading ? kFilterButtonWidth : 1));
    const bool is_numeric = column.family == CellType::kCount ||
                            column.family == CellType::kScore || column.family == CellType::kNumber;
    if (const auto number = is_numeric && !is_heading ? AsNumber(cell) : std::nullopt) {
      return AddNumber(column, *number);
    }
    StartCell(column, is_heading ? Style::kHeading : Style::kText);
    const bool padded = absl::ascii_isspace(cell.front()) || absl::ascii_isspace(cell.back());
    xml_ += padded ? R"( t="inlineStr"><is><t xml:space="preserve">)" : R"( t="inlineStr"><is><t>)";
    AppendEscaped(cell, xml_);
    xml_ += "</t></is></c>";
  }

  void AddNumber(const Column& column, double number) {
    const bool whole = column.family == CellType::kCount && number == std::trunc(number);
    const Style fraction = column.family == CellType::kScore ? Style::kScore : Style::kGeneral;
    StartCell(column, whole ? Style::kCount : fraction);
    std::array<char, 32> digits;
    char* const end = std::to_chars(digits.begin(), digits.end(), number,
                                    std::chars_format::general, kExactDigits)
                          .ptr;
    xml_.append("><v>").append(digits.data(), end - digits.data()).append("</v></c>");
  }

  std::string Head() const {
    std::string xml = fmt::format(
        R"(<worksheet xmlns="{}"><sheetViews><sheetView tabSelected="1" workbookViewId="0">)"
        R"(<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>)"
        R"(<selection pane="bottomLeft"/></sheetView></sheetViews><cols>)",
        kMainNamespace);
    for (size_t i = 0; i < columns_.size(); ++i) {
      // The fraction is the padding of a cell.
      xml += fmt::format(R"(<col min="{0}" max="{0}" width="{1}.71" customWidth="1"/>)", i + 1,
                         std::min(columns_[i].width, kWidestColumn));
    }
    return xml + "</cols><sheetData>";
  }

  std::string DropDownLists() const {
    std::string xml;
    for (const Column& column : columns_) {
      if (column.choices.empty() || rows_ < 2) continue;
      xml += fmt::format(
          R"(<dataValidation type="list" allowBlank="1" showErrorMessage="1" sqref="{0}2:{0}{1}">)"
          R"(<formula1>"{2}"</formula1></dataValidation>)",
          column.letters, rows_, column.choices);
    }
    return xml.empty() ? xml : fmt::format("<dataValidations>{}</dataValidations>", xml);
  }

  absl::Status Flush() {
    if (!std::exchange(has_head_, true)) AKIN_RETURN_IF_ERROR(package_.AddToSheet(Head()));
    AKIN_RETURN_IF_ERROR(package_.AddToSheet(xml_));
    xml_.clear();
    return absl::OkStatus();
  }

  absl::Status Finish() {
    const std::string& last = columns_.back().letters;
    xml_ += fmt::format(R"(</sheetData><autoFilter ref="A1:{}{}"/>{}</worksheet>)", last, rows_,
                        DropDownLists());
    AKIN_RETURN_IF_ERROR(Flush());
    return package_.Prepare(sheet_, fmt::format("$A$1:${}${}", last, rows_));
  }

  std::vector<Column> columns_;
  std::string sheet_;
  Package package_;
  uint32_t rows_ = 0;
  std::string row_number_;
  std::string xml_;
  bool has_head_ = false;
  std::optional<absl::Status> prepared_;
};

}  // namespace
}  // namespace xlsx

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
  if (!options.overwrite) AKIN_RETURN_IF_ERROR(xlsx::CheckNoOtherSheets(path, sheet));
  auto writer = std::make_unique<xlsx::SheetWriter>(options.types);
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
