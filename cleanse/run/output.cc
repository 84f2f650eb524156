#include "cleanse/run/output.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/names.h"
#include "base/status.h"
#include "cleanse/report/html.h"
#include "table/open.h"

namespace akin::cleanse {
namespace {

absl::StatusOr<size_t> FindColumn(std::string_view flag, const std::vector<std::string>& names,
                                  const std::string& name) {
  if (const std::optional<size_t> position = FindName(names, name)) return *position;
  return Invalid("{}: the output has no column \"{}\".{} Its columns are: {}.", flag, name,
                 Suggestion(names, name), absl::StrJoin(names, ", "));
}

// Gives a sentence for each column that it renames.
std::string MakeDistinct(std::vector<Output::Column>& columns) {
  std::set<std::string> ours;
  std::set<std::string> taken;
  for (const Output::Column& column : columns) {
    if (!column.is_users) ours.insert(column.name);
    taken.insert(column.name);
  }
  std::string notes;
  for (Output::Column& column : columns) {
    if (!column.is_users || !ours.contains(column.name)) continue;
    const std::string name = column.name;
    for (int n = 1; !taken.insert(column.name).second; ++n) {
      column.name = fmt::format("{}_{}", name, n);
    }
    notes += fmt::format(" The input's \"{}\" is now \"{}\".", name, column.name);
  }
  return notes;
}

}  // namespace

Output::Output(Parameters& parameters) : session_(parameters.session()) {
  parameters.Bind({"--select", "COLUMNS", "The output's columns, in order. OLD=NEW renames one."},
                  select_);
  parameters.Bind({"--rename", "OLD=NEW", "Renames a column of the output."}, rename_);
}

void Output::OfferReport(Parameters& parameters) {
  parameters.Bind(
      {"--report", "FILE.html", "Also writes a page that shows how sure the results are."},
      report_path_);
}

absl::Status Output::Open(const Layout& layout) {
  std::vector<Column> columns = layout.before;
  for (size_t i = 0; const std::string& name : layout.input.header()) {
    columns.push_back(
        {.name = name, .type = layout.input.type(i++).value_or(CellType::kText), .is_users = true});
  }
  columns.insert(columns.end(), layout.after.begin(), layout.after.end());
  return OpenColumns(std::move(columns));
}

absl::Status Output::OpenColumns(std::vector<Column> columns) {
  session_.notes += MakeDistinct(columns);
  AKIN_ASSIGN_OR_RETURN(const auto header, Choose(columns));
  std::vector<CellType> types(chosen_.size());
  std::ranges::transform(chosen_, types.begin(), [&](size_t i) { return columns[i].type; });
  AKIN_RETURN_IF_ERROR(OpenTable(header, types));
  for (size_t i = 0; i < chosen_.size(); ++i) {
    const Column& column = columns[chosen_[i]];
    if (!column.copy_of.empty()) copies_.push_back({header[i], column.type, column.copy_of});
  }
  if (!wants_report()) return absl::OkStatus();
  AKIN_RETURN_IF_ERROR(CheckReplacesOnly("an earlier report", Html::PageStart(), report_path_));
  return report_file_.Open(report_path_, session_.output_mode);
}

absl::StatusOr<TableWriter*> Output::OpenPairs(const std::string& table,
                                               std::vector<Column> columns) {
  AKIN_ASSIGN_OR_RETURN(WriteOptions options, ClaimPairs(table));
  MakeDistinct(columns);
  std::vector<std::string> header;
  options.types.clear();
  for (const Column& column : columns) {
    header.push_back(column.name);
    options.types.push_back(column.type);
  }
  AKIN_ASSIGN_OR_RETURN(pairs_, OpenWriter(table, header, options));
  return pairs_.get();
}

absl::Status Output::PrepareExtras() {
  AKIN_RETURN_IF_ERROR(report_file_.Prepare());
  return pairs_ == nullptr ? absl::OkStatus() : pairs_->Prepare();
}

absl::Status Output::CommitExtras() {
  if (pairs_ != nullptr) AKIN_RETURN_IF_ERROR(pairs_->Commit());
  return report_file_.Commit();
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

absl::Status Output::Write(Cells row, uint64_t input) {
  cells_.clear();
  for (const size_t column : chosen_) {
    if (column >= row.size()) return absl::InternalError("the service's reply lacks a column.");
    cells_.push_back(row[column]);
  }
  return WriteRow(cells_, input);
}

void AddSideBySide(const std::string& name, const CellType& type,
                   std::vector<Output::Column>& columns) {
  columns.push_back({.name = name, .type = type, .is_users = true});
  columns.push_back({.name = "other_" + name, .type = type, .copy_of = {name}});
}

}  // namespace akin::cleanse
