#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "base/names.h"
#include "base/status.h"
#include "table/core/grid.h"
#include "table/xlsx/workbook.h"
#include "table/xlsx/xlsx.h"

namespace akin {
namespace xlsx {
namespace {

template <typename Number>
std::optional<Number> ToNumber(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

// 28 for "AB7", and more than a sheet has if it is too far right.
size_t ColumnNumber(std::string_view reference) {
  size_t number = 0;
  for (const char letter : reference) {
    if (!absl::ascii_isalpha(letter) || number > kMaxSheetColumns) break;
    number = number * 26 + (absl::ascii_toupper(letter) - 'A' + 1);
  }
  return number;
}

class SheetGrid final : public Grid, private XmlPart {
 public:
  SheetGrid(std::string name, uint64_t skipped_rows)
      : name_(std::move(name)), skipped_rows_(skipped_rows) {}

  absl::Status Start(const Workbook& book, const std::string& part) {
    epoch_ = book.epoch;
    keeps_blank_rows_ = book.IsAsAkinWroteIt();
    AKIN_RETURN_IF_ERROR(Open(book.archive, part, kMaxSheetBytes));
    AKIN_ASSIGN_OR_RETURN(strings_, book.ReadStrings());
    AKIN_ASSIGN_OR_RETURN(styles_, book.ReadStyles());
    return absl::OkStatus();
  }

  absl::StatusOr<bool> Next() override {
    absl::StatusOr<bool> found = Parse();
    if (!found.ok()) return At(fmt::format("{}:{}", name_, row_), found.status());
    return found;
  }

  std::span<const std::string_view> cells() const override { return cells_; }
  uint64_t line() const override { return row_; }
  std::optional<double> fraction_read() const override { return fraction_parsed(); }

 private:
  struct Cell {
    std::string type;
    size_t style = 0;
    bool has_formula = false;
    std::optional<std::string> value;
  };

  absl::Status OnStart(const Tag& tag) override {
    if (tag.name == "row") {
      row_ = ToNumber<uint64_t>(tag["r"]).value_or(row_ + 1);
      column_ = 0;
      text_.clear();
      ends_.clear();
      if (row_ > kMaxSheetRows) return Damaged("a sheet cannot have so many rows");
    } else if (tag.name == "c") {
      const size_t last = column_;
      column_ = tag["r"].empty() ? last + 1 : ColumnNumber(tag["r"]);
      if (column_ <= last || column_ > kMaxSheetColumns) return Damaged("a cell is out of place");
      cell_ = {std::string(tag["t"]), ToNumber<size_t>(tag["s"]).value_or(0)};
      cell_start_ = text_.size();
    } else {
      inline_text_.OnStart(tag.name);
    }
    return absl::OkStatus();
  }

  absl::Status OnEnd(std::string_view name, std::string_view text) override {
    if (row_ <= skipped_rows_) return absl::OkStatus();
    if (name == "v") {
      cell_.value = text;
    } else if (name == "f") {
      cell_.has_formula = true;
    } else if (name == "c") {
      AKIN_RETURN_IF_ERROR(EndCell());
    } else if (name == "row") {
      EndRow();
    } else {
      inline_text_.OnEnd(name, text, text_);
    }
    if (text_.size() <= kMaxRowBytes) return absl::OkStatus();
    return Invalid("the row is longer than {} bytes. Shorten it.", kMaxRowBytes);
  }

  absl::Status EndCell() {
    const bool is_inline = cell_.type == "inlineStr";
    if (cell_.value && (!cell_.value->empty() || cell_.type == "str")) {
      if (!is_inline || text_.size() == cell_start_)
        AKIN_RETURN_IF_ERROR(AppendValue(*cell_.value));
    } else if (cell_.has_formula && !is_inline) {
      return Invalid(
          "the formula in {}{} was never calculated. Open the workbook in a spreadsheet, and save "
          "it.",
          ColumnLetters(column_), row_);
    }
    if (text_.size() > cell_start_) {
      ends_.resize(column_ - 1, cell_start_);
      ends_.push_back(text_.size());
    }
    return absl::OkStatus();
  }

  absl::Status AppendValue(std::string_view value) {
    if (cell_.type == "s") {
      const size_t index = ToNumber<size_t>(value).value_or(SIZE_MAX);
      if (index >= strings_.size()) return Damaged("a cell's text is missing");
      text_ += strings_[index];
    } else if (cell_.type == "b") {
      text_ += value == "0" || value == "false" ? "FALSE" : "TRUE";
    } else if (cell_.type.empty() || cell_.type == "n") {
      const std::optional<double> number = ToNumber<double>(value);
      if (!number || !std::isfinite(*number)) return Damaged("a number is not one");
      text_ += format().Show(*number, value);
    } else if (const auto serial = cell_.type == "d" ? SerialOf(value, epoch_) : std::nullopt;
               serial && format().shows_dates()) {
      text_ += format().Show(*serial);
    } else {
      AppendUnescaped(value, text_);  // A formula's text, or an error such as #N/A.
    }
    return absl::OkStatus();
  }

  const NumberFormat& format() const {
    return cell_.style < styles_.size() ? *styles_[cell_.style] : general_;
  }

  void EndRow() {
    if (IsBlank(text_) && !keeps_blank_rows_) return;
    if (ends_.empty()) ends_.push_back(0);
    cells_.clear();
    size_t start = 0;
    for (const size_t end : ends_) {
      cells_.emplace_back(text_.data() + start, end - start);
      start = end;
    }
    Pause();
  }

  const std::string name_;
  const uint64_t skipped_rows_;
  const NumberFormat general_{"General", Epoch::k1900};
  Epoch epoch_ = Epoch::k1900;
  bool keeps_blank_rows_ = false;
  SharedStrings strings_;
  Styles styles_;

  uint64_t row_ = 0;
  size_t column_ = 0;
  Cell cell_;
  size_t cell_start_ = 0;
  RichText inline_text_;

  std::string text_;
  std::vector<size_t> ends_;
  std::vector<std::string_view> cells_;
};

// Lists the other sheets in `origin`, for error messages.
absl::StatusOr<Workbook::Sheet> ChooseSheet(Workbook& book, const std::string& wanted,
                                            Origin& origin) {
  std::erase_if(book.sheets, [&](const Workbook::Sheet& sheet) {
    return sheet.part.empty() || (wanted.empty() && !sheet.visible);
  });
  if (book.sheets.empty()) return Invalid("{} shows no sheet with cells.", origin.name);
  std::vector<std::string> names(book.sheets.size());
  std::ranges::transform(book.sheets, names.begin(), &Workbook::Sheet::name);
  const std::optional<size_t> chosen = wanted.empty() ? 0 : FindName(names, wanted);
  if (!chosen) {
    return Invalid("{} has no sheet \"{}\".{} Its sheets are: {}.", origin.name, wanted,
                   Suggestion(names, wanted), absl::StrJoin(names, ", "));
  }
  if (wanted.empty() && names.size() > 1) {
    origin.advice = fmt::format(" For another sheet, give {}#SHEET, one of: {}.", origin.name,
                                absl::StrJoin(names, ", "));
    origin.notes = fmt::format(" Of the {} sheets of {}, \"{}\" was read.", names.size(),
                               origin.name, names.front());
  }
  if (names.size() > 1) origin.name += "#" + names[*chosen];
  return book.sheets[*chosen];
}

}  // namespace
}  // namespace xlsx

absl::StatusOr<std::unique_ptr<TableReader>> OpenXlsxReader(const std::string& path,
                                                            const std::string& sheet,
                                                            const ReadOptions& options) {
  if (access(path.c_str(), R_OK) != 0) return SystemError("read", path);
  absl::StatusOr<xlsx::Workbook> book = xlsx::Workbook::Open(path);
  if (!book.ok()) return At(path, book.status());
  Origin origin{.name = path, .plain_utf8 = false};
  AKIN_ASSIGN_OR_RETURN(const auto chosen, xlsx::ChooseSheet(*book, sheet, origin));
  auto grid = std::make_unique<xlsx::SheetGrid>(origin.name, options.skip_rows.value_or(0));
  AKIN_RETURN_IF_ERROR(At(path, grid->Start(*book, chosen.part)));
  return OpenGrid(std::move(grid), std::move(origin), /*delimited=*/false, options);
}

}  // namespace akin
