// Cuts JSON Lines into objects.

#ifndef AKIN_TABLE_JSONL_SCANNER_H_
#define AKIN_TABLE_JSONL_SCANNER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "table/jsonl/parser.h"
#include "table/stream/text_file.h"

namespace akin::jsonl {

// Takes any line ends, and skips blank lines.
class Scanner {
 public:
  explicit Scanner(std::unique_ptr<TextSource> text, uint64_t skipped_lines = 0)
      : source_(std::move(text)), skipped_lines_(skipped_lines) {}

  // Moves to the next object, or gives false at the end. An error leaves the place to the caller.
  absl::StatusOr<bool> Next();

  // Valid until Next().
  std::span<const Member> members() const { return members_; }
  // Of the object or the error, from 1.
  uint64_t line() const { return line_; }
  std::optional<double> fraction_read() const { return source_->fraction_read(); }

 private:
  // Gives false at the end.
  absl::StatusOr<bool> ReadLine();

  const std::unique_ptr<TextSource> source_;
  const uint64_t skipped_lines_;
  std::string_view unread_;
  bool after_carriage_return_ = false;
  uint64_t line_ = 0;
  std::string text_;
  ObjectParser parser_;
  std::span<const Member> members_;
};

}  // namespace akin::jsonl

#endif  // AKIN_TABLE_JSONL_SCANNER_H_
