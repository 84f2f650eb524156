// Delimited text in UTF-8, as in RFC 4180. The path "-" is standard input or output.

#ifndef AKIN_TABLE_CSV_H_
#define AKIN_TABLE_CSV_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "table/table.h"

namespace akin {

// Accepts what has only one reading: a BOM, any line ends, empty lines, short rows and a quote
// inside an unquoted value (5" pipe). Refuses the rest, naming the line. No library that we know
// draws the line there: libcsv either rejects the pipe or reads on through a broken quote.
absl::StatusOr<std::unique_ptr<TableReader>> OpenCsvReader(const std::string& path, char delimiter);

// The first row written is the header.
absl::StatusOr<std::unique_ptr<TableWriter>> OpenCsvWriter(const std::string& path, char delimiter);

}  // namespace akin

#endif  // AKIN_TABLE_CSV_H_
