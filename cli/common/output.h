// The table that a command writes its results to.

#ifndef AKIN_CLI_COMMON_OUTPUT_H_
#define AKIN_CLI_COMMON_OUTPUT_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "cleanse/run/output.h"
#include "cli/common/command.h"
#include "client/cells.h"
#include "table/core/table.h"
#include "table/sql/transactions.h"

namespace akin::cli {

// -o with its options.
class TableOutput final : public cleanse::Output {
 public:
  explicit TableOutput(Command command);

  std::vector<std::string> ReplacedTables() const override;

  // Commits the table, the report and the pairs, and tells the user `summary`.
  absl::Status Finish(const std::string& summary);
  // The same, unless the input has so few rows that it may be cut off.
  absl::Status Finish(uint64_t input_rows, const std::string& summary);

 private:
  absl::Status OpenTable(const std::vector<std::string>& header,
                         const std::vector<CellType>& types) override;
  absl::Status WriteRow(Cells row, uint64_t input) override;
  absl::StatusOr<WriteOptions> ClaimPairs(const std::string& table) override;
  // Fails if what `flag` names is an input, or has been claimed before.
  absl::Status Claim(const std::string& flag, const std::string& destination);
  absl::Status CheckInputIsWhole(uint64_t input_rows) const;

  Session& session_;
  std::string table_ = "-";
  std::string encoding_;
  std::string separator_;
  bool overwrite_ = false;

  std::vector<std::string> claimed_;
  // The table and the pairs may be in one database.
  sql::Transactions transactions_;
  std::vector<std::string> header_;
  WriteOptions options_;
  std::unique_ptr<TableWriter> writer_;
  uint64_t rows_ = 0;
};

}  // namespace akin::cli

#endif  // AKIN_CLI_COMMON_OUTPUT_H_
