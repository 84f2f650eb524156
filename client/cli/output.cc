#include "client/cli/output.h"

#include <unistd.h>

#include <algorithm>
#include <set>

#include "absl/strings/str_join.h"
#include "base/names.h"
#include "base/status.h"
#include "client/cli/input.h"
#include "client/cli/text.h"
#include "table/open.h"

namespace akin::cli {
namespace {

absl::StatusOr<size_t> FindColumn(std::string_view flag, const std::vector<std::string>& names,
                                  const std::string& name) {
  if (const std::optional<size_t> position = FindName(names, name)) return *position;
  return Invalid("{}: the output has no column \"{}\".{} Its columns are: {}.", flag, name,
                 Suggestion(names, name), absl::StrJoin(names, ", "));
}

}  // namespace

Output::Output(Command command) : session_(command.session()) {
  command.Bind({"-o,--output", "TABLE", "Where the result goes. Default: standard output."},
               table_);
  command.Bind({"--select", "COLUMNS", "The output's columns, in order. OLD=NEW renames one."},
               select_);
  command.Bind({"--rename", "OLD=NEW", "Renames a column of the output."}, rename_);
  command.Bind({"--report", "FILE.html", "Also writes a page that shows how sure the results are."},
               report_path_);
  command.Bind(
      {"--output-encoding", "NAME", "Default: UTF-8, with a BOM for an Excel user's file."},
      encoding_);
  command.Bind({"--output-separator", "CHAR", "Default: a comma, or a tab in a .tsv file."},
               separator_);
}

absl::Status Output::CheckDestinations() const {
  const std::string table = table_ == "-" ? "/dev/stdout" : table_;
  for (const std::string& source : session_.files_read) {
    if (Overlap(source, table)) {
      return Invalid("{} is also an input. Give -o another name.", WithoutPassword(table));
    }
    if (Overlap(source, report_path_)) {
      return Invalid("{} is also an input. Give --report another name.", WithoutPassword(report_path_));
    }
  }
  if (wants_report() && (report_path_ == table_ || Overlap(table, report_path_))) {
    return Invalid("the table already goes to {}. Give --report another name.", WithoutPassword(report_path_));
  }
  return absl::OkStatus();
}

absl::Status Output::Open(const Layout& layout) {
  AKIN_RETURN_IF_ERROR(CheckDestinations());
  const std::vector<Column> columns = DistinctColumns(layout);
  AKIN_ASSIGN_OR_RETURN(const auto header, Choose(columns));
  WriteOptions options{.encoding = encoding_, .byte_order_mark = session_.from_excel};
  AKIN_ASSIGN_OR_RETURN(options.separator, ParseSeparator("--output-separator", separator_));
  for (const size_t column : chosen_) options.types.push_back(columns[column].type);
  AKIN_ASSIGN_OR_RETURN(writer_, OpenWriter(table_, header, std::move(options)));
  return wants_report() ? report_file_.Open(report_path_) : absl::OkStatus();
}

std::vector<Output::Column> Output::DistinctColumns(const Layout& layout) {
  std::set<std::string> ours;
  for (const Column& column : layout.before) ours.insert(column.name);
  for (const Column& column : layout.after) ours.insert(column.name);
  std::set<std::string> taken = ours;
  taken.insert(layout.input.begin(), layout.input.end());

  std::vector<Column> columns = layout.before;
  for (const std::string& name : layout.input) {
    std::string& free = columns.emplace_back(Column{name}).name;
    if (!ours.contains(name)) continue;
    for (int n = 1; !taken.insert(free).second; ++n) free = fmt::format("{}_{}", name, n);
    session_.notes += fmt::format(" The input's \"{}\" is now \"{}\".", name, free);
  }
  columns.insert(columns.end(), layout.after.begin(), layout.after.end());
  return columns;
}

absl::StatusOr<std::vector<std::string>> Output::Choose(const std::vector<Column>& columns) {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), &Column::name);
  std::vector<std::string> header;
  if (select_.empty()) {
    header = names;
    for (size_t i = 0; i < names.size(); ++i) chosen_.push_back(i);
  }
  for (const std::string& item : Items(select_)) {
    const auto [old_name, new_name] = SplitAlias(item);
    AKIN_ASSIGN_OR_RETURN(chosen_.emplace_back(), FindColumn("--select", names, old_name));
    header.push_back(new_name);
  }
  const std::vector<std::string> selected = header;
  for (const std::string& item : Items(rename_)) {
    const auto [old_name, new_name] = SplitAlias(item);
    if (old_name == item) return Invalid("--rename: give OLD=NEW, not \"{}\".", item);
    AKIN_ASSIGN_OR_RETURN(const size_t position, FindColumn("--rename", selected, old_name));
    header[position] = new_name;
  }
  std::set<std::string_view> seen;
  for (const std::string& name : header) {
    if (!seen.insert(name).second) {
      return Invalid("two output columns would be named \"{}\". Rename one.", name);
    }
  }
  return header;
}

absl::Status Output::Write(Cells row) {
  // On one screen, the rows themselves show the progress.
  if (rows_++ == 0 && table_ == "-" && isatty(STDOUT_FILENO) == 1) session_.progress.Stop();
  cells_.clear();
  for (const size_t column : chosen_) {
    if (column >= row.size()) return absl::InternalError("the service's reply lacks a column.");
    cells_.push_back(row[column]);
  }
  return writer_->Write(cells_);
}

absl::Status Output::Finish(const std::string& summary,
                            const std::function<std::string()>& report) {
  session_.progress.Begin("saving");
  if (table_ == "-") session_.progress.Stop();
  if (wants_report()) AKIN_RETURN_IF_ERROR(report_file_.Write(report()));
  AKIN_RETURN_IF_ERROR(report_file_.Prepare());
  AKIN_RETURN_IF_ERROR(writer_->Commit());
  AKIN_RETURN_IF_ERROR(report_file_.Commit());
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - session_.started;
  session_.progress.Stop();
  Tell(fmt::format("{} {} written in {}.", summary, Count(rows_, "row"),
                   Duration(elapsed.count(), 2)));
  return absl::OkStatus();
}

}  // namespace akin::cli
