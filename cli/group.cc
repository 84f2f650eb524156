#include "cleanse/run/group.h"

#include "base/status.h"
#include "cleanse/report/text.h"
#include "cleanse/run/input.h"
#include "cli/commands.h"
#include "cli/common/connection.h"
#include "cli/common/output.h"

namespace akin::cli {
namespace {

class Group {
 public:
  explicit Group(Command command)
      : output_(command), task_(command, output_), connection_(command), input_flags_(command) {
    command.Bind({"INPUT", "TABLE", "The rows to group: a file, a database's table, or -."},
                 table_);
  }

  absl::Status Run() {
    AKIN_RETURN_IF_ERROR(task_.Prepare(connection_));
    AKIN_ASSIGN_OR_RETURN(const auto input, input_flags_.Open(table_, task_.columns()));
    AKIN_RETURN_IF_ERROR(task_.Open(*input));
    AKIN_RETURN_IF_ERROR(Locate(task_.Run(connection_, *input), input.get(), nullptr));
    const cleanse::PairTable& pairs = task_.pairs();
    return output_.Finish(
        task_.rows(),
        fmt::format("{} in {}{}.", Count(task_.rows(), "row"), Count(task_.groups(), "group"),
                    pairs.wanted() ? ", with " + Count(pairs.rows(), "scored pair") : ""));
  }

 private:
  std::string table_;
  TableOutput output_;
  cleanse::GroupTask task_;
  Connection connection_;
  TableFlags input_flags_;
};

}  // namespace

void AddGroup(Command parent) {
  parent.Add<Group>(
      {"group",
       "Find the rows of a table that are the same thing.",
       {"akin group customers.xlsx --on name,address -o grouped.xlsx --report grouped.html",
        "akin group titles.csv --on title --threshold 0.7 --pairs pairs.csv",
        "akin group members.csv --index households --data-dir data",
        "akin group customers.csv --on name --merge --canonical highest --canonical-column seen"}});
}

}  // namespace akin::cli
