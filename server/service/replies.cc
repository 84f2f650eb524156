#include "server/service/replies.h"

#include "base/null.h"

namespace akin {
namespace {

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

// Replies hold no v1::Row: clearing a message frees its submessages, but keeps its strings.
void SetRow(Row row, auto& message) {
  thread_local std::vector<std::string_view> cells;
  row.Unpack(cells);
  for (const std::string_view cell : cells) {
    if (IsNull(cell)) message.add_nulls(message.row_size());
    message.add_row()->assign(cell);
  }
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
  if (match.explanation) ToProto(*match.explanation, *message.mutable_explanation());
}

}  // namespace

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

}  // namespace akin
