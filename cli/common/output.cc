#include "cli/common/output.h"

#include <unistd.h>

#include <algorithm>

#include "base/shrinking.h"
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
  command.Bind(
      {"--overwrite", "", "Lets -o replace an unrelated table, or one that has far more rows."},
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
  return overwrite_ ? absl::OkStatus() : CheckNotBehind(table, session_.files_read);
}

absl::Status TableOutput::OpenTable(const std::vector<std::string>& header,
                                    const std::vector<CellType>& types) {
  AKIN_RETURN_IF_ERROR(CheckDestinations());
  header_ = header;
  options_ = {.encoding = encoding_,
              .byte_order_mark = session_.from_excel,
              .types = types,
              .overwrite = overwrite_,
              .mode = session_.output_mode};
  AKIN_ASSIGN_OR_RETURN(options_.separator,
                        cleanse::ParseSeparator("--output-separator", separator_));
  AKIN_ASSIGN_OR_RETURN(writer_, OpenWriter(table_, header, options_));
  return absl::OkStatus();
}

absl::Status TableOutput::WriteRow(Cells row, uint64_t /*input*/) {
  // On one screen, the rows themselves show the progress.
  if (rows_++ == 0 && table_ == "-" && isatty(STDOUT_FILENO) == 1) session_.progress.Stop();
  return writer_->Write(row);
}

// Users often send the results of a large input and then of a small one to the same file, so for a
// file only an empty input is refused.
absl::Status TableOutput::CheckInputIsWhole(uint64_t input_rows) const {
  if (overwrite_ || (input_rows > 0 && !sql::IsAddress(table_))) return absl::OkStatus();
  const uint64_t old_rows = CountOldRows(table_, header_, options_);
  if (!IsDrasticShrinking(old_rows, std::max(input_rows, rows_))) return absl::OkStatus();
  return Invalid(
      "{} has {}, but the input has {}, so it may be cut off. Check it, or give --overwrite.",
      WithoutPassword(table_), Count(old_rows, "row"), Number(input_rows));
}

absl::Status TableOutput::Finish(uint64_t input_rows, const std::string& summary) {
  session_.progress.Begin("saving");
  AKIN_RETURN_IF_ERROR(CheckInputIsWhole(input_rows));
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
