// The table that a command writes: where it goes, and which columns it has under which names.

#ifndef AKIN_CLIENT_CLI_OUTPUT_H_
#define AKIN_CLIENT_CLI_OUTPUT_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "client/cli/command.h"
#include "client/client.h"
#include "table/table.h"

namespace akin::cli {

// -o, --select and --rename.
class Output {
 public:
  // All the columns that there are to choose from, in order.
  struct Layout {
    std::vector<std::string> before;
    // One whose name is also in `before` or `after` gets a numbered suffix.
    std::vector<std::string> input;
    std::vector<std::string> after;
  };

  explicit Output(Command command);

  // Refuses to replace one of `sources`.
  absl::Status Open(Layout layout, const std::vector<std::string>& sources);

  // Takes a cell for each column of the layout.
  absl::Status Write(Cells row);

  // Commits the table, and tells the user `summary` and which input columns had to give way.
  absl::Status Finish(const std::string& summary);

 private:
  std::vector<std::string> DistinctNames(Layout layout);
  absl::StatusOr<std::vector<std::string>> Choose(const std::vector<std::string>& names);

  std::string table_ = "-";
  std::vector<std::string> select_;
  std::vector<std::string> rename_;

  std::unique_ptr<TableWriter> writer_;
  std::vector<size_t> chosen_;
  std::vector<std::string_view> cells_;
  std::string notes_;
};

}  // namespace akin::cli

#endif  // AKIN_CLIENT_CLI_OUTPUT_H_
