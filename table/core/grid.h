// Finds the table in a file's grid of cells: below any title, and without its empty margins. CSV
// files and worksheets share these rules.

#ifndef AKIN_TABLE_CORE_GRID_H_
#define AKIN_TABLE_CORE_GRID_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "table/core/options.h"
#include "table/core/table.h"

namespace akin {

inline bool IsBlank(std::string_view text) {
  return text.find_first_not_of(" \t") == std::string_view::npos;
}

// The rows of a file that are not blank, each of any length, after ReadOptions::skip_rows.
class Grid {
 public:
  virtual ~Grid() = default;

  // Moves to the next row, or gives false at the end. An error names the place.
  virtual absl::StatusOr<bool> Next() = 0;
  // Valid until Next().
  virtual std::span<const std::string_view> cells() const = 0;
  // Where the row starts, from 1.
  virtual uint64_t line() const = 0;
  // See TableReader.
  virtual std::optional<double> fraction_read() const = 0;
};

// The first rows of a grid, among which the header must be.
struct FirstRows {
  struct Row {
    std::vector<std::string> cells;
    uint64_t line = 0;
  };

  // After an error, `rows` has those before it.
  absl::Status Read(Grid& grid);

  // The position of the header in `rows`, which must not be empty.
  size_t FindHeader(const ReadOptions& options) const;

  std::vector<Row> rows;
};

// How many of the expected columns `row` names.
size_t CountExpected(const FirstRows::Row& row, const ReadOptions& options);

// `delimited` says that a row's length is what its writer typed, and so can be a mistake.
absl::StatusOr<std::unique_ptr<TableReader>> OpenGrid(std::unique_ptr<Grid> grid, Origin origin,
                                                      bool delimited, const ReadOptions& options);

}  // namespace akin

#endif  // AKIN_TABLE_CORE_GRID_H_
