// Parquet files, which DuckDB's program reads and writes for akin. See duckdb.h.

#ifndef AKIN_TABLE_PARQUET_PARQUET_H_
#define AKIN_TABLE_PARQUET_PARQUET_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "table/core/options.h"
#include "table/core/table.h"

namespace akin {

// Lists, structs and maps arrive as JSON.
absl::StatusOr<std::unique_ptr<TableReader>> OpenParquetReader(const std::string& path,
                                                               const ReadOptions& options);

// `options.types` has an entry for each of `header`. The rows wait in a temporary file until
// Prepare(), since a column of numbers gets a type that holds them all.
absl::StatusOr<std::unique_ptr<TableWriter>> OpenParquetWriter(
    const std::string& path, const std::vector<std::string>& header, const WriteOptions& options);

}  // namespace akin

#endif  // AKIN_TABLE_PARQUET_PARQUET_H_
