#include "cli/common/output.h"

#include <unistd.h>

#include <algorithm>

#include "base/shrinking.h"
#include "base/status.h"
#include "cleanse/report/text.h"
#include "cleanse/run/input.h"
#include "table/file_format.h"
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

std::vector<std::string> TableOutput::ReplacedTables() const {
  return overwrite_ ? std::vector<std::string>() : std::vector{table_};
}

absl::Status TableOutput::Claim(const std::string& flag, const std::string& destination) {
  const std::string table = destination == "-" ? "/dev/stdout" : destination;
  for (const std::string& source : session_.files_read) {
    if (!Overlap(source, table)) continue;
    return Invalid("{} is also an input. Give {} another name.", WithoutPassword(table), flag);
  }
  for (const std::string& other : claimed_) {
    if (other != table && !Overlap(other, table)) continue;
    return Invalid("the {} already goes to {}. Give {} another name.",
                   &other == &claimed_.front() ? "table" : "report", WithoutPassword(destination),
                   flag);
  }
  claimed_.push_back(table);
  return overwrite_ ? absl::OkStatus() : CheckNotBehind(table, session_.files_read);
}

absl::StatusOr<WriteOptions> TableOutput::ClaimPairs(const std::string& table) {
  AKIN_RETURN_IF_ERROR(Claim("--pairs", table));
  // The encoding and the separator are those of a text file.
  WriteOptions options = options_;
  if (sql::IsAddress(table) || FormatOf(FileOf(table)) != FormatOf(FileOf(table_))) {
    options.encoding.clear();
    options.separator.reset();
  }
  return options;
}

absl::Status TableOutput::OpenTable(const std::vector<std::string>& header,
                                    const std::vector<CellType>& types) {
  AKIN_RETURN_IF_ERROR(Claim("-o", table_));
  if (wants_report()) AKIN_RETURN_IF_ERROR(Claim("--report", report_path()));
  header_ = header;
  options_ = {.encoding = encoding_,
              .byte_order_mark = session_.from_excel,
              .types = types,
              .overwrite = overwrite_,
              .mode = session_.output_mode,
              .transactions = &transactions_};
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
  AKIN_RETURN_IF_ERROR(CheckInputIsWhole(input_rows));
  return Finish(summary);
}

absl::Status TableOutput::Finish(const std::string& summary) {
  session_.progress.Begin("saving");
  if (table_ == "-") session_.progress.Stop();
  AKIN_RETURN_IF_ERROR(PrepareExtras());
  AKIN_RETURN_IF_ERROR(writer_->Prepare());
  AKIN_RETURN_IF_ERROR(transactions_.Prepare());
  AKIN_RETURN_IF_ERROR(transactions_.Commit());
  AKIN_RETURN_IF_ERROR(writer_->Commit());
  AKIN_RETURN_IF_ERROR(CommitExtras());
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - session_.started;
  session_.progress.Stop();
  Tell(fmt::format("{} {} written in {}.", summary, Count(rows_, "row"),
                   Duration(elapsed.count(), 2)));
  return absl::OkStatus();
}

}  // namespace akin::cli
