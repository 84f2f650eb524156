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

namespace akin::cli {

// -o with its options.
class TableOutput final : public cleanse::Output {
 public:
  explicit TableOutput(Command command);

  // Commits the table and the report, and tells the user `summary`.
  absl::Status Finish(uint64_t input_rows, const std::string& summary);

 private:
  absl::Status OpenTable(const std::vector<std::string>& header,
                         const std::vector<CellType>& types) override;
  absl::Status WriteRow(Cells row, uint64_t input) override;
  absl::Status CheckDestinations() const;
  absl::Status CheckInputIsWhole(uint64_t input_rows) const;

  Session& session_;
  std::string table_ = "-";
  std::string encoding_;
  std::string separator_;
  bool overwrite_ = false;

  std::vector<std::string> header_;
  WriteOptions options_;
  std::unique_ptr<TableWriter> writer_;
  uint64_t rows_ = 0;
};

}  // namespace akin::cli

#endif  // AKIN_CLI_COMMON_OUTPUT_H_
