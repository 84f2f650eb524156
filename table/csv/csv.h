// Delimited text. The path "-" is standard output.

#ifndef AKIN_TABLE_CSV_CSV_H_
#define AKIN_TABLE_CSV_CSV_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "table/core/options.h"
#include "table/core/table.h"
#include "table/stream/text_file.h"

namespace akin {

absl::StatusOr<std::unique_ptr<TableReader>> OpenCsvReader(std::unique_ptr<TextFile> text,
                                                           const ReadOptions& options);

// The first row written is the header.
absl::StatusOr<std::unique_ptr<TableWriter>> OpenCsvWriter(const std::string& path,
                                                           const WriteOptions& options);

// Writes after the rows of a file that was read with this origin. It still changes all at once.
absl::StatusOr<std::unique_ptr<TableWriter>> ContinueCsv(const std::string& path,
                                                         const Origin& old);

}  // namespace akin

#endif  // AKIN_TABLE_CSV_CSV_H_
