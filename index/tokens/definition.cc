#include "index/tokens/definition.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/strings/str_join.h"
#include "base/status.h"

namespace akin {
namespace {

absl::Status RequireColumn(const Definition& definition, const std::string& name) {
  if (std::ranges::count(definition.header, name) > 0) return absl::OkStatus();
  return Invalid("the table has no column \"{}\". Its columns are: {}.", name,
                 absl::StrJoin(definition.header, ", "));
}

absl::Status ValidateMergeRule(const Definition& definition, const MergeRule& rule) {
  using enum MergeRule::Pick;
  if (rule.column != "*") AKIN_RETURN_IF_ERROR(RequireColumn(definition, rule.column));
  if (std::ranges::count(definition.merge_rules, rule.column, &MergeRule::column) > 1) {
    return Invalid("the column has two rules. Give it one.");
  }
  if (rule.preferred.empty() == (rule.pick == kPreferred)) {
    return Invalid("\"preferred\", and no other rule, needs a list of preferred values.");
  }
  if (rule.by.empty() == (rule.pick == kNewest || rule.pick == kPreferred)) {
    return Invalid("\"newest\" and \"preferred\", and no other rule, need a column to go by.");
  }
  return rule.by.empty() ? absl::OkStatus() : RequireColumn(definition, rule.by);
}

}  // namespace

absl::Status Validate(const Definition& definition) {
  if (definition.columns.empty() || definition.columns.size() > kMaxComparedColumns) {
    return Invalid("columns: compare 1 to {} columns, not {}.", kMaxComparedColumns,
                   definition.columns.size());
  }
  std::set<std::string> seen;
  for (const std::string& name : definition.header) {
    if (!seen.insert(name).second) return Invalid("header: \"{}\" appears twice.", name);
  }
  for (const Column& column : definition.columns) {
    AKIN_ASSIGN_OR_RETURN(const auto expression,
                          ColumnExpression::Parse(column.name, definition.header));
    if (column.exact && expression.alternatives.size() > 1) {
      return Invalid("exact: \"{}\" has alternatives, and an exact column cannot.", column.name);
    }
    if (column.exact && column.kind) {
      return Invalid("kind: \"{}\" is exact, and only a fuzzy column has a kind.", column.name);
    }
    if (!std::isfinite(column.weight) || column.weight <= 0) {
      return Invalid("weight of \"{}\": give a positive number, not {}.", column.name,
                     column.weight);
    }
  }
  for (const MergeRule& rule : definition.merge_rules) {
    AKIN_RETURN_IF_ERROR(At(fmt::format("the merge rule of \"{}\"", rule.column),
                            ValidateMergeRule(definition, rule)));
  }
  if (!definition.profiles.empty() &&
      std::ranges::none_of(definition.profiles, &ColumnProfile::subject)) {
    return Invalid("profiles: none of the columns is the subject, which says what a row is.");
  }
  return definition.key.empty() ? absl::OkStatus() : RequireColumn(definition, definition.key);
}

absl::Status ValidateScore(std::string_view field, double score) {
  if (score >= 0 && score <= 1) return absl::OkStatus();
  return Invalid("{}: give a number from 0 to 1, not {}.", field, score);
}

absl::Status ValidateLimits(std::optional<double> threshold,
                            const std::vector<double>& column_thresholds,
                            std::optional<double> min_confidence, const Definition& definition) {
  if (!column_thresholds.empty() && column_thresholds.size() != definition.columns.size()) {
    return Invalid("column_thresholds: give one for each of the {} compared columns, not {}.",
                   definition.columns.size(), column_thresholds.size());
  }
  for (const double score : column_thresholds) {
    AKIN_RETURN_IF_ERROR(ValidateScore("column_thresholds", score));
  }
  AKIN_RETURN_IF_ERROR(ValidateScore("threshold", threshold.value_or(0)));
  return ValidateScore("min_confidence", min_confidence.value_or(0));
}

size_t KeyPosition(const Definition& definition) {
  if (definition.key.empty()) return definition.header.size();
  return std::ranges::find(definition.header, definition.key) - definition.header.begin();
}

std::vector<ColumnExpression> ComparedColumns(const Definition& definition) {
  std::vector<ColumnExpression> columns;
  columns.reserve(definition.columns.size());
  for (const Column& column : definition.columns) {
    columns.push_back(*ColumnExpression::Parse(column.name, definition.header));
  }
  return columns;
}

std::vector<size_t> ComparedPositions(const Definition& definition) {
  std::vector<size_t> positions;
  for (const ColumnExpression& column : ComparedColumns(definition)) {
    for (const auto& parts : column.alternatives)
      positions.insert(positions.end(), parts.begin(), parts.end());
  }
  return positions;
}

}  // namespace akin
