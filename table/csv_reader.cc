#include <fcntl.h>
#include <unicode/utf8.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <set>

#include "base/status.h"
#include "table/csv.h"

namespace akin {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr int kEnd = -1;

bool IsUtf8(std::string_view text) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  for (size_t i = 0; i < text.size();) {
    UChar32 character = 0;
    U8_NEXT(bytes, i, text.size(), character);
    if (character < 0) return false;
  }
  return true;
}

bool IsLineEnd(int byte) { return byte == '\n' || byte == '\r'; }

class CsvReader final : public TableReader {
 public:
  CsvReader(int file, std::string name, char delimiter)
      : file_(file), name_(std::move(name)), delimiter_(delimiter) {}
  ~CsvReader() override { close(file_); }

  absl::Status ReadHeader() {
    if (Peek() != kEnd && unread_.starts_with(kByteOrderMark)) {
      unread_.remove_prefix(kByteOrderMark.size());
    }
    AKIN_ASSIGN_OR_RETURN(const bool found, ReadRecord());
    if (!found) return Invalid("{} is empty. Its first line must name the columns.", name_);
    std::set<std::string_view> seen;
    for (const std::string_view column : cells_) {
      if (!seen.insert(column).second) {
        return Broken(fmt::format("two columns are named \"{}\". Rename one.", column));
      }
    }
    header_.assign(cells_.begin(), cells_.end());
    return absl::OkStatus();
  }

  const std::string& name() const override { return name_; }
  const std::vector<std::string>& header() const override { return header_; }
  std::span<const std::string_view> row() const override { return cells_; }

  absl::StatusOr<bool> Next() override {
    AKIN_ASSIGN_OR_RETURN(const bool found, ReadRecord());
    if (!found) return false;
    if (cells_.size() > header_.size()) {
      return Broken(fmt::format(
          "the row has {} values but the header has {}. Quote any value that holds the delimiter.",
          cells_.size(), header_.size()));
    }
    cells_.resize(header_.size());
    const uint64_t lead = record_line_ - ++rows_;
    if (lead != leads_.rbegin()->second) leads_.emplace(rows_, lead);
    return true;
  }

  std::string Place(uint64_t row) const override {
    return fmt::format("{}:{}", name_, row + std::prev(leads_.upper_bound(row))->second);
  }

 private:
  absl::Status Broken(std::string_view problem) const {
    return Invalid("{}:{}: {}", name_, record_line_, problem);
  }

  int Peek() {
    if (unread_.empty() && !ended_) {
      const ssize_t size = TEMP_FAILURE_RETRY(read(file_, buffer_.data(), buffer_.size()));
      if (size < 0) read_status_ = SystemError("read", name_);
      ended_ = size <= 0;
      if (!ended_) unread_ = std::string_view(buffer_.data(), size);
    }
    return unread_.empty() ? kEnd : static_cast<unsigned char>(unread_.front());
  }

  bool Take(char byte) {
    if (Peek() != byte) return false;
    unread_.remove_prefix(1);
    return true;
  }

  // Gives the line end that it took, if any.
  std::string_view TakeLineEnd() {
    const bool carriage_return = Take('\r');
    const bool line_feed = Take('\n');
    if (!carriage_return && !line_feed) return "";
    ++line_;
    return std::string_view("\r\n").substr(carriage_return ? 0 : 1, carriage_return + line_feed);
  }

  // Copies to `text_` up to `stop` or a line end. False if the row is too long.
  bool CopyUntil(char stop) {
    while (Peek() != kEnd && text_.size() <= kMaxRowBytes) {
      const auto* end =
          std::ranges::find_if(unread_, [stop](char c) { return c == stop || IsLineEnd(c); });
      text_.append(unread_.begin(), end - unread_.begin());
      unread_ = std::string_view(end, unread_.end());
      if (!unread_.empty()) break;
    }
    return text_.size() <= kMaxRowBytes;
  }

  absl::Status TooLong() const {
    return Broken(
        fmt::format("the row is longer than {} bytes. Is a closing quote missing?", kMaxRowBytes));
  }

  absl::Status ReadCell() {
    if (!Take('"')) return CopyUntil(delimiter_) ? absl::OkStatus() : TooLong();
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
    if (Peek() == delimiter_ || Peek() == kEnd || IsLineEnd(Peek())) return absl::OkStatus();
    return Broken("text follows a closing quote. Inside a quoted value, write a quote twice.");
  }

  absl::StatusOr<bool> ReadRecord() {
    while (IsLineEnd(Peek())) TakeLineEnd();
    AKIN_RETURN_IF_ERROR(read_status_);
    if (Peek() == kEnd) return false;

    record_line_ = line_;
    text_.clear();
    ends_.clear();
    do {
      const absl::Status cell = ReadCell();
      if (!cell.ok()) return read_status_.ok() ? cell : read_status_;
      ends_.push_back(text_.size());
      text_ += delimiter_;  // Or two halves of a character in two cells would pass as UTF-8.
    } while (Take(delimiter_));
    AKIN_RETURN_IF_ERROR(read_status_);
    if (!IsUtf8(text_)) return Broken("the text is not UTF-8. Save the file as \"CSV UTF-8\".");

    cells_.clear();
    size_t start = 0;
    for (const size_t end : ends_) {
      cells_.emplace_back(text_.data() + start, end - start);
      start = end + 1;
    }
    return true;
  }

  const int file_;
  const std::string name_;
  const char delimiter_;
  std::vector<std::string> header_;

  std::array<char, 1 << 16> buffer_{};
  std::string_view unread_;
  bool ended_ = false;
  absl::Status read_status_;

  std::string text_;
  std::vector<size_t> ends_;
  std::vector<std::string_view> cells_;

  uint64_t line_ = 1;
  uint64_t record_line_ = 1;
  uint64_t rows_ = 0;
  // From each row on, how far line numbers are ahead of row numbers. Most files need one entry.
  std::map<uint64_t, uint64_t> leads_ = {{0, 1}};
};

}  // namespace

absl::StatusOr<std::unique_ptr<TableReader>> OpenCsvReader(const std::string& path,
                                                           char delimiter) {
  const bool standard = path == "-";
  const int file = standard ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return SystemError("read", path);
  auto reader = std::make_unique<CsvReader>(file, standard ? "standard input" : path, delimiter);
  AKIN_RETURN_IF_ERROR(reader->ReadHeader());
  return reader;
}

}  // namespace akin
