#include "table/csv/scanner.h"

#include <algorithm>

#include "base/status.h"

namespace akin {
namespace {

constexpr int kEnd = -1;

bool IsLineEnd(int byte) { return byte == '\n' || byte == '\r'; }

}  // namespace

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
  if (dialect_.padded && !Take(' ') && !AtCellEnd()) missed_padding_ = true;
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
  ++quoted_cells_;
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
  quoted_cells_ = 0;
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
    // Text that could not be read looks like its end, and so is the cause of any other fault.
    if (!source_status_.ok()) return At(fmt::format("{}:{}", name_, line_), source_status_);
    AKIN_RETURN_IF_ERROR(row);
  } while (IsBlank(text_) && quoted_cells_ != 1);

  cells_.clear();
  size_t start = 0;
  for (const size_t end : ends_) {
    cells_.emplace_back(text_.data() + start, end - start);
    start = end;
  }
  return true;
}

absl::Status CsvScanner::Broken(std::string_view problem) const {
  return Invalid("{}:{}: {}", name_, row_line_, problem);
}

absl::Status CsvScanner::TooLong() const {
  return Broken(
      fmt::format("the row is longer than {} bytes. Is a closing quote missing?", kMaxRowBytes));
}

}  // namespace akin
