// Opens a table by the name that a user gives it: file.csv, file.tsv, book.xlsx, book.xlsx#sheet,
// or - for a standard stream.

#ifndef AKIN_TABLE_OPEN_H_
#define AKIN_TABLE_OPEN_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "table/options.h"
#include "table/table.h"

namespace akin {

absl::StatusOr<std::unique_ptr<TableReader>> OpenReader(const std::string& table,
                                                        ReadOptions options = {});

// On a terminal, "-" is an aligned table.
absl::StatusOr<std::unique_ptr<TableWriter>> OpenWriter(const std::string& table,
                                                        const std::vector<std::string>& header,
                                                        WriteOptions options = {});

// The file that holds a table.
std::string FileOf(const std::string& table);

struct Table {
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;
};

// All of a table that is small enough to hold.
absl::StatusOr<Table> ReadTable(const std::string& table, const ReadOptions& options = {});

}  // namespace akin

#endif  // AKIN_TABLE_OPEN_H_
