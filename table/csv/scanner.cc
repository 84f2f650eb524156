#include "table/csv/scanner.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "table/csv/formula.h"

namespace akin {
namespace {

constexpr int kEnd = -1;
// After so many full rows in succession, a short last row is a sign that the file was cut off.
constexpr uint64_t kRowsThatShowWidth = 10;

bool IsLineEnd(int byte) { return byte == '\n' || byte == '\r'; }

}  // namespace

bool CouldLieBetweenDittoMarks(std::string_view value, char separator) {
  const auto ends_cell = [&](char c) { return c == separator || IsLineEnd(c); };
  if (value.empty() || !ends_cell(value.front())) return false;
  return ends_cell(value[value.find_last_not_of(separator == ' ' ? "" : " ")]);
}

int CsvScanner::Peek() {
  if (unread_.empty() && !ended_) [[unlikely]] {
    const absl::StatusOr<std::string_view> piece = source_->Read();
    source_status_ = piece.status();
    unread_ = piece.value_or("");
    ended_ = unread_.empty();
  }
  return unread_.empty() ? kEnd : static_cast<unsigned char>(unread_.front());
}

bool CsvScanner::Take(char byte) {
  if (Peek() != byte) return false;
  unread_.remove_prefix(1);
  return true;
}

// Gives the line end that it took, if any.
std::string_view CsvScanner::TakeLineEnd() {
  const bool carriage_return = Take('\r');
  const bool line_feed = Take('\n');
  if (!carriage_return && !line_feed) return "";
  ++line_;
  return std::string_view("\r\n").substr(carriage_return ? 0 : 1, carriage_return + line_feed);
}

bool CsvScanner::TakeSeparator() {
  if (!Take(dialect_.separator)) return false;
  if (!dialect_.padded) return true;
  if (Take(' ')) {
    met_padding_ = true;
  } else if (!AtCellEnd() && (!met_padding_ || Peek() != '"')) {
    missed_padding_ = true;
  }
  return true;
}

bool CsvScanner::AtCellEnd() {
  const int next = Peek();
  return next == dialect_.separator || next == kEnd || IsLineEnd(next);
}

// Copies to `text_` up to `stop` or a line end. False if the row is too long.
bool CsvScanner::CopyUntil(char stop) {
  const auto fits = [this] { return text_.size() + ends_.size() <= kMaxRowBytes; };
  while (Peek() != kEnd && fits()) {
    const auto* end =
        std::ranges::find_if(unread_, [stop](char c) { return c == stop || IsLineEnd(c); });
    text_.append(unread_.begin(), end - unread_.begin());
    unread_ = std::string_view(end, unread_.end());
    if (!unread_.empty()) break;
  }
  return fits();
}

absl::Status CsvScanner::ReadCell() {
  if (!Take('"')) return CopyUntil(dialect_.separator) ? absl::OkStatus() : TooLong();
  quoted_.push_back(ends_.size());
  while (true) {
    if (!CopyUntil('"')) return TooLong();
    if (Peek() == kEnd) return Broken("a quote is never closed. Close it, or remove it.");
    if (!Take('"')) {
      text_ += TakeLineEnd();
    } else if (Take('"')) {
      text_ += '"';
    } else {
      break;
    }
  }
  if (AtCellEnd()) return absl::OkStatus();
  return Broken("text follows a closing quote. Inside a quoted value, write a quote twice.");
}

// Stops before the line end.
absl::Status CsvScanner::ReadRow() {
  row_line_ = line_;
  text_.clear();
  ends_.clear();
  quoted_.clear();
  if (line_ <= dialect_.skipped_lines) {
    if (!CopyUntil('\n')) return TooLong();
    text_.clear();
    return absl::OkStatus();
  }
  do {
    AKIN_RETURN_IF_ERROR(ReadCell());
    ends_.push_back(text_.size());
  } while (TakeSeparator());
  return absl::OkStatus();
}

absl::StatusOr<bool> CsvScanner::Next() {
  do {
    while (IsLineEnd(Peek())) TakeLineEnd();
    if (Peek() == kEnd && source_status_.ok()) return false;
    const absl::Status row = ReadRow();
    // A read error looks like the end of the text, so it is reported before any fault that follows.
    if (!source_status_.ok()) return At(fmt::format("{}:{}", name_, line_), source_status_);
    AKIN_RETURN_IF_ERROR(row);
  } while (IsBlank(text_) && quoted_.size() != 1);

  cells_.clear();
  size_t start = 0;
  for (const size_t end : ends_) {
    cells_.emplace_back(text_.data() + start, end - start);
    start = end;
  }
  AKIN_RETURN_IF_ERROR(CheckRow());
  if (dialect_.escapes_formulas)
    std::ranges::transform(cells_, cells_.begin(), WithoutFormulaEscape);
  return true;
}

absl::Status CsvScanner::CheckRow() {
  if (!quoted_.empty() && HasDittoMarks()) {
    return Broken(
        "a quote stands alone, like a ditto mark. Write out the value that it stands for. If it "
        "does open a value, quote the row's other values too.");
  }
  if (cells_.size() < width_ && full_rows_ >= kRowsThatShowWidth && Peek() == kEnd) {
    return Broken(
        "the file ends in the middle of a row, so it may be cut off. If it is whole, end that "
        "line.");
  }
  full_rows_ = cells_.size() == width_ ? full_rows_ + 1 : 0;
  width_ = std::max(width_, cells_.size());
  return absl::OkStatus();
}

// Two ditto marks read as one quoted value, which swallows all that lies between them. That is
// taken to have happened if, with those quotes as cells, every line has the table's width.
bool CsvScanner::HasDittoMarks() const {
  bool has_pair = false;
  bool has_bare_value = false;
  size_t cells_in_line = 0;
  auto next_quoted = quoted_.begin();
  for (size_t i = 0; i < cells_.size(); ++i) {
    ++cells_in_line;
    const bool quoted = next_quoted != quoted_.end() && *next_quoted == i;
    if (quoted) ++next_quoted;
    has_bare_value |= !quoted && !cells_[i].empty();
    if (!quoted || !CouldLieBetweenDittoMarks(cells_[i], dialect_.separator)) continue;
    has_pair = true;
    char previous = '"';
    for (const char c : cells_[i]) {
      if (c == dialect_.separator) ++cells_in_line;
      if (IsLineEnd(c) && !IsLineEnd(previous) && std::exchange(cells_in_line, 1) != width_) {
        return false;
      }
      previous = c;
    }
  }
  return has_pair && cells_in_line == width_ && (has_bare_value || cells_.size() < width_);
}

absl::Status CsvScanner::Broken(std::string_view problem) const {
  return Invalid("{}:{}: {}", name_, row_line_, problem);
}

absl::Status CsvScanner::TooLong() const {
  return Broken(
      fmt::format("the row is longer than {} bytes. Is a closing quote missing?", kMaxRowBytes));
}

}  // namespace akin
