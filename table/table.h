// Rows in and out. Every kind of table is read through one interface and written through another.

#ifndef AKIN_TABLE_TABLE_H_
#define AKIN_TABLE_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace akin {

inline constexpr size_t kMaxRowBytes = 1 << 20;

// Streams a table in constant memory. For one thread at a time.
class TableReader {
 public:
  virtual ~TableReader() = default;

  // What messages call the table.
  virtual const std::string& name() const = 0;

  // The names of the columns. No two are the same.
  virtual const std::vector<std::string>& header() const = 0;

  // Moves to the next row, or gives false at the end. An error names the place.
  virtual absl::StatusOr<bool> Next() = 0;

  // A cell of UTF-8 for each name in the header. Valid until Next().
  virtual std::span<const std::string_view> row() const = 0;

  // Where the row with this number, counted from 1, was found: "orders.csv:12".
  virtual std::string Place(uint64_t row) const = 0;

  // The position of a column. The error lists the columns that there are.
  absl::StatusOr<size_t> Find(std::string_view column) const;
};

// For one thread at a time. Without a Commit(), the destination stays as it was, unless it is a
// stream such as standard output.
class TableWriter {
 public:
  virtual ~TableWriter() = default;

  // Takes a cell for each name in the header.
  virtual absl::Status Write(std::span<const std::string_view> row) = 0;

  virtual absl::Status Commit() = 0;
};

}  // namespace akin

#endif  // AKIN_TABLE_TABLE_H_
