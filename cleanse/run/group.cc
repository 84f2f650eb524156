#include "cleanse/run/group.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/names.h"
#include "base/status.h"
#include "cleanse/report/text.h"
#include "cleanse/run/input.h"
#include "cleanse/run/kinds.h"
#include "cleanse/run/search.h"
#include "client/client.h"
#include "proto/cells.h"
#include "table/core/joined_columns.h"

namespace akin::cleanse {

GroupTask::GroupTask(Parameters& parameters, Output& output)
    : session_(parameters.session()),
      output_(output),
      comparison_(parameters),
      options_(parameters, *v1::GroupOptions::descriptor()),
      pairs_(parameters, output) {
  output.OfferReport(parameters);
  parameters.Bind({"--index", "NAME", "A stored index, whose columns, kinds and tuning to use."},
                  index_);
}

absl::Status GroupTask::Prepare(const Service& service) {
  if (index_.empty()) return absl::OkStatus();
  AKIN_RETURN_IF_ERROR(comparison_.CheckNoneFor(index_));
  AKIN_RETURN_IF_ERROR(service.Use(stored(), [&](const Client& client) -> absl::Status {
    AKIN_RETURN_IF_ERROR(ProtectSource(service, client, index_, session_));
    AKIN_ASSIGN_OR_RETURN(index_definition_, DefinitionOf(client, index_));
    return absl::OkStatus();
  }));
  AKIN_ASSIGN_OR_RETURN(index_inputs_, comparison_.columns().InputsFor(index_definition_));
  return absl::OkStatus();
}

std::vector<std::string> GroupTask::columns() const {
  if (!index_.empty()) return index_inputs_;
  std::vector<std::string> names = comparison_.columns().references();
  std::ranges::move(comparison_.columns().inputs(), std::back_inserter(names));
  return names;
}

absl::StatusOr<std::vector<GroupTask::Compared>> GroupTask::Define(const TableReader& input) {
  AKIN_ASSIGN_OR_RETURN(const ColumnMap map, comparison_.columns().Within(input));
  AKIN_RETURN_IF_ERROR(comparison_.Shape(*start_.mutable_definition(), &input, map));
  AKIN_RETURN_IF_ERROR(
      options_.ApplyTo(*start_.mutable_options(), std::bind_front(&ColumnMap::ReferenceName, map)));
  std::vector<Compared> compared;
  for (int i = 0; const auto& [label, columns] : map.pairs()) {
    compared.push_back({label, columns, start_.definition().columns(i++).exact()});
  }
  return compared;
}

absl::StatusOr<std::vector<GroupTask::Compared>> GroupTask::FollowIndex(const TableReader& input) {
  AKIN_ASSIGN_OR_RETURN(const auto inputs,
                        comparison_.columns().FindInputs(index_definition_, input));
  start_.set_index(index_);
  start_.mutable_definition()->mutable_header()->Assign(input.header().begin(),
                                                        input.header().end());
  std::vector<Compared> compared;
  std::vector<std::string> theirs;
  for (const v1::Column& column : index_definition_.columns()) {
    const auto& [name, cells] = inputs[compared.size()];
    (*start_.mutable_input_columns())[column.name()] = name;
    compared.push_back({cells.is_one_column() ? name : column.name(), name, column.exact()});
    theirs.push_back(column.name());
  }
  // An option may call a column by either of its names.
  AKIN_RETURN_IF_ERROR(options_.ApplyTo(*start_.mutable_options(), [&](const std::string& name) {
    const std::optional<size_t> column = FindName(theirs, name);
    return column && !FindName(input.header(), name) ? inputs[*column].name : name;
  }));
  return compared;
}

absl::Status GroupTask::Open(const TableReader& input) {
  AKIN_ASSIGN_OR_RETURN(const auto compared, index_.empty() ? Define(input) : FollowIndex(input));
  Output::Layout layout{.before = {{"_key_in", CellType::kCount},
                                   {"_key_out", CellType::kCount},
                                   {"_score", CellType::kScore}},
                        .input = input};
  std::vector<ShownColumn> shown;
  for (const auto& [label, columns, exact] : compared) {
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
  for (const std::string& label : fuzzy_labels_) {
    layout.after.push_back({"_Similarity_" + label, CellType::kScore});
  }
  layout.after.push_back({"_Confidence", CellType::kScore});
  if (merges()) {
    layout.before = {{"_key_out", CellType::kCount}, {"_size", CellType::kCount}};
    layout.after.clear();
  }
  AKIN_RETURN_IF_ERROR(output_.Open(layout));
  start_.set_with_pairs(pairs_.wanted());
  return pairs_.wanted() ? pairs_.Open(input, fuzzy_labels_) : absl::OkStatus();
}

absl::Status GroupTask::Check(const Service& service) const {
  return service.Use(stored(), [&](const Client& client) {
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
                         },
                         std::bind_front(&PairTable::Write, &pairs_)};
  const RowSource rows = AllRowsOf(input, session_.progress, "grouping");
  AKIN_RETURN_IF_ERROR(service.Use(
      stored(), [&](const Client& client) { return client.Group(start_, rows, sinks); }));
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
