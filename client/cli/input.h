// Joins tables to the client.

#ifndef AKIN_CLIENT_CLI_INPUT_H_
#define AKIN_CLIENT_CLI_INPUT_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/client.h"
#include "table/table.h"

namespace akin::cli {

RowSource RowsOf(TableReader& table);

// Calls `visit` with each row that is left, until it fails.
absl::Status ForEachRow(TableReader& table, const std::function<absl::Status(Cells)>& visit);

// The position of each of `columns`.
absl::StatusOr<std::vector<size_t>> FindAll(const TableReader& table,
                                            const std::vector<std::string>& columns);

// The service knows rows by number. This rewrites each "input row N" or "reference row N" in an
// error as the file and line. Either table may be null.
absl::Status Locate(const absl::Status& status, const TableReader* input,
                    const TableReader* reference);

}  // namespace akin::cli

#endif  // AKIN_CLIENT_CLI_INPUT_H_
