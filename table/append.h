// Adds rows to a file by writing it anew, so that it still changes whole or not at all.

#ifndef AKIN_TABLE_APPEND_H_
#define AKIN_TABLE_APPEND_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "table/core/options.h"
#include "table/core/table.h"

namespace akin {

// `old` has just opened the file at `path`. It must have the columns of `header`, in any order.
absl::StatusOr<std::unique_ptr<TableWriter>> AppendToCsv(const std::string& path, TableReader& old,
                                                         const std::vector<std::string>& header);
absl::StatusOr<std::unique_ptr<TableWriter>> AppendToXlsx(const std::string& path, TableReader& old,
                                                          const std::vector<std::string>& header,
                                                          WriteOptions options);

}  // namespace akin

#endif  // AKIN_TABLE_APPEND_H_
