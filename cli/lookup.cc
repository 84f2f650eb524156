#include "cleanse/run/lookup.h"

#include "base/status.h"
#include "cleanse/report/text.h"
#include "cleanse/run/input.h"
#include "cli/commands.h"
#include "cli/common/connection.h"
#include "cli/common/output.h"

namespace akin::cli {
namespace {

class Lookup {
 public:
  explicit Lookup(Command command)
      : output_(command), task_(command, output_), connection_(command), input_flags_(command) {
    command.Bind({"[INPUT]", "TABLE", "The rows to look up: a file, a database's table, or -."},
                 table_);
    command.Bind(
        {"--value", "TEXT", "One row to try instead of INPUT: once for each compared column."},
        values_);
  }

  absl::Status Run() {
    if (table_.empty() == values_.empty())
      return Invalid("give either an INPUT table or --value TEXT.");
    if (table_ == "-" && task_.search().reference() == "-") {
      return Invalid("only one table can come from standard input. Give a file for the other.");
    }
    const absl::Status searched = task_.Run(connection_, std::bind_front(&Lookup::OpenInput, this));
    AKIN_RETURN_IF_ERROR(Locate(searched, input_.get(), nullptr));
    return output_.Finish(
        task_.answered(),
        fmt::format("{} looked up: {} match, {} review, {} none.", Count(task_.answered(), "row"),
                    Number(task_.count(v1::VERDICT_MATCH)), Number(task_.count(v1::VERDICT_REVIEW)),
                    Number(task_.count(v1::VERDICT_NONE))));
  }

 private:
  absl::StatusOr<TableReader*> OpenInput(const std::vector<std::string>& columns) {
    AKIN_ASSIGN_OR_RETURN(input_, values_.empty() ? input_flags_.Open(table_, columns)
                                                  : cleanse::TypedRow("--value", columns, values_));
    return input_.get();
  }

  std::string table_;
  std::vector<std::string> values_;
  TableOutput output_;
  cleanse::LookupTask task_;
  Connection connection_;
  TableFlags input_flags_;
  std::unique_ptr<TableReader> input_;
};

}  // namespace

void AddLookup(Command parent) {
  parent.Add<Lookup>(
      {"lookup",
       "Find the reference row that each input row means.",
       {"akin lookup orders.csv --reference customers.csv --on name,town=city -o matched.csv",
        "akin lookup orders.xlsx --index customers --data-dir data -o out.xlsx --report out.html",
        "akin lookup orders.csv --index customers --server localhost:7411 --select id,ref_id",
        "akin lookup --index districts --data-dir data --value '서울 강남 삼성' --max-matches 3"}});
}

}  // namespace akin::cli
