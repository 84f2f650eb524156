#include "client/cli/output.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "table/open.h"

namespace akin::cli {
namespace {

absl::Status Unknown(std::string_view flag, const std::string& name,
                     const std::vector<std::string>& names) {
  return Invalid("{}: the output has no column \"{}\". Its columns are: {}.", flag, name,
                 absl::StrJoin(names, ", "));
}

}  // namespace

Output::Output(Command command) {
  command.Bind({"-o,--output", "TABLE", "Where the result goes. Default: standard output."},
               table_);
  command.Bind({"--select", "COLUMNS", "The output's columns, in order. OLD=NEW renames one."},
               select_);
  command.Bind({"--rename", "OLD=NEW", "Renames a column of the output."}, rename_);
}

absl::Status Output::Open(Layout layout, const std::vector<std::string>& sources) {
  for (const std::string& source : sources) {
    std::error_code absent;
    if (std::filesystem::equivalent(source, table_, absent)) {
      return Invalid("{} is also an input. Give -o another name.", table_);
    }
  }
  AKIN_ASSIGN_OR_RETURN(const auto header, Choose(DistinctNames(std::move(layout))));
  AKIN_ASSIGN_OR_RETURN(writer_, OpenWriter(table_, header));
  return absl::OkStatus();
}

std::vector<std::string> Output::DistinctNames(Layout layout) {
  std::vector<std::string> names = layout.before;
  names.insert(names.end(), layout.after.begin(), layout.after.end());
  const std::set<std::string> ours(names.begin(), names.end());
  std::set<std::string> taken = ours;
  taken.insert(layout.input.begin(), layout.input.end());
  for (std::string& name : layout.input) {
    if (!ours.contains(name)) continue;
    std::string free = name;
    for (int n = 1; !taken.insert(free).second; ++n) free = fmt::format("{}_{}", name, n);
    notes_ += fmt::format(" The input's \"{}\" is now \"{}\".", name, free);
    name = free;
  }
  names.insert(names.begin() + std::ssize(layout.before), layout.input.begin(), layout.input.end());
  return names;
}

absl::StatusOr<std::vector<std::string>> Output::Choose(const std::vector<std::string>& names) {
  std::vector<std::string> header;
  if (select_.empty()) {
    header = names;
    for (size_t i = 0; i < names.size(); ++i) chosen_.push_back(i);
  }
  for (const std::string& item : Items(select_)) {
    const auto [old_name, new_name] = SplitAlias(item);
    const auto found = std::ranges::find(names, old_name);
    if (found == names.end()) return Unknown("--select", old_name, names);
    chosen_.push_back(found - names.begin());
    header.push_back(new_name);
  }
  const std::vector<std::string> selected = header;
  for (const std::string& item : Items(rename_)) {
    const auto [old_name, new_name] = SplitAlias(item);
    if (old_name == item) return Invalid("--rename: give OLD=NEW, not \"{}\".", item);
    const auto found = std::ranges::find(selected, old_name);
    if (found == selected.end()) return Unknown("--rename", old_name, selected);
    header[found - selected.begin()] = new_name;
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
  cells_.clear();
  for (const size_t column : chosen_) {
    if (column >= row.size()) return absl::InternalError("the service's reply lacks a column.");
    cells_.push_back(row[column]);
  }
  return writer_->Write(cells_);
}

absl::Status Output::Finish(const std::string& summary) {
  AKIN_RETURN_IF_ERROR(writer_->Commit());
  Tell(summary + notes_);
  return absl::OkStatus();
}

}  // namespace akin::cli
