#include "cleanse/run/comparison.h"

#include <algorithm>

#include "base/names.h"
#include "base/status.h"
#include "table/core/joined_columns.h"

namespace akin::cleanse {
namespace {

Parameters& WithColumnsFirst(Parameters& parameters, std::vector<std::string>& on) {
  parameters.Bind(
      {"--on", "COLUMNS",
       "The columns to compare, as in name,town=city: INPUT=REFERENCE where they differ.\n"
       "On either side, + joins columns and | gives alternatives: 'name=first+last|alias'."},
      on);
  return parameters;
}

absl::Status AddSynonymTable(TableReader& table, v1::Definition& definition) {
  const int before = definition.synonyms_size();
  AKIN_RETURN_IF_ERROR(ForEachRow(table, [&](Cells row) {
    std::vector<std::string> phrases(row.begin(), row.end());
    std::erase(phrases, "");
    if (phrases.size() > 1)
      definition.add_synonyms()->mutable_phrases()->Add(phrases.begin(), phrases.end());
    return absl::OkStatus();
  }));
  if (definition.synonyms_size() > before) return absl::OkStatus();
  return Invalid(
      "{} has no synonyms. Below its header, give each set a row with one alternative in each "
      "column.",
      table.name());
}

}  // namespace

Comparison::Comparison(Parameters& parameters)
    : column_flags_(WithColumnsFirst(parameters, on_), *v1::Column::descriptor(), {"name"},
                    Flags::Scope::kColumn),
      table_flags_(
          parameters, *v1::Definition::descriptor(),
          {"header", "key", "columns", "synonyms", "synonym_lists", "entities", "merge_rules"}),
      synonym_flags_(parameters, "synonyms") {
  parameters.Bind(
      {"--synonyms", "TABLE|NAME",
       "A table with a header and then a set of alternatives in each row, or a built-in\n"
       "list: korean-addresses, english-addresses or companies. May be repeated."},
      synonyms_);
}

absl::Status Comparison::Shape(v1::Definition& definition, const TableReader* table,
                               const ColumnMap& map) const {
  if (!map.pairs().empty()) {
    v1::Definition fresh;
    *fresh.mutable_header() = definition.header();
    fresh.set_key(definition.key());
    fresh.set_entities(definition.entities());
    *fresh.mutable_merge_rules() = definition.merge_rules();
    for (const ColumnMap::Pair& pair : map.pairs()) fresh.add_columns()->set_name(pair.reference);
    definition = std::move(fresh);
  }
  if (definition.columns().empty()) return Invalid("name the columns to compare with --on.");
  if (table != nullptr) {
    definition.mutable_header()->Assign(table->header().begin(), table->header().end());
    for (const v1::Column& column : definition.columns()) {
      AKIN_RETURN_IF_ERROR(FindJoined(*table, column.name()).status());
    }
    if (!definition.key().empty()) AKIN_RETURN_IF_ERROR(table->Find(definition.key()).status());
  }
  std::vector<std::string> compared;
  for (const v1::Column& column : definition.columns()) compared.push_back(column.name());
  AKIN_RETURN_IF_ERROR(column_flags_.ApplyToColumns(
      [&](const std::string& name) -> absl::StatusOr<google::protobuf::Message*> {
        const std::optional<size_t> column = FindName(compared, map.ReferenceName(name));
        if (column) return definition.mutable_columns(static_cast<int>(*column));
        return Invalid("\"{}\" is not a compared column. Name it in --on too.{}", name,
                       Suggestion(compared, name));
      }));
  AKIN_RETURN_IF_ERROR(table_flags_.ApplyTo(definition));
  return AddSynonyms(definition);
}

absl::Status Comparison::AddSynonyms(v1::Definition& definition) const {
  if (!synonyms_.empty()) definition.clear_synonyms();
  for (const std::string& source : synonyms_) {
    if (NamesTable(source)) {
      AKIN_ASSIGN_OR_RETURN(const auto table, synonym_flags_.Open(source));
      AKIN_RETURN_IF_ERROR(AddSynonymTable(*table, definition));
    } else {
      definition.add_synonym_lists(source);
    }
  }
  return absl::OkStatus();
}

absl::Status Comparison::CheckNoneFor(const std::string& index) const {
  for (const std::string& flag : {column_flags_.AnyGiven(), table_flags_.AnyGiven(),
                                  std::string(synonyms_.empty() ? "" : "--synonyms")}) {
    if (flag.empty()) continue;
    return Invalid(
        "{0} is part of a stored index. Change it with `akin index rebuild {1} {0} ...`.", flag,
        index);
  }
  return absl::OkStatus();
}

}  // namespace akin::cleanse
