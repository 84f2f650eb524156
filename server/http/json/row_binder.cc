#include "server/http/json/row_binder.h"

#include <algorithm>
#include <span>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/names.h"
#include "base/status.h"
#include "proto/cells.h"

namespace akin::http {

RowBinder RowBinder::ForTable(std::vector<std::string> header) {
  RowBinder binder;
  binder.names_ = std::move(header);
  binder.parts_.resize(binder.names_.size());
  for (size_t i = 0; i < binder.names_.size(); ++i) binder.by_name_.emplace(binder.names_[i], i);
  return binder;
}

RowBinder RowBinder::ForInputs(const ColumnNames& names) {
  RowBinder binder = ForTable(names.compared);
  for (size_t column = 0; column < names.compared.size(); ++column) {
    auto expression = ColumnExpression::Parse(names.compared[column], names.header);
    if (!expression.ok() || expression->is_one_column()) continue;
    for (std::vector<size_t>& parts : expression->alternatives) {
      for (size_t& part : parts) part = binder.AddName(names.header[part]);
    }
    binder.parts_[column] = *std::move(expression);
  }
  return binder;
}

size_t RowBinder::AddName(const std::string& name) {
  const auto [entry, added] = by_name_.emplace(name, names_.size());
  if (added) names_.push_back(name);
  return entry->second;
}

absl::StatusOr<size_t> RowBinder::Position(const std::string& name) {
  if (const auto same = by_name_.find(name); same != by_name_.end()) return same->second;
  for (size_t i = by_key_.size(); i < names_.size(); ++i) by_key_.emplace(NameKey(names_[i]), i);
  if (const std::u32string key = NameKey(name); by_key_.count(key) == 1) {
    return by_key_.find(key)->second;
  }
  return Invalid("\"{}\" is not one of the columns, which are: {}.{}", name,
                 absl::StrJoin(std::span(names_).first(parts_.size()), ", "),
                 Suggestion(names_, name));
}

absl::Status RowBinder::Missing(size_t position) const {
  return Invalid("it has no \"{}\". Give a value, or null.", names_[position]);
}

absl::Status RowBinder::Bind(const JsonValue& object, v1::Row& row) {
  if (!object.is_object()) return Invalid("give an object that is keyed by column.");
  given_.assign(names_.size(), nullptr);
  used_.assign(names_.size(), false);
  for (const JsonValue& member : object.items) {
    AKIN_ASSIGN_OR_RETURN(const size_t position, Position(member.key));
    if (std::exchange(given_[position], &member) != nullptr) {
      return Invalid("it has \"{}\" twice. Give it once.", names_[position]);
    }
    if (!member.has_text() && !member.is_null()) {
      return Invalid("give \"{}\" as text, a number or null.", names_[position]);
    }
  }
  for (size_t column = 0; column < parts_.size(); ++column) {
    if (const JsonValue* const value = given_[column]) {
      AddCell(value->is_null() ? kNull : value->text, row);
    } else {
      AKIN_RETURN_IF_ERROR(Join(column, row));
    }
  }
  for (size_t part = parts_.size(); part < names_.size(); ++part) {
    if (given_[part] != nullptr && !used_[part]) {
      return Invalid("\"{}\" is a part of a joined column. Give all of its parts, or the whole.",
                     names_[part]);
    }
  }
  return absl::OkStatus();
}

absl::Status RowBinder::Join(size_t column, v1::Row& row) {
  const auto absent = [&](size_t part) { return given_[part] == nullptr; };
  const auto& alternatives = parts_[column].alternatives;
  ColumnExpression whole;
  std::vector<std::string_view> cells(names_.size());
  for (const std::vector<size_t>& parts : alternatives) {
    if (std::ranges::any_of(parts, absent)) continue;
    whole.alternatives.push_back(parts);
    for (const size_t part : parts) {
      cells[part] = given_[part]->text;
      used_[part] = true;
    }
  }
  if (whole.alternatives.empty()) {
    return Missing(alternatives.empty() ? column : *std::ranges::find_if(alternatives[0], absent));
  }
  row.add_values(whole.ValueOf(cells));
  return absl::OkStatus();
}

}  // namespace akin::http
