#include "index/store/definition_json.h"

#include "base/status.h"
#include "nlohmann/json.hpp"

namespace akin {

using Json = nlohmann::json;

NLOHMANN_JSON_SERIALIZE_ENUM(Numerals, {{Numerals::kUnset, nullptr},
                                        {Numerals::kNeither, "neither"},
                                        {Numerals::kLeading, "leading"},
                                        {Numerals::kTrailing, "trailing"},
                                        {Numerals::kBoth, "both"}})

namespace {

// Each visits the stored fields with their names, so that writing and reading cannot disagree.
void VisitColumn(auto& column, const auto& visit) {
  visit("name", column.name);
  visit("exact", column.exact);
  visit("weight", column.weight);
  visit("numerals", column.text.numerals);
  visit("ignore_symbols", column.text.ignore_symbols);
  visit("distinguish_case", column.text.distinguish.letter_case);
  visit("distinguish_accents", column.text.distinguish.accents);
  visit("distinguish_width", column.text.distinguish.width);
  visit("distinguish_kana", column.text.distinguish.kana);
}

void VisitDefinition(auto& definition, const auto& visit) {
  visit("header", definition.header);
  visit("key", definition.key);
  visit("synonyms", definition.synonyms);
  visit("calibration", definition.calibration);
}

auto Into(Json& json) {
  return [&json](const char* name, const auto& value) { json[name] = value; };
}

auto From(const Json& json) {
  return [&json](const char* name, auto& value) { json.at(name).get_to(value); };
}

}  // namespace

std::string ToJson(const Definition& definition) {
  Json json;
  VisitDefinition(definition, Into(json));
  for (const Column& column : definition.columns) {
    Json& entry = json["columns"].emplace_back();
    VisitColumn(column, Into(entry));
    if (column.text.delimiters) entry["delimiters"] = *column.text.delimiters;
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

absl::StatusOr<Definition> DefinitionFromJson(std::string_view json) try {
  const Json parsed = Json::parse(json);
  Definition definition;
  VisitDefinition(definition, From(parsed));
  for (const Json& entry : parsed.at("columns")) {
    Column& column = definition.columns.emplace_back();
    VisitColumn(column, From(entry));
    if (entry.contains("delimiters")) From(entry)("delimiters", column.text.delimiters.emplace());
  }
  AKIN_RETURN_IF_ERROR(Validate(definition));
  return definition;
} catch (const Json::exception& error) {
  return Invalid("{}", error.what());
}

}  // namespace akin
