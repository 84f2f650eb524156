// Cuts delimited text into rows and cells, as in RFC 4180.

#ifndef AKIN_TABLE_CSV_SCANNER_H_
#define AKIN_TABLE_CSV_SCANNER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "table/core/grid.h"
#include "table/stream/text_file.h"

namespace akin {

// Whether the two quotes around `value` would each be a whole cell, were they ditto marks.
bool CouldLieBetweenDittoMarks(std::string_view value, char separator);

struct Dialect {
  char separator = ',';
  // A space after the separator is a part of it.
  bool padded = false;
  uint64_t skipped_lines = 0;
  // The file is for a spreadsheet. See formula.h.
  bool escapes_formulas = false;
};

// Accepts what has only one reading: any line ends, and a quote inside an unquoted value (5" pipe).
// Refuses the rest, naming the line. No library that we know draws the line there: libcsv either
// rejects the pipe or reads on through a broken quote.
//
// A row of blank cells is skipped, unless just one is quoted: a writer marks a blank row that
// way.
class CsvScanner final : public Grid {
 public:
  CsvScanner(std::unique_ptr<TextSource> text, std::string name, Dialect dialect)
      : source_(std::move(text)), name_(std::move(name)), dialect_(dialect) {}

  absl::StatusOr<bool> Next() override;
  std::span<const std::string_view> cells() const override { return cells_; }
  uint64_t line() const override { return row_line_; }
  std::optional<double> fraction_read() const override { return source_->fraction_read(); }

  // In a padded dialect: whether a value has come straight after a separator. Once there has been
  // padding, a quoted value may: many programs see a quote only there.
  bool missed_padding() const { return missed_padding_; }

 private:
  int Peek();
  bool Take(char byte);
  std::string_view TakeLineEnd();
  bool TakeSeparator();
  bool AtCellEnd();
  bool CopyUntil(char stop);
  absl::Status ReadCell();
  absl::Status ReadRow();
  bool HasDittoMarks() const;
  absl::Status CheckRow();
  absl::Status Broken(std::string_view problem) const;
  absl::Status TooLong() const;

  const std::unique_ptr<TextSource> source_;
  const std::string name_;
  const Dialect dialect_;

  std::string_view unread_;
  bool ended_ = false;
  absl::Status source_status_;
  uint64_t line_ = 1;
  bool met_padding_ = false;
  bool missed_padding_ = false;

  uint64_t row_line_ = 1;
  std::string text_;
  std::vector<size_t> ends_;
  // The positions of the quoted cells.
  std::vector<size_t> quoted_;
  std::vector<std::string_view> cells_;

  // The length of the longest row so far, and how many in succession have had it.
  size_t width_ = 0;
  uint64_t full_rows_ = 0;
};

}  // namespace akin

#endif  // AKIN_TABLE_CSV_SCANNER_H_
