// Adds rows to a file by writing it anew, so that it still changes whole or not at all.

#ifndef AKIN_TABLE_APPEND_H_
#define AKIN_TABLE_APPEND_H_

#include <sys/types.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "table/core/options.h"
#include "table/core/table.h"

namespace akin {

using WriterFactory = std::function<absl::StatusOr<std::unique_ptr<TableWriter>>()>;

// Holds the rows back until Prepare(). Then it locks the file at `path`, and gives them to the
// writer that `open` makes, so that runs which append at once take turns. `mode` is for a new file.
std::unique_ptr<TableWriter> AppendInTurn(std::string path, mode_t mode, size_t width,
                                          WriterFactory open);

// For each column of `old`, its position in `header`. They must have the same columns.
absl::StatusOr<std::vector<size_t>> MatchColumns(const TableReader& old,
                                                 const std::vector<std::string>& header);

// The same, but JSON Lines that has no rows yet agrees with any columns.
absl::Status CheckSameColumns(const TableReader& old, const std::vector<std::string>& header);

// `old` has just opened the file at `path`.
absl::StatusOr<std::unique_ptr<TableWriter>> AppendToCsv(const std::string& path, TableReader& old,
                                                         const std::vector<std::string>& header);
absl::StatusOr<std::unique_ptr<TableWriter>> AppendToJsonLines(
    const std::string& path, const TableReader& old, const std::vector<std::string>& header,
    const WriteOptions& options);
absl::StatusOr<std::unique_ptr<TableWriter>> AppendToXlsx(const std::string& path, TableReader& old,
                                                          const std::vector<std::string>& header,
                                                          WriteOptions options);

}  // namespace akin

#endif  // AKIN_TABLE_APPEND_H_
