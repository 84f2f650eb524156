#include "index/entities/resolution.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/time/clock.h"
#include "base/status.h"
#include "index/entities/decisions.h"
#include "index/entities/ids.h"
#include "index/entities/inputs.h"
#include "index/entities/queue.h"
#include "index/entities/regroup.h"
#include "index/entities/relink.h"
#include "index/entities/state.h"

namespace akin {
namespace {

using enum ResolutionState::Table;

// Counters. What a follower saw between these two versions may have been lost in a restore.
constexpr std::string_view kLogGapStart = "log gap start";
constexpr std::string_view kLogGapEnd = "log gap end";

// The original of a backup may have gone on to give ids that other systems now hold. It gave fewer
// than one a microsecond, so the microseconds since 2026 are above them all. That makes 15 digits
// until 2057.
EntityId AboveAnyIdGiven() {
  const absl::Time start = absl::FromCivil(absl::CivilYear(2026), absl::UTCTimeZone());
  return std::max<int64_t>(0, absl::ToInt64Microseconds(absl::Now() - start));
}

// What takes each row from its entity in `from` to that in `to`. The keys point into those.
std::vector<EntityMove> MovesBetween(const ResolutionState& from, const ResolutionState& to) {
  std::vector<EntityMove> moves;
  from[kRows].ForEach([&](std::string_view key, std::string_view /*value*/) {
    if (from.EntityOf(key) != to.EntityOf(key))
      moves.push_back({key, from.EntityOf(key), to.EntityOf(key)});
  });
  to[kRows].ForEach([&](std::string_view key, std::string_view /*value*/) {
    if (from[kRows].Find(key).empty()) moves.push_back({key, 0, to.EntityOf(key)});
  });
  return moves;
}

}  // namespace

Resolution::Resolution() {
  static const auto kEmpty = std::make_shared<const ResolutionState>();
  state_ = kEmpty;
}

Resolution::Resolution(ResolutionState state)
    : state_(std::make_shared<const ResolutionState>(std::move(state))) {}

absl::StatusOr<Resolution> Resolution::Load(absl::FunctionRef<absl::Status(VisitEntry)> scan) {
  ResolutionState state;
  AKIN_RETURN_IF_ERROR(scan(
      [&](std::string_view key, std::string_view value) { return state.AddEntry(key, value); }));
  return Resolution(std::move(state));
}

absl::Status Resolution::ForEachEntry(VisitEntry visit) const {
  return state_->ForEachEntry(visit);
}

Resolved Resolution::Publish(ResolutionState draft, uint64_t moved_rows) const {
  Resolved resolved{.moved_rows = moved_rows};
  draft.ForEachChange(*state_, [&](std::string key, std::string_view value) {
    resolved.entries.push_back({std::move(key), std::string(value)});
  });
  resolved.resolution = Resolution(std::move(draft));
  return resolved;
}

absl::StatusOr<Resolution> Resolution::Regroup(const Index& index, uint64_t version,
                                               const Work& work) const {
  ResolutionState next = *state_;
  FollowInputColumns(index.definition(), next);
  if (index.definition().entities) {
    AKIN_RETURN_IF_ERROR(RegroupAll(index, version, work, next).status());
  } else {
    EndEntities(version, next);
  }
  return Resolution(std::move(next));
}

absl::StatusOr<Resolution> Resolution::Adopt(const Resolution& regrouped, const Index& index,
                                             uint64_t version, const Work& work) const {
  if (!index.definition().entities) return Regroup(index, version, work);
  ResolutionState next = *state_;
  FollowInputColumns(index.definition(), next);
  ResolutionState groups = *regrouped.state_;
  groups.Replace(kPairDecisions, next[kPairDecisions]);
  FollowDecisions(index, next[kPairDecisions].Keys(), version, groups);
  AdoptGroups(groups, version, next);
  return Resolution(std::move(next));
}

Resolution Resolution::WithoutKeptAnswers() const {
  ResolutionState next = *state_;
  next.Replace(kQuestions, {});
  if (next[kInputDecisions].size() == 0) next.SetTexts(kInputColumnsName, {});
  return Resolution(std::move(next));
}

absl::StatusOr<Resolved> Resolution::Change(const Index& index, const Rows& removed,
                                            const Rows& added, uint64_t version,
                                            const Work& work) const {
  if (!index.definition().entities || (removed.empty() && added.empty())) return Resolved{*this};
  ResolutionState draft = state_->Draft();
  AKIN_ASSIGN_OR_RETURN(const uint64_t moved,
                        FollowRows(index, removed, added, version, work, draft));
  return Publish(std::move(draft), moved);
}

absl::StatusOr<Resolved> Resolution::Decide(const Index& index, std::span<const Decision> decisions,
                                            bool forget_own_only, uint64_t version,
                                            const Work& /*work*/) const {
  ResolutionState draft = state_->Draft();
  AKIN_ASSIGN_OR_RETURN(const DecisionTally tally,
                        StoreDecisions(index, decisions, forget_own_only, draft));
  if (draft.Texts(kInputColumnsName).empty()) FollowInputColumns(index.definition(), draft);
  const uint64_t moved =
      index.definition().entities ? FollowDecisions(index, tally.keys, version, draft) : 0;
  Resolved resolved = Publish(std::move(draft), moved);
  resolved.stored = tally.stored;
  resolved.forgotten = tally.forgotten;
  resolved.unchanged = tally.unchanged;
  return resolved;
}

Resolved Resolution::Keep(const Index& index, std::span<const KeptAnswer> answers) const {
  std::map<std::string, StoredQuestion> questions;
  for (const KeptAnswer& answer : answers) {
    ++questions.try_emplace(FoldInput(answer.input, index.definition()), StoredQuestion{answer, 0})
          .first->second.inputs;
  }
  ResolutionState draft = state_->Draft();
  for (auto& [folded, question] : questions) {
    const InputRuling ruling(folded, index, draft);
    const std::string& key = question.answer.key;
    if (!ruling.meant().empty() || ruling.RulesOut(key, EntityOf(key))) continue;
    const std::optional<StoredQuestion> old = draft.QuestionAt(folded);
    if (old && old->answer.key == key && old->inputs >= question.inputs) continue;
    draft.SetQuestion(folded, question);
  }
  if (draft.Texts(kInputColumnsName).empty()) FollowInputColumns(index.definition(), draft);
  return Publish(std::move(draft), 0);
}

Resolution Resolution::Restored(const Resolution& replaced, uint64_t version) const {
  ResolutionState next = *state_;
  const ResolutionState& old = *replaced.state_;
  if (old[kLog].size() > 0) {
    ResolutionState history = old;
    RecordMoves(MovesBetween(old, *state_), version, history);
    for (const auto table : {kLog, kSuccessors}) next.Replace(table, history[table]);
  } else if (const size_t parts = next[kLog].size(); parts > 0) {
    const std::vector<EntityEvent> last = next.LogPart(parts - 1);
    if (next.Counter(kLogGapEnd) == 0 && !last.empty())
      next.SetCounter(kLogGapStart, last.front().version);
    next.SetCounter(kLogGapEnd, version);
  }
  const EntityId last = std::max(next.Counter(kLastEntityCounter), old.Counter(kLastEntityCounter));
  if (next[kLog].size() > 0 || !next[kMeta].Find(kLinkModelName).empty() || last > 0)
    next.SetCounter(kLastEntityCounter, std::max(last, AboveAnyIdGiven()));
  return Resolution(std::move(next));
}

absl::StatusOr<std::vector<Answer>> Resolution::Lookup(const Index& index, const Rows& inputs,
                                                       const LookupOptions& options,
                                                       const Work& work) const {
  return LookUpResolved(index, *state_, inputs, options, work);
}

size_t Resolution::entity_count() const { return (*state_)[kEntities].size(); }
size_t Resolution::decision_count() const { return state_->Counter(kDecisionCounter); }
EntityId Resolution::EntityOf(std::string_view key) const { return state_->EntityOf(key); }
std::vector<std::string> Resolution::KeysOf(EntityId entity) const {
  return state_->KeysOf(entity);
}
std::vector<EntityId> Resolution::Entities() const { return state_->Entities(); }
std::vector<Decision> Resolution::Decisions() const { return AllDecisions(*state_); }

EntityId Resolution::SuccessorOf(EntityId entity) const {
  for (size_t left = (*state_)[kSuccessors].size() + 1; left > 0 && entity != 0; --left) {
    if (state_->Stands(entity)) return entity;
    entity = state_->MergedInto(entity);
  }
  return 0;
}

std::vector<EntityLink> Resolution::LinksOf(EntityId entity) const {
  std::vector<EntityLink> all;
  for (const std::string& key : KeysOf(entity)) {
    std::map<std::string, EntityLink> of_row;
    for (const StoredLink& link : state_->RowAt(key).links)
      of_row[link.other_key].confidence = RoundScore(link.probability);
    for (const auto& [decision, number] : state_->DecisionsAt(kPairDecisions, key))
      of_row[decision.other_key].decision = decision;
    for (auto& [other_key, link] : of_row) {
      const EntityId other = EntityOf(other_key);
      if (other == 0 || (other == entity && KeyPrecedes(other_key, key))) continue;
      link.key = key;
      link.other_key = other_key;
      all.push_back(std::move(link));
    }
  }
  return all;
}

std::vector<EntityEvent> Resolution::HistoryOf(EntityId entity) const {
  std::vector<EntityEvent> events;
  for (uint64_t part = 0; part < (*state_)[kLog].size(); ++part) {
    for (EntityEvent& event : state_->LogPart(part)) {
      if (event.entity == entity || event.former == entity) events.push_back(std::move(event));
    }
  }
  return events;
}

absl::Status Resolution::ForEachEvent(
    uint64_t since, absl::FunctionRef<absl::Status(const EntityEvent&)> visit) const {
  if (since > state_->Counter(kLogGapStart) && since < state_->Counter(kLogGapEnd)) {
    return Error(absl::StatusCode::kFailedPrecondition,
                 "since: the index was restored without its log of version {}. Start from 0.",
                 since);
  }
  const uint64_t parts = (*state_)[kLog].size();
  uint64_t first = 0;
  for (uint64_t end = parts; first < end;) {
    const uint64_t middle = first + (end - first) / 2;
    const std::vector<EntityEvent> events = state_->LogPart(middle);
    if (events.empty() || events.front().version <= since) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  for (uint64_t part = first; part < parts; ++part) {
    for (const EntityEvent& event : state_->LogPart(part)) AKIN_RETURN_IF_ERROR(visit(event));
  }
  return absl::OkStatus();
}

absl::StatusOr<ReviewQueue> Resolution::Questions(const Index& index, size_t limit,
                                                  const Work& work) const {
  return OpenQuestions(index, *state_, limit, work);
}

}  // namespace akin
