// Keeps columns from ever leaving a reader.

#ifndef AKIN_TABLE_CORE_EXCLUDE_H_
#define AKIN_TABLE_CORE_EXCLUDE_H_

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "table/core/table.h"

namespace akin {

// The positions in `header` that remain. Of names that differ only in case or spaces, none does.
absl::StatusOr<std::vector<size_t>> KeptColumns(const std::string& table,
                                                const std::vector<std::string>& header,
                                                const std::vector<std::string>& excluded);

absl::StatusOr<std::unique_ptr<TableReader>> Exclude(std::unique_ptr<TableReader> reader,
                                                     const std::vector<std::string>& excluded);

}  // namespace akin

#endif  // AKIN_TABLE_CORE_EXCLUDE_H_
