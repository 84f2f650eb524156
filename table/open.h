// Opens a table by the name that a user gives it: file.csv, file.tsv, or - for a standard stream.

#ifndef AKIN_TABLE_OPEN_H_
#define AKIN_TABLE_OPEN_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "table/table.h"

namespace akin {

absl::StatusOr<std::unique_ptr<TableReader>> OpenReader(const std::string& table);

absl::StatusOr<std::unique_ptr<TableWriter>> OpenWriter(const std::string& table,
                                                        const std::vector<std::string>& header);

struct Table {
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;
};

// All of a table that is small enough to hold.
absl::StatusOr<Table> ReadTable(const std::string& table);

}  // namespace akin

#endif  // AKIN_TABLE_OPEN_H_
