#include "cleanse/run/column_map.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/names.h"
#include "base/status.h"
#include "cleanse/run/parameters.h"
#include "table/core/joined_columns.h"

namespace akin::cleanse {
namespace {

std::vector<std::string> Side(const std::vector<ColumnMap::Pair>& pairs,
                              std::string ColumnMap::Pair::* side) {
  std::vector<std::string> names(pairs.size());
  std::ranges::transform(pairs, names.begin(), side);
  return names;
}

// Those alternatives of a compared column of `index` whose parts are all in `input`.
ColumnExpression AlternativesIn(const TableReader& input, const v1::Definition& index,
                                const std::string& name) {
  const std::vector<std::string> header(index.header().begin(), index.header().end());
  const auto column = ColumnExpression::Parse(name, header).value_or(ColumnExpression());
  ColumnExpression present;
  for (const std::vector<size_t>& parts : column.alternatives) {
    std::vector<size_t> positions;
    for (const size_t part : parts) {
      if (const auto position = FindName(input.header(), header[part])) {
        positions.push_back(*position);
      }
    }
    if (positions.size() == parts.size()) present.alternatives.push_back(std::move(positions));
  }
  return present;
}

// Whether `name` can stand for `expression` in `table` without hiding another column.
bool CanName(const std::string& name, const ColumnExpression& expression,
             const TableReader& table) {
  if (expression.is_one_column()) return false;
  const std::optional<size_t> position = FindName(table.header(), name);
  if (!position) return NamesIn(name).size() == 1;
  return std::ranges::any_of(expression.alternatives, [&](const std::vector<size_t>& parts) {
    return std::ranges::count(parts, *position) > 0;
  });
}

}  // namespace

void AddInputValues(const std::vector<InputColumn>& columns, Cells input, v1::Row& row) {
  const auto is_separator = [](char c) {
    return c == kPartSeparator || c == kAlternativeSeparator;
  };
  for (const InputColumn& column : columns) {
    std::string& value = *row.add_values();
    for (const std::vector<size_t>& parts : column.cells.alternatives) {
      for (const size_t part : parts) {
        // A separator that is part of a cell must not split it.
        const auto cell = value.insert(value.end(), input[part].begin(), input[part].end());
        std::replace_if(cell, value.end(), is_separator, ' ');
        value.push_back(kPartSeparator);
      }
      value.back() = kAlternativeSeparator;
    }
    value.pop_back();
  }
}

ColumnMap::ColumnMap(const std::vector<std::string>& lists) {
  for (const std::string& item : Items(lists)) {
    const auto [input, reference] = SplitAlias(item);
    pairs_.push_back({input, reference});
  }
}

std::vector<std::string> ColumnMap::inputs() const { return Side(pairs_, &Pair::input); }

std::vector<std::string> ColumnMap::references() const { return Side(pairs_, &Pair::reference); }

std::string ColumnMap::ReferenceName(const std::string& column) const {
  const std::optional<size_t> pair = FindName(inputs(), column);
  return pair ? pairs_[*pair].reference : column;
}

absl::StatusOr<std::vector<std::string>> ColumnMap::InputsFor(const v1::Definition& index) const {
  std::vector<std::string> compared;
  for (const v1::Column& column : index.columns()) compared.push_back(column.name());
  std::vector<std::string> inputs = compared;
  std::set<size_t> mapped;
  std::string suggestion;
  for (const Pair& pair : pairs_) {
    if (const std::optional<size_t> column = FindName(compared, pair.reference)) {
      mapped.insert(*column);
      inputs[*column] = pair.input;
    } else {
      suggestion = Suggestion(compared, pair.reference);
    }
  }
  // A bare name maps nothing, so its writer means to list the columns to compare.
  const bool lists =
      std::ranges::any_of(pairs_, [](const Pair& pair) { return pair.input == pair.reference; });
  if (mapped.size() == pairs_.size() && (!lists || mapped.size() == compared.size())) return inputs;
  return Invalid(
      "--on: the index compares {}.{} Map the input's columns to these as INPUT=REFERENCE, or "
      "change "
      "them with `akin index rebuild --on`.",
      absl::StrJoin(compared, ", "), suggestion);
}

absl::StatusOr<std::vector<InputColumn>> ColumnMap::FindInputs(const v1::Definition& index,
                                                               const TableReader& input) const {
  AKIN_ASSIGN_OR_RETURN(const std::vector<std::string> names, InputsFor(index));
  std::vector<InputColumn> columns;
  for (const std::string& name : names) {
    const std::string& compared = index.columns(static_cast<int>(columns.size())).name();
    absl::StatusOr<ColumnExpression> cells = FindJoined(input, name);
    if (cells.ok()) {
      columns.push_back({name, *std::move(cells)});
      continue;
    }
    if (NameKey(name) != NameKey(compared)) return cells.status();
    ColumnExpression present = AlternativesIn(input, index, compared);
    if (present.alternatives.empty()) return cells.status();
    columns.push_back({present.ToString(input.header()), std::move(present)});
  }
  return columns;
}

absl::StatusOr<ColumnMap> ColumnMap::Within(const TableReader& table) const {
  ColumnMap map = *this;
  for (auto& [name, columns] : map.pairs_) {
    if (name == columns) continue;
    const std::string left = name;
    if (FindName(table.header(), columns) || NamesIn(columns).size() == 1) std::swap(name, columns);
    const bool is_joined = NamesIn(columns).size() > 1;
    const absl::StatusOr<ColumnExpression> expression = FindJoined(table, columns);
    if (is_joined) AKIN_RETURN_IF_ERROR(expression.status());
    if (is_joined && CanName(name, *expression, table)) continue;
    return Invalid("--on: grouping has one table. Give \"{}\" without the \"=\".",
                   is_joined ? columns : left);
  }
  return map;
}

}  // namespace akin::cleanse
