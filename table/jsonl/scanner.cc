#include "table/jsonl/scanner.h"

#include "base/status.h"

namespace akin::jsonl {
namespace {

// An escape makes six bytes of one, and the keys come on top.
constexpr size_t kMaxLineBytes = 8 * kMaxRowBytes;
// Files that were joined with `cat` each bring their own.
constexpr std::string_view kByteOrderMark = "\uFEFF";

absl::Status RowTooLong() {
  return Invalid("the row has more than {} MiB. Leave out its largest value.", kMaxRowBytes >> 20);
}

}  // namespace

absl::StatusOr<bool> Scanner::Next() {
  std::string_view json;
  while (json.empty() || line_ <= skipped_lines_) {
    AKIN_ASSIGN_OR_RETURN(const bool found, ReadLine());
    if (!found) return false;
    json = text_;
    if (json.starts_with(kByteOrderMark)) json.remove_prefix(kByteOrderMark.size());
    json.remove_prefix(std::min(json.find_first_not_of(" \t"), json.size()));
  }
  AKIN_ASSIGN_OR_RETURN(members_, parser_.Parse(json));
  size_t bytes = 0;
  for (const Member& member : members_) bytes += member.text.size();
  if (bytes > kMaxRowBytes) return RowTooLong();
  return true;
}

absl::StatusOr<bool> Scanner::ReadLine() {
  ++line_;
  text_.clear();
  while (true) {
    if (unread_.empty()) {
      AKIN_ASSIGN_OR_RETURN(unread_, source_->Read());
      if (unread_.empty()) return !text_.empty();
    }
    if (std::exchange(after_carriage_return_, false) && unread_.front() == '\n') {
      unread_.remove_prefix(1);
    }
    std::string_view piece = unread_.substr(0, unread_.find('\n'));
    piece = piece.substr(0, piece.find('\r'));
    text_ += piece;
    if (text_.size() > kMaxLineBytes) {
      return text_.starts_with('[') ? parser_.Parse("[").status() : RowTooLong();
    }
    unread_.remove_prefix(piece.size());
    if (unread_.empty()) continue;
    after_carriage_return_ = unread_.front() == '\r';
    unread_.remove_prefix(1);
    return true;
  }
}

}  // namespace akin::jsonl
