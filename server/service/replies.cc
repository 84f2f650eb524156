#include "server/service/replies.h"

#include "proto/cells.h"

namespace akin {
namespace {

// The types of events, questions and decisions have the same numbers on both sides.
static_assert(static_cast<int>(EntityEvent::Type::kEnded) == v1::Event::Type_MAX);
static_assert(static_cast<int>(Question::Type::kLookup) == v1::Question::Type_MAX);
static_assert(static_cast<int>(Decision::Type::kForget) == v1::Decision::Type_MAX);

v1::Verdict ToProto(Verdict verdict) {
  switch (verdict) {
    case Verdict::kMatch:
      return v1::VERDICT_MATCH;
    case Verdict::kReview:
      return v1::VERDICT_REVIEW;
    case Verdict::kNone:
      break;
  }
  return v1::VERDICT_NONE;
}

void ToProto(const Explanation& explanation, v1::Explanation& message) {
  for (const std::string& reason : explanation.reasons) message.add_reasons(reason);
  for (const Explanation::Pair& pair : explanation.pairs) {
    v1::Explanation::Pair& entry = *message.add_pairs();
    entry.set_input_column(pair.input_column);
    entry.set_input(pair.input);
    entry.set_reference_column(pair.reference_column);
    entry.set_reference(pair.reference);
    entry.set_how(pair.how);
    entry.set_similarity(pair.similarity);
  }
  for (const Explanation::Contribution& contribution : explanation.contributions) {
    v1::Explanation::Contribution& entry = *message.add_contributions();
    entry.set_signal(contribution.signal);
    entry.set_value(contribution.value);
    entry.set_log_odds(contribution.log_odds);
  }
  if (explanation.rival) {
    v1::Explanation::Rival& rival = *message.mutable_rival();
    for (const std::string_view cell : explanation.rival->row.Cells())
      rival.add_row()->assign(cell);
    rival.set_similarity(explanation.rival->similarity);
    rival.set_confidence(explanation.rival->confidence);
  }
}

void ToProto(const Match& match, v1::Match& message) {
  SetRow(match.row, message);
  message.set_similarity(match.similarity);
  message.set_confidence(match.confidence);
  message.set_verdict(ToProto(match.verdict));
  message.mutable_column_similarities()->Add(match.column_similarities.begin(),
                                             match.column_similarities.end());
  for (const std::string& rest : match.rest) message.add_rest(rest);
  for (const std::string& detail : match.details) message.add_details(detail);
  message.set_entity(match.entity);
  message.set_decided(match.decided);
  if (match.explanation) ToProto(*match.explanation, *message.mutable_explanation());
}

}  // namespace

v1::Definition WithoutSynonyms(const Definition& definition) {
  v1::Definition message;
  ToProto(definition, message);
  message.clear_synonyms();
  return message;
}

void ToProto(std::span<const std::string_view> cells, v1::Row& message) {
  for (const std::string_view cell : cells) AddCell(cell, message);
}

void ToProto(const Applied& applied, v1::Difference& message) {
  message.set_inserted(applied.inserted);
  message.set_updated(applied.updated);
  message.set_removed(applied.removed);
  message.set_unchanged(applied.unchanged);
}

void ToProto(const Answer& answer, v1::Answer& message) {
  message.set_verdict(ToProto(answer.empty() ? Verdict::kNone : answer.front().verdict));
  for (const Match& match : answer) ToProto(match, *message.add_matches());
}

void ToProto(const SuggestedRow& suggested, v1::Suggestion& message) {
  SetRow(suggested.row, message);
  message.set_score(suggested.score);
  message.set_entity(suggested.entity);
}

void ToProto(const Grouping& grouping, size_t row, v1::Member& message) {
  const Grouping::Member& member = grouping.members[row];
  message.set_key_in(row + 1);
  message.set_key_out(member.canonical + 1);
  message.set_similarity(member.similarity);
  message.set_confidence(member.confidence);
  const std::span<const double> columns = grouping.ColumnSimilarities(row);
  message.mutable_column_similarities()->Add(columns.begin(), columns.end());
}

void ToProto(const Grouping& grouping, const Grouping::ScoredPair& pair, v1::ScoredPair& message) {
  message.set_key_in(pair.a + 1);
  message.set_other_key_in(pair.b + 1);
  message.set_similarity(pair.similarity);
  message.set_confidence(pair.confidence);
  message.set_grouped(grouping.members[pair.a].canonical == grouping.members[pair.b].canonical);
  message.mutable_column_similarities()->Add(pair.column_similarities.begin(),
                                             pair.column_similarities.end());
}

void ToProto(const MergedGroups& merged, size_t group, v1::MergedGroup& message) {
  message.set_key_out(merged.canonical[group] + 1);
  message.set_size(merged.sizes[group]);
  SetRow(merged.rows[group], message);
}

void ToProto(const Tuning::Figures& figures, v1::TuneIndexResponse::Figures& message) {
  message.set_calibration_error(figures.calibration_error);
  for (const Tuning::Level& level : figures.levels) {
    v1::TuneIndexResponse::Level& entry = *message.add_levels();
    entry.set_accept(level.accept);
    entry.set_precision(level.precision);
    entry.set_recall(level.recall);
  }
}

void ToProto(EntityId entity, size_t size, std::span<const std::string_view> cells,
             v1::EntityRow& message) {
  message.set_entity(entity);
  message.set_size(size);
  ToProto(cells, *message.mutable_row());
}

void ToProto(const EntityLink& link, v1::GetEntityResponse::Link& message) {
  message.set_key(link.key);
  message.set_other_key(link.other_key);
  message.set_confidence(RoundScore(link.confidence));
  if (link.decision) ToProto(*link.decision, *message.mutable_decision());
}

void ToProto(const EntityEvent& event, v1::Event& message) {
  message.set_version(event.version);
  message.set_type(static_cast<v1::Event::Type>(event.type));
  message.set_key(event.key);
  message.set_entity(event.entity);
  message.set_former_entity(event.former);
}

void ToProto(const Question& question, v1::Question& message) {
  message.set_type(static_cast<v1::Question::Type>(question.type));
  message.set_key(question.key);
  if (question.input.empty()) ToProto(question.row.Cells(), *message.mutable_row());
  for (const std::string& cell : question.input) message.mutable_input()->add_values(cell);
  message.set_other_key(question.other_key);
  ToProto(question.other_row.Cells(), *message.mutable_other_row());
  message.set_confidence(RoundScore(question.confidence));
  message.set_settles(question.settles);
  message.mutable_reasons()->Add(question.reasons.begin(), question.reasons.end());
}

void ToProto(const Decision& decision, v1::Decision& message) {
  message.set_type(static_cast<v1::Decision::Type>(decision.type));
  message.set_key(decision.key);
  for (const std::string& cell : decision.input) message.mutable_input()->add_values(cell);
  message.set_other_key(decision.other_key);
  message.set_who(decision.who);
  message.set_time(decision.time);
}

void ToProto(const Decided& decided, v1::DecideResponse& message) {
  message.set_version(decided.version);
  message.set_stored(decided.stored);
  message.set_forgotten(decided.forgotten);
  message.set_unchanged(decided.unchanged);
  message.set_moved_rows(decided.moved_rows);
}

}  // namespace akin
