#include "cleanse/run/group.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/status.h"
#include "cleanse/report/text.h"
#include "cleanse/run/input.h"
#include "cleanse/run/kinds.h"
#include "client/client.h"
#include "proto/cells.h"
#include "table/core/joined_columns.h"

namespace akin::cleanse {

using enum CellType;

GroupTask::GroupTask(Parameters& parameters, Output& output)
    : session_(parameters.session()),
      output_(output),
      comparison_(parameters),
      options_(parameters, *v1::GroupOptions::descriptor()) {}

std::vector<std::string> GroupTask::columns() const {
  std::vector<std::string> names = comparison_.columns().references();
  std::ranges::move(comparison_.columns().inputs(), std::back_inserter(names));
  return names;
}

absl::Status GroupTask::Open(const TableReader& input) {
  AKIN_ASSIGN_OR_RETURN(const ColumnMap map, comparison_.columns().Within(input));
  AKIN_RETURN_IF_ERROR(comparison_.Shape(*start_.mutable_definition(), &input, map));
  AKIN_RETURN_IF_ERROR(
      options_.ApplyTo(*start_.mutable_options(), std::bind_front(&ColumnMap::ReferenceName, map)));
  Output::Layout layout{.before = {{"_key_in", kCount}, {"_key_out", kCount}, {"_score", kScore}},
                        .input = input};
  std::vector<ShownColumn> shown;
  for (const auto& [label, columns] : map.pairs()) {
    const bool exact = start_.definition().columns(static_cast<int>(shown.size())).exact();
    if (!exact) fuzzy_labels_.push_back(label);
    AKIN_ASSIGN_OR_RETURN(const ColumnExpression expression, FindJoined(input, columns));
    bool masked = false;
    for (const std::string& name : NamesOf(expression, input.header())) {
      masked |= session_.is_masked(name) || session_.is_masked(name + "_clean");
      AKIN_ASSIGN_OR_RETURN(const size_t position, input.Find(name));
      if (std::ranges::count(compared_, position) > 0) continue;
      compared_.push_back(position);
      layout.after.push_back(
          {.name = (expression.is_one_column() ? columns : name) + "_clean", .copy_of = {name}});
    }
    shown.push_back(masked ? ShownColumn() : expression);
  }
  if (output_.wants_report()) {
    report_.emplace(input.name() + ", grouped", std::move(shown));
    start_.set_with_members(true);
    for (const double threshold : GroupReport::kThresholds) start_.add_trial_thresholds(threshold);
  }
  if (merges()) {
    return output_.Open({.before = {{"_key_out", kCount}, {"_size", kCount}}, .input = input});
  }
  for (const std::string& label : fuzzy_labels_) {
    layout.after.push_back({"_Similarity_" + label, kScore});
  }
  layout.after.push_back({"_Confidence", kScore});
  return output_.Open(layout);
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
                         [&](uint32_t groups) { trials.push_back(groups); },
                         [&](const Kinds& kinds) {
                           session_.notes += KindsNote(fuzzy_labels_, kinds);
                           return absl::OkStatus();
                         }};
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
