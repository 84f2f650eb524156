#include "table/core/grid.h"

#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/names.h"
#include "base/status.h"
#include "table/core/joined_columns.h"
#include "table/core/line_numbers.h"
#include "table/core/totals.h"

namespace akin {
namespace {

using Row = FirstRows::Row;

constexpr size_t kRowsSearchedForHeader = 50;
// Markdown puts one before and after a table that is copied from a page or a chat.
constexpr std::string_view kCodeFence = "```";

bool IsFilled(std::string_view cell) { return !cell.empty(); }
size_t CountFilled(const Row& row) { return std::ranges::count_if(row.cells, IsFilled); }
bool IsComment(const Row& row) { return row.cells.front().starts_with("# "); }

std::string Trimmed(std::string_view name) {
  const icu::UnicodeString text = icu::UnicodeString::fromUTF8(name);
  int begin = 0;
  int end = text.length();
  while (begin < end && u_isUWhiteSpace(text[begin])) ++begin;
  while (begin < end && u_isUWhiteSpace(text[end - 1])) --end;
  std::string trimmed;
  return text.tempSubStringBetween(begin, end).toUTF8String(trimmed);
}

size_t CountNamed(const Row& row, const std::vector<std::string>& names) {
  if (names.empty()) return 0;
  std::set<std::u32string> keys;
  for (const std::string& cell : row.cells) keys.insert(NameKey(cell));
  const auto is_there = [&](const std::string& name) { return keys.contains(NameKey(name)); };
  size_t count = 0;
  for (const std::string& name : names) {
    count += is_there(name) ? 1 : std::ranges::count_if(NamesIn(name), is_there);
  }
  return count;
}

// A spreadsheet that saves CSV pads a title with empty cells, to the width of the table.
bool IsPaddedTitle(const Row& title, const Row& header) {
  return title.cells.size() == header.cells.size() && title.cells.back().empty() &&
         !header.cells.back().empty();
}

std::string NumberedName(size_t position) { return fmt::format("column{}", position + 1); }

class GridReader final : public TableReader {
 public:
  GridReader(std::unique_ptr<Grid> grid, Origin origin, bool delimited, const ReadOptions& options)
      : TableReader(std::move(origin)),
        grid_(std::move(grid)),
        delimited_(delimited),
        flag_(options.flag_prefix),
        on_note_(options.on_note) {
    if (options.skip_rows != 0) totals_.emplace();
  }

  absl::Status Start(const ReadOptions& options) {
    AKIN_RETURN_IF_ERROR(first_rows_.Read(*grid_));
    if (first_rows_.rows.empty()) {
      return Invalid("{} is empty. Its first row must name the columns.{}", name(), origin_.advice);
    }
    if (options.no_header) {
      NumberColumns();
      return absl::OkStatus();
    }
    next_ = first_rows_.FindHeader(options);
    const Row& top = first_rows_.rows[next_];
    if (next_ > 0) {
      is_fenced_ = first_rows_.rows[next_ - 1].cells.front().starts_with(kCodeFence);
      origin_.notes += fmt::format(" The header of {} is its row {}.", name(), top.line);
    }
    if (CountExpected(top, options) == 0 && !options.skip_rows) {
      origin_.advice +=
          fmt::format(" If that is not its header, give {0}skip-rows or {0}no-header.", flag_);
    }
    return NameColumns();
  }

  const std::vector<std::string>& header() const override { return header_; }
  std::span<const std::string_view> row() const override { return cells_; }
  std::optional<double> fraction_read() const override { return grid_->fraction_read(); }

  absl::StatusOr<bool> Next() override {
    while (true) {
      AKIN_ASSIGN_OR_RETURN(const bool found, ReadRow());
      if (!found) {
        NoteTotals();
        return false;
      }
      if (is_fenced_ && cells_.front() == kCodeFence &&
          std::ranges::count_if(cells_, IsFilled) == 1)
        continue;
      last_kind_ = totals_ ? totals_->Classify(cells_) : TotalsDetector::Row::kData;
      if (last_kind_ != TotalsDetector::Row::kTotals) break;
      if (skipped_totals_++ == 0) first_totals_line_ = line_;
    }
    lines_.Add(line_);
    return true;
  }

  std::string Place(uint64_t row) const override {
    return fmt::format("{}:{}", name(), lines_.LineOf(row));
  }

 private:
  absl::StatusOr<bool> ReadRow() {
    if (next_ < first_rows_.rows.size()) {
      const Row& row = first_rows_.rows[next_++];
      return Take(std::vector<std::string_view>(row.cells.begin(), row.cells.end()), row.line);
    }
    AKIN_ASSIGN_OR_RETURN(const bool found, grid_->Next());
    if (!found) return false;
    return Take(grid_->cells(), grid_->line());
  }

  // At the end of the table. It says nothing a second time.
  void NoteTotals() {
    if (!on_note_) return;
    if (const uint64_t skipped = std::exchange(skipped_totals_, 0); skipped > 0) {
      on_note_(fmt::format(" The totals in {}:{}{} were skipped.", name(), first_totals_line_,
                           skipped > 1 ? fmt::format(" and {} later rows", skipped - 1) : ""));
    }
    if (std::exchange(last_kind_, {}) == TotalsDetector::Row::kLabelledOnly) {
      on_note_(fmt::format(" {}:{} looks like totals, but does not add up, so it was read as data.",
                           name(), line_));
    }
  }

  void NumberColumns() {
    size_t width = first_rows_.rows.front().cells.size();
    for (const Row& row : first_rows_.rows) {
      if (!delimited_) width = std::max(width, row.cells.size());
    }
    while (header_.size() < width) header_.push_back(NumberedName(header_.size()));
  }

  // Takes the row at `next_` as the header.
  absl::Status NameColumns() {
    const auto table = std::span(first_rows_.rows).subspan(next_++);
    const Row& top = table.front();
    margin_ = top.cells.size();
    for (const Row& row : table) {
      const size_t first = std::ranges::find_if(row.cells, IsFilled) - row.cells.begin();
      if (first < row.cells.size()) margin_ = std::min(margin_, first);
    }
    origin_.margin = margin_;
    for (size_t i = margin_; i < top.cells.size(); ++i) header_.push_back(Trimmed(top.cells[i]));
    while (!header_.empty() && header_.back().empty()) header_.pop_back();
    if (header_.empty()) {
      return Invalid("{}:{}: the header is blank. Name the columns, or give {}skip-rows.", name(),
                     top.line, flag_);
    }
    std::set<std::string_view> seen;
    for (size_t i = 0; i < header_.size(); ++i) {
      if (header_[i].empty()) header_[i] = NumberedName(i);
      if (seen.insert(header_[i]).second) continue;
      return Invalid("{}:{}: two columns are named \"{}\". Rename one.{}", name(), top.line,
                     header_[i], origin_.advice);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<bool> Take(std::span<const std::string_view> cells, uint64_t line) {
    const size_t begin = std::min(margin_, cells.size());
    const size_t end = std::min(margin_ + header_.size(), cells.size());
    if (std::ranges::any_of(cells.first(begin), IsFilled)) {
      return Invalid("{}:{}: there is a value to the left of the header. Name its column.", name(),
                     line);
    }
    if (std::ranges::any_of(cells.subspan(end), IsFilled)) {
      return Invalid("{}:{}: the row has {} values but the header has {}. {}{}", name(), line,
                     cells.size() - margin_, header_.size(), CureForLongRow(), origin_.advice);
    }
    cells_.assign(cells.begin() + begin, cells.begin() + end);
    cells_.resize(header_.size());
    line_ = line;
    return true;
  }

  std::string CureForLongRow() const {
    if (!delimited_) return "Name every column that has values.";
    if (header_.size() > 1)
      return "Name every column, and quote any value that holds the separator.";
    return fmt::format("If each line is one value, give {}separator tab.", flag_);
  }

  const std::unique_ptr<Grid> grid_;
  const bool delimited_;
  const std::string flag_;
  const std::function<void(const std::string&)> on_note_;

  FirstRows first_rows_;
  size_t next_ = 0;
  bool is_fenced_ = false;
  // The empty columns to the left of the table.
  size_t margin_ = 0;
  std::vector<std::string> header_;
  std::vector<std::string_view> cells_;

  // Of `cells_`.
  uint64_t line_ = 0;

  std::optional<TotalsDetector> totals_;
  TotalsDetector::Row last_kind_ = TotalsDetector::Row::kData;
  uint64_t skipped_totals_ = 0;
  uint64_t first_totals_line_ = 0;

  LineNumbers lines_;
};

}  // namespace

absl::Status FirstRows::Read(Grid& grid) {
  while (rows.size() < kRowsSearchedForHeader) {
    AKIN_ASSIGN_OR_RETURN(const bool found, grid.Next());
    if (!found) break;
    rows.push_back({{grid.cells().begin(), grid.cells().end()}, grid.line()});
  }
  return absl::OkStatus();
}

// Skipping a row of data would be a silent loss. So a later row is the header only if it stands out
// from the rows above, and either names more of the columns or follows a title of one cell.
size_t FirstRows::FindHeader(const ReadOptions& options) const {
  if (options.skip_rows || options.no_header) return 0;
  size_t header = 0;
  const bool guessing = CountNamed(rows.front(), options.possible) == 0;
  const auto count_named = [&](const Row& row) {
    return CountExpected(row, options) + (guessing ? CountNamed(row, options.possible) : 0);
  };
  size_t most_named = count_named(rows.front());
  size_t widest_above = 0;
  for (size_t i = 1; i < rows.size(); ++i) {
    const Row& above = rows[i - 1];
    if (!IsComment(above)) widest_above = std::max(widest_above, CountFilled(above));
    if (IsComment(rows[i])) continue;
    const bool wider = CountFilled(rows[i]) > widest_above;
    const bool set_off = rows[i].line > above.line + 1 || IsComment(above);
    if (!wider && !set_off) continue;
    const size_t named = count_named(rows[i]);
    const bool under_title =
        wider && (set_off || IsPaddedTitle(above, rows[i])) && widest_above <= 1;
    if (named > most_named || (under_title && most_named == 0 && guessing)) {
      header = i;
      most_named = named;
    }
  }
  return header;
}

size_t CountExpected(const Row& row, const ReadOptions& options) {
  return CountNamed(row, options.expected);
}

absl::StatusOr<std::unique_ptr<TableReader>> OpenGrid(std::unique_ptr<Grid> grid, Origin origin,
                                                      bool delimited, const ReadOptions& options) {
  auto reader =
      std::make_unique<GridReader>(std::move(grid), std::move(origin), delimited, options);
  AKIN_RETURN_IF_ERROR(reader->Start(options));
  return reader;
}

}  // namespace akin
