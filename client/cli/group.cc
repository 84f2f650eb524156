#include "base/status.h"
#include "client/cli/commands.h"
#include "client/cli/comparison.h"
#include "client/cli/connection.h"
#include "client/cli/input.h"
#include "client/cli/output.h"
#include "client/cli/report/group_report.h"
#include "client/cli/text.h"
#include "proto/cells.h"

namespace akin::cli {
namespace {

using enum CellType;

Output::Layout MemberLayout(const v1::Definition& table) {
  Output::Layout layout{.before = {{"_key_in", kCount}, {"_key_out", kCount}, {"_score", kScore}},
                        .input = {table.header().begin(), table.header().end()}};
  for (const v1::Column& column : table.columns())
    layout.after.push_back({column.name() + "_clean"});
  for (const v1::Column& column : table.columns()) {
    if (!column.exact()) layout.after.push_back({"_Similarity_" + column.name(), kScore});
  }
  layout.after.push_back({"_Confidence", kScore});
  return layout;
}

Output::Layout MergedLayout(const v1::Definition& table) {
  return {.before = {{"_key_out", kCount}, {"_size", kCount}},
          .input = {table.header().begin(), table.header().end()}};
}

class Group {
 public:
  explicit Group(Command command)
      : progress_(command.session().progress),
        comparison_(command),
        options_(command, *v1::GroupOptions::descriptor()),
        output_(command),
        connection_(command),
        input_flags_(command) {
    command.Bind({"INPUT", "TABLE", "The rows to group: a .csv, .tsv or .xlsx file, or -."},
                 table_);
  }

  absl::Status Run() {
    const ColumnMap columns = comparison_.columns();
    AKIN_ASSIGN_OR_RETURN(const auto input, input_flags_.Open(table_, columns.references()));
    for (const ColumnMap::Pair& pair : columns.pairs()) {
      if (pair.input != pair.reference) {
        return Invalid("--on: grouping has one table. Give \"{}\" without the \"=\".", pair.input);
      }
      AKIN_ASSIGN_OR_RETURN(compared_.emplace_back(), input->Find(pair.input));
    }
    AKIN_RETURN_IF_ERROR(comparison_.Shape(*start_.mutable_definition(), input.get()));
    AKIN_RETURN_IF_ERROR(options_.ApplyTo(*start_.mutable_options()));
    const auto layout = start_.options().merge() ? MergedLayout : MemberLayout;
    AKIN_RETURN_IF_ERROR(output_.Open(layout(start_.definition())));
    if (output_.wants_report()) {
      report_.emplace(input->name() + ", grouped", compared_);
      start_.set_with_members(true);
      for (const double threshold : GroupReport::kThresholds)
        start_.add_trial_thresholds(threshold);
    }

    std::vector<uint32_t> trials;
    const GroupSinks sinks{std::bind_front(&Group::TakeMember, this),
                           std::bind_front(&Group::WriteMerged, this),
                           [&](uint32_t groups) { trials.push_back(groups); }};
    const RowSource rows = AllRowsOf(*input, progress_, "grouping");
    AKIN_RETURN_IF_ERROR(connection_.Use(Stored::kUnused, [&](const Client& client) {
      return Locate(client.Group(start_, rows, sinks), input.get(), nullptr);
    }));
    return output_.Finish(fmt::format("{} in {}.", Count(rows_, "row"), Count(groups_, "group")),
                          [&] { return report_->Page(trials); });
  }

 private:
  absl::Status TakeMember(Cells input, Cells canonical, const v1::Member& member) {
    if (report_)
      report_->Add(input, {member.key_out() - 1, member.similarity(), member.confidence()});
    return start_.options().merge() ? absl::OkStatus() : WriteMember(input, canonical, member);
  }

  absl::Status WriteMember(Cells input, Cells canonical, const v1::Member& member) {
    if (rows_++ == 0) progress_.Begin("writing");
    progress_.Advance();
    groups_ += member.key_in() == member.key_out();
    const std::string key_in = std::to_string(member.key_in());
    const std::string key_out = std::to_string(member.key_out());
    row_ = {key_in, key_out, ScoreText(member.similarity())};
    row_.insert(row_.end(), input.begin(), input.end());
    for (const size_t column : compared_) row_.push_back(canonical[column]);
    for (const double score : member.column_similarities()) row_.push_back(ScoreText(score));
    row_.push_back(ScoreText(member.confidence()));
    return output_.Write(row_);
  }

  absl::Status WriteMerged(const v1::MergedGroup& group) {
    rows_ += group.size();
    ++groups_;
    const std::string key_out = std::to_string(group.key_out());
    const std::string size = std::to_string(group.size());
    row_ = {key_out, size};
    AppendCells(group.row(), group.nulls(), row_);
    return output_.Write(row_);
  }

  Progress& progress_;
  std::string table_;
  Comparison comparison_;
  Flags options_;
  Output output_;
  Connection connection_;
  TableFlags input_flags_;

  v1::GroupRequest::Start start_;
  std::vector<size_t> compared_;
  std::optional<GroupReport> report_;
  std::vector<std::string_view> row_;
  size_t rows_ = 0;
  size_t groups_ = 0;
};

}  // namespace

void AddGroup(Command parent) {
  parent.Add<Group>(
      {"group",
       "Find the rows of a table that are the same thing.",
       {"akin group customers.xlsx --on name,address -o grouped.xlsx --report grouped.html",
        "akin group titles.csv --on title --threshold 0.7",
        "akin group customers.csv --on name --merge --canonical highest --canonical-column seen"}});
}

}  // namespace akin::cli
