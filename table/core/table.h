// Rows in and out. Every kind of table is read through one interface and written through another.

#ifndef AKIN_TABLE_CORE_TABLE_H_
#define AKIN_TABLE_CORE_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "table/core/options.h"

namespace akin {

inline constexpr size_t kMaxRowBytes = 1 << 20;

// Where a table comes from, and how it was taken.
struct Origin {
  // What messages call the table.
  std::string name;
  // Sentences, each after a space, on the choices that were made for the user...
  std::string notes;
  // ...and on how to choose otherwise, for when the table is not what was expected.
  std::string advice;
  // False after a byte order mark, another encoding or a workbook: the signs of an Excel user.
  bool plain_utf8 = true;
  // Of a text file: what a row that is added to it must follow.
  std::string encoding;
  // Empty in JSON Lines.
  std::string separator;
  bool byte_order_mark = false;
  // The empty columns to the left.
  size_t margin = 0;
};

// Streams a table in constant memory. For one thread at a time.
class TableReader {
 public:
  explicit TableReader(Origin origin) : origin_(std::move(origin)) {}
  virtual ~TableReader() = default;

  const Origin& origin() const { return origin_; }
  const std::string& name() const { return origin_.name; }

  // The names of the columns. No two are the same.
  virtual const std::vector<std::string>& header() const = 0;

  // What the table says that a column holds. CSV files and workbooks do not say.
  virtual std::optional<CellType> type(size_t /*column*/) const { return std::nullopt; }

  // Moves to the next row, or gives false at the end. An error names the place.
  virtual absl::StatusOr<bool> Next() = 0;

  // A cell of UTF-8 for each name in the header, or kNull of base/null.h. Valid until Next().
  virtual std::span<const std::string_view> row() const = 0;

  // Where the row with this number, counted from 1, was found: "orders.csv:12".
  virtual std::string Place(uint64_t row) const = 0;

  // Roughly, from 0 to 1. Nothing for a stream of unknown length.
  virtual std::optional<double> fraction_read() const = 0;

  // The position of a column, whatever its case and spaces. The error lists those that there are.
  absl::StatusOr<size_t> Find(std::string_view column) const;

 protected:
  Origin origin_;
};

// Calls `visit` with each row that is left, until it fails.
absl::Status ForEachRow(
    TableReader& table,
    const std::function<absl::Status(std::span<const std::string_view>)>& visit);

// Rewrites each `lead` in `message` that a row's number follows, such as "input row 7", as its
// place.
void ReplaceRowNumbers(std::string& message, std::string_view lead, const TableReader& table);

// For one thread at a time. Without a Commit(), the destination stays as it was, unless it is a
// stream such as standard output.
class TableWriter {
 public:
  virtual ~TableWriter() = default;

  // Takes a cell for each name in the header.
  virtual absl::Status Write(std::span<const std::string_view> row) = 0;

  // Ends the rows, and does all that can fail short of changing the destination. Whoever has
  // several writers prepares each, once, before committing any.
  virtual absl::Status Prepare() { return absl::OkStatus(); }

  // Prepares, if that is still to do.
  virtual absl::Status Commit() = 0;
};

}  // namespace akin

#endif  // AKIN_TABLE_CORE_TABLE_H_
