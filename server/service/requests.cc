#include "server/service/requests.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/names.h"
#include "base/status.h"
#include "proto/cells.h"

namespace akin {
namespace {

absl::StatusOr<Canonical> FromProto(v1::Canonical canonical) {
  switch (canonical) {
    case v1::CANONICAL_UNSPECIFIED:
    case v1::CANONICAL_TYPICAL:
      return Canonical::kTypical;
    case v1::CANONICAL_FREQUENT:
      return Canonical::kFrequent;
    case v1::CANONICAL_COMPLETE:
      return Canonical::kComplete;
    case v1::CANONICAL_HIGHEST:
      return Canonical::kHighest;
    case v1::CANONICAL_LOWEST:
      return Canonical::kLowest;
    default:
      return Invalid("canonical: give typical, frequent, complete, highest or lowest.");
  }
}

absl::StatusOr<double> Score(std::string_view field, double value) {
  AKIN_RETURN_IF_ERROR(ValidateScore(field, value));
  return value;
}

// Copies the fields that lookups and groupings share.
template <typename Options>
absl::StatusOr<Options> CommonOptions(const auto& message, const Definition& definition) {
  Options options;
  options.exhaustive = message.exhaustive();
  if (message.has_threshold()) {
    AKIN_ASSIGN_OR_RETURN(options.threshold, Score("threshold", message.threshold()));
  }
  if (message.has_min_confidence()) {
    AKIN_ASSIGN_OR_RETURN(options.min_confidence,
                          Score("min_confidence", message.min_confidence()));
  }
  std::vector<std::string> fuzzy;
  for (const Column& column : definition.columns) {
    if (!column.exact) fuzzy.push_back(column.name);
  }
  for (const auto& [name, threshold] : message.column_threshold()) {
    const auto column = std::ranges::find(definition.columns,
                                          RespelledColumn(name, definition.header), &Column::name);
    if (column == definition.columns.end() || column->exact) {
      return Invalid("column_threshold: \"{}\" is not one of the fuzzy columns.{}", name,
                     Suggestion(fuzzy, name));
    }
    options.column_thresholds.resize(definition.columns.size());
    AKIN_ASSIGN_OR_RETURN(options.column_thresholds[column - definition.columns.begin()],
                          Score("column_threshold", threshold));
  }
  return options;
}

}  // namespace

absl::StatusOr<LookupOptions> FromProto(const v1::LookupOptions& message,
                                        const Definition& definition) {
  AKIN_ASSIGN_OR_RETURN(auto options, CommonOptions<LookupOptions>(message, definition));
  if (message.has_accept()) {
    AKIN_ASSIGN_OR_RETURN(options.accept, Score("accept", message.accept()));
  }
  if (message.has_max_matches()) {
    if (message.max_matches() < 1 || message.max_matches() > kMaxMatches) {
      return Invalid("max_matches: give 1 to {}, not {}.", kMaxMatches, message.max_matches());
    }
    options.max_matches = static_cast<int>(message.max_matches());
  }
  options.rest = message.rest();
  options.detail = message.detail();
  options.explain = message.explain();
  if (message.has_against()) {
    const v1::RowChoice& row = message.against();
    options.against = {row.column().empty() ? definition.key : row.column(), row.value()};
    if (options.against->column.empty()) {
      return Invalid("against: the reference has no key. Name the column that has the value.");
    }
  }
  return options;
}

absl::Status CheckKinds(const LookupOptions& options, const Definition& definition) {
  if (!options.detail ||
      std::ranges::count(definition.profiles, ColumnKind::kAddress, &ColumnProfile::kind) > 0) {
    return absl::OkStatus();
  }
  return Invalid(
      "detail: no compared column was recognised as an address. Say which one is, with its kind "
      "(--kind COL=address). A stored index takes that in a rebuild.");
}

absl::StatusOr<GroupOptions> FromProto(const v1::GroupOptions& message,
                                       const Definition& definition) {
  AKIN_ASSIGN_OR_RETURN(auto options, CommonOptions<GroupOptions>(message, definition));
  if (options.threshold && options.min_confidence) {
    return Invalid("min_confidence: it applies to grouping without a threshold. Give only one.");
  }
  AKIN_ASSIGN_OR_RETURN(options.canonical, FromProto(message.canonical()));
  options.canonical_column = Respelled(message.canonical_column(), definition.header);
  const bool by_column =
      options.canonical == Canonical::kHighest || options.canonical == Canonical::kLowest;
  if (by_column && std::ranges::count(definition.header, options.canonical_column) == 0) {
    return Invalid("canonical_column: name the column to rank members by, one of: {}.{}",
                   absl::StrJoin(definition.header, ", "),
                   Suggestion(definition.header, options.canonical_column));
  }
  if (!by_column && !options.canonical_column.empty()) {
    return Invalid("canonical_column: it needs canonical to be highest or lowest.");
  }
  return options;
}

RowIntake RowIntake::ForTable(std::string_view role, const Definition& definition,
                              const TableLimits& limits) {
  RowIntake intake;
  intake.limits_ = limits;
  intake.role_ = role;
  intake.columns_ = definition.header;
  intake.compared_ = ComparedColumns(definition);
  for (const Column& column : definition.columns) intake.compared_names_.push_back(column.name);
  return intake;
}

RowIntake RowIntake::ForLookups(const Definition& definition) {
  RowIntake intake;
  intake.role_ = "input";
  for (const Column& column : definition.columns) {
    intake.compared_.emplace_back().alternatives.emplace_back(1, intake.columns_.size());
    intake.columns_.push_back(column.name);
  }
  intake.compared_names_ = intake.columns_;
  return intake;
}

absl::Status RowIntake::Add(const v1::Row& row, Rows& rows) {
  ++count_;
  if (std::cmp_not_equal(row.values_size(), columns_.size())) {
    return Invalid("{} row {}: it has {} values. Give one for each of: {}.", role_, count_,
                   row.values_size(), absl::StrJoin(columns_, ", "));
  }
  cells_.clear();
  AppendCells(row.values(), row.nulls(), cells_);
  for (size_t i = 0; i < compared_.size(); ++i) {
    if (const std::optional<size_t> size = OversizedValue(compared_[i], cells_)) {
      return Invalid(
          "{} row {}: the value of \"{}\" has {} bytes. Shorten it to {}, or do not compare that "
          "column.",
          role_, count_, compared_names_[i], *size, kMaxValueBytes);
    }
  }
  rows.Add(cells_);
  if (rows.size() > limits_.rows || rows.bytes().size() > limits_.mebibytes << 20) {
    return Error(absl::StatusCode::kResourceExhausted,
                 "{} row {}: the server takes a table of at most {} rows and {} MiB. Split it, or "
                 "leave out some columns.",
                 role_, count_, limits_.rows, limits_.mebibytes);
  }
  return absl::OkStatus();
}

absl::Status RowIntake::Add(const google::protobuf::RepeatedPtrField<v1::Row>& batch, Rows& rows) {
  for (const v1::Row& row : batch) AKIN_RETURN_IF_ERROR(Add(row, rows));
  return absl::OkStatus();
}

}  // namespace akin
