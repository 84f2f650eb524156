#include <algorithm>
#include <utility>

#include "index/grouping/group.h"
#include "index/tokens/profile.h"
#include "server/service/handlers.h"
#include "server/service/replies.h"
#include "server/service/reply_batcher.h"
#include "server/service/requests.h"

namespace akin {
namespace {

using GroupStream = MessageStream<v1::GroupRequest, v1::GroupResponse>;

constexpr int kMaxTrials = 10;

// That of the table to group: as given, or a stored index's with the table's names.
absl::StatusOr<Definition> DefinitionToGroup(const Call& call, const v1::GroupRequest::Start& start,
                                             const Work& work) {
  const v1::Definition& given = start.definition();
  if (start.index().empty()) {
    if (!start.input_columns().empty()) return Invalid("input_columns: they need an index.");
    return FromProto(given);
  }
  if (!given.columns().empty() || !given.synonyms().empty() || !given.synonym_lists().empty()) {
    return Invalid("definition: with an index, give only the header.");
  }
  AKIN_ASSIGN_OR_RETURN(const IndexVersion version, call.Pin(start.index(), work));
  const Definition& stored = version.index->definition();
  Definition definition = stored;
  definition.key.clear();
  definition.header.assign(given.header().begin(), given.header().end());
  for (const auto& names : start.input_columns()) {
    const auto column = std::ranges::find(stored.columns, names.first, &Column::name);
    if (column == stored.columns.end()) {
      return Invalid("input_columns: the index does not compare \"{}\".", names.first);
    }
    definition.columns[column - stored.columns.begin()].name = names.second;
  }
  AKIN_RETURN_IF_ERROR(Validate(definition));
  return definition;
}

absl::Status CheckTrials(const v1::GroupRequest::Start& start) {
  if (start.trial_thresholds_size() > kMaxTrials) {
    return Invalid("trial_thresholds: give at most {}.", kMaxTrials);
  }
  for (const double threshold : start.trial_thresholds()) {
    AKIN_RETURN_IF_ERROR(ValidateScore("trial_thresholds", threshold));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Handle(Call& call, GroupStream& stream) {
  v1::GroupRequest request;
  AKIN_ASSIGN_OR_RETURN(const auto start, ReadStart(stream, request));
  const Work work = call.WorkFor(start.options().threads());
  AKIN_ASSIGN_OR_RETURN(Definition definition, DefinitionToGroup(call, start, work));
  AKIN_ASSIGN_OR_RETURN(GroupOptions options, FromProto(start.options(), definition));
  AKIN_RETURN_IF_ERROR(CheckTrials(start));
  options.trial_thresholds.assign(start.trial_thresholds().begin(), start.trial_thresholds().end());
  options.pairs = start.with_pairs();
  AKIN_ASSIGN_OR_RETURN(
      Rows rows,
      ReadWholeTable(stream, request, &v1::GroupRequest::inputs,
                     RowIntake::ForTable("input", definition, call.resources().limits.table)));
  if (HasProvisionalProfile(definition)) definition.profiles = ProfileColumns(definition, rows);
  AKIN_ASSIGN_OR_RETURN(const auto table, Index::Build(definition, std::move(rows), work));
  AKIN_ASSIGN_OR_RETURN(const Grouping grouping, Group(*table, options, work));

  v1::GroupResponse first;
  *first.mutable_kinds() = KindsOf(table->definition());
  ReplyBatcher replies(stream, std::move(first));
  if (start.options().merge()) {
    const MergedGroups merged = Merge(*table, grouping);
    for (size_t group = 0; group < merged.rows.size(); ++group) {
      AKIN_RETURN_IF_ERROR(replies.Add(&v1::GroupResponse::add_groups, merged, group));
    }
  }
  if (!start.options().merge() || start.with_members()) {
    for (size_t row = 0; row < grouping.members.size(); ++row) {
      AKIN_RETURN_IF_ERROR(replies.Add(&v1::GroupResponse::add_members, grouping, row));
    }
  }
  for (const Grouping::ScoredPair& pair : grouping.pairs) {
    AKIN_RETURN_IF_ERROR(replies.Add(&v1::GroupResponse::add_pairs, grouping, pair));
  }
  AKIN_RETURN_IF_ERROR(replies.Flush());
  if (grouping.trial_groups.empty()) return absl::OkStatus();
  v1::GroupResponse last;
  last.mutable_trial_groups()->Add(grouping.trial_groups.begin(), grouping.trial_groups.end());
  return stream.Send(last);
}

}  // namespace akin
