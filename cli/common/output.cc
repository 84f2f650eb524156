#include "cli/common/output.h"

#include <unistd.h>

#include "base/status.h"
#include "cleanse/report/text.h"
#include "cleanse/run/input.h"
#include "table/open.h"

namespace akin::cli {

TableOutput::TableOutput(Command command) : Output(command), session_(command.session()) {
  command.Bind({"-o,--output", "TABLE", "Where the result goes. Default: standard output."},
               table_);
  command.Bind(
      {"--output-encoding", "NAME", "Default: UTF-8, with a BOM for an Excel user's file."},
      encoding_);
  command.Bind({"--output-separator", "CHAR", "Default: a comma, or a tab in a .tsv file."},
               separator_);
  command.Bind({"--overwrite", "", "Lets -o replace a table that is not an earlier result."},
               overwrite_);
}

absl::Status TableOutput::CheckDestinations() const {
  const std::string table = table_ == "-" ? "/dev/stdout" : table_;
  const std::string& report = report_path();
  for (const std::string& source : session_.files_read) {
    if (Overlap(source, table)) {
      return Invalid("{} is also an input. Give -o another name.", WithoutPassword(table));
    }
    if (Overlap(source, report)) {
      return Invalid("{} is also an input. Give --report another name.", WithoutPassword(report));
    }
  }
  if (wants_report() && (report == table_ || Overlap(table, report))) {
    return Invalid("the table already goes to {}. Give --report another name.",
                   WithoutPassword(report));
  }
  return absl::OkStatus();
}

absl::Status TableOutput::OpenTable(const std::vector<std::string>& header,
                                    const std::vector<CellType>& types) {
  AKIN_RETURN_IF_ERROR(CheckDestinations());
  WriteOptions options{.encoding = encoding_,
                       .byte_order_mark = session_.from_excel,
                       .types = types,
                       .overwrite = overwrite_};
  AKIN_ASSIGN_OR_RETURN(options.separator,
                        cleanse::ParseSeparator("--output-separator", separator_));
  AKIN_ASSIGN_OR_RETURN(writer_, OpenWriter(table_, header, std::move(options)));
  return absl::OkStatus();
}

absl::Status TableOutput::WriteRow(Cells row, uint64_t /*input*/) {
  // On one screen, the rows themselves show the progress.
  if (rows_++ == 0 && table_ == "-" && isatty(STDOUT_FILENO) == 1) session_.progress.Stop();
  return writer_->Write(row);
}

absl::Status TableOutput::Finish(const std::string& summary) {
  session_.progress.Begin("saving");
  if (table_ == "-") session_.progress.Stop();
  AKIN_RETURN_IF_ERROR(report_file().Prepare());
  AKIN_RETURN_IF_ERROR(writer_->Commit());
  AKIN_RETURN_IF_ERROR(report_file().Commit());
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - session_.started;
  session_.progress.Stop();
  Tell(fmt::format("{} {} written in {}.", summary, Count(rows_, "row"),
                   Duration(elapsed.count(), 2)));
  return absl::OkStatus();
}

}  // namespace akin::cli
