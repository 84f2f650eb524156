#include "cleanse/run/group.h"

#include "base/status.h"
#include "cleanse/report/text.h"
#include "cleanse/run/input.h"
#include "client/client.h"
#include "proto/cells.h"

namespace akin::cleanse {
namespace {

using enum CellType;

Output::Layout MemberLayout(const TableReader& input, const v1::Definition& table) {
  Output::Layout layout{.before = {{"_key_in", kCount}, {"_key_out", kCount}, {"_score", kScore}},
                        .input = input};
  for (const v1::Column& column : table.columns()) {
    layout.after.push_back({.name = column.name() + "_clean", .copy_of = column.name()});
  }
  for (const v1::Column& column : table.columns()) {
    if (!column.exact()) layout.after.push_back({"_Similarity_" + column.name(), kScore});
  }
  layout.after.push_back({"_Confidence", kScore});
  return layout;
}

}  // namespace

GroupTask::GroupTask(Parameters& parameters, Output& output)
    : session_(parameters.session()),
      output_(output),
      comparison_(parameters),
      options_(parameters, *v1::GroupOptions::descriptor()) {}

absl::Status GroupTask::Open(const TableReader& input) {
  const ColumnMap columns = comparison_.columns();
  for (const ColumnMap::Pair& pair : columns.pairs()) {
    if (pair.input != pair.reference) {
      return Invalid("--on: grouping has one table. Give \"{}\" without the \"=\".", pair.input);
    }
    AKIN_ASSIGN_OR_RETURN(compared_.emplace_back(), input.Find(pair.input));
  }
  AKIN_RETURN_IF_ERROR(comparison_.Shape(*start_.mutable_definition(), &input));
  AKIN_RETURN_IF_ERROR(options_.ApplyTo(*start_.mutable_options()));
  if (output_.wants_report()) {
    std::vector<size_t> shown = compared_;
    for (size_t& position : shown) {
      const std::string& name = input.header()[position];
      if (session_.is_masked(name) || session_.is_masked(name + "_clean"))
        position = kMaskedPosition;
    }
    report_.emplace(input.name() + ", grouped", shown);
    start_.set_with_members(true);
    for (const double threshold : GroupReport::kThresholds) start_.add_trial_thresholds(threshold);
  }
  if (!merges()) return output_.Open(MemberLayout(input, start_.definition()));
  return output_.Open({.before = {{"_key_out", kCount}, {"_size", kCount}}, .input = input});
}

absl::Status GroupTask::Check(const Service& service) const {
  return service.Use(Stored::kUnused, [&](const Client& client) {
    return client.Group(start_, [] { return Cells(); }, {.trial = [](uint32_t /*groups*/) {}});
  });
}

absl::Status GroupTask::Run(const Service& service, TableReader& input) {
  std::vector<uint32_t> trials;
  const GroupSinks sinks{std::bind_front(&GroupTask::TakeMember, this),
                         std::bind_front(&GroupTask::WriteMerged, this),
                         [&](uint32_t groups) { trials.push_back(groups); }};
  const RowSource rows = AllRowsOf(input, session_.progress, "grouping");
  AKIN_RETURN_IF_ERROR(service.Use(
      Stored::kUnused, [&](const Client& client) { return client.Group(start_, rows, sinks); }));
  return report_ ? output_.report_file().Write(report_->Page(trials)) : absl::OkStatus();
}

absl::Status GroupTask::TakeMember(Cells input, Cells canonical, const v1::Member& member) {
  if (report_)
    report_->Add(input, {member.key_out() - 1, member.similarity(), member.confidence()});
  return merges() ? absl::OkStatus() : WriteMember(input, canonical, member);
}

absl::Status GroupTask::WriteMember(Cells input, Cells canonical, const v1::Member& member) {
  if (rows_++ == 0) session_.progress.Begin("writing");
  session_.progress.Advance();
  groups_ += member.key_in() == member.key_out();
  const std::string key_in = std::to_string(member.key_in());
  const std::string key_out = std::to_string(member.key_out());
  row_ = {key_in, key_out, ScoreText(member.similarity())};
  row_.insert(row_.end(), input.begin(), input.end());
  for (const size_t column : compared_) row_.push_back(canonical[column]);
  for (const double score : member.column_similarities()) row_.push_back(ScoreText(score));
  row_.push_back(ScoreText(member.confidence()));
  return output_.Write(row_, member.key_in());
}

absl::Status GroupTask::WriteMerged(const v1::MergedGroup& group) {
  rows_ += group.size();
  ++groups_;
  const std::string key_out = std::to_string(group.key_out());
  const std::string size = std::to_string(group.size());
  row_ = {key_out, size};
  AppendCells(group.row(), group.nulls(), row_);
  return output_.Write(row_, group.key_out());
}

}  // namespace akin::cleanse
