// What a command writes: its table, with which columns under which names, and its report.

#ifndef AKIN_CLIENT_CLI_OUTPUT_H_
#define AKIN_CLIENT_CLI_OUTPUT_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "client/cells.h"
#include "client/cli/command.h"
#include "table/options.h"
#include "table/output_file.h"
#include "table/table.h"

namespace akin::cli {

// -o with its options, --select, --rename and --report.
class Output {
 public:
  struct Column {
    std::string name;
    CellType type = CellType::kText;
  };

  // All the columns that there are to choose from, in order.
  struct Layout {
    std::vector<Column> before;
    // One whose name is also in `before` or `after` gets a numbered suffix.
    std::vector<std::string> input;
    std::vector<Column> after;
  };

  explicit Output(Command command);

  bool wants_report() const { return !report_path_.empty(); }

  // Call it once all of the inputs are open: it refuses to replace one.
  absl::Status Open(const Layout& layout);

  // Takes a cell for each column of the layout.
  absl::Status Write(Cells row);

  // Commits the table and, if one is wanted, the page that `report` gives. Tells the user
  // `summary`.
  absl::Status Finish(const std::string& summary, const std::function<std::string()>& report);

 private:
  absl::Status CheckDestinations() const;
  std::vector<Column> DistinctColumns(const Layout& layout);
  absl::StatusOr<std::vector<std::string>> Choose(const std::vector<Column>& columns);

  Session& session_;
  std::string table_ = "-";
  std::string encoding_;
  std::string separator_;
  std::vector<std::string> select_;
  std::vector<std::string> rename_;
  std::string report_path_;

  std::unique_ptr<TableWriter> writer_;
  OutputFile report_file_;
  std::vector<size_t> chosen_;
  std::vector<std::string_view> cells_;
  uint64_t rows_ = 0;
};

}  // namespace akin::cli

#endif  // AKIN_CLIENT_CLI_OUTPUT_H_
