#include "index/store/definition/definition_json.h"

#include <algorithm>

#include "base/status.h"
#include "index/store/definition/old_calibration.h"
#include "nlohmann/json.hpp"

namespace akin {

using Json = nlohmann::json;

NLOHMANN_JSON_SERIALIZE_ENUM(Numerals, {{Numerals::kUnset, nullptr},
                                        {Numerals::kNeither, "neither"},
                                        {Numerals::kLeading, "leading"},
                                        {Numerals::kTrailing, "trailing"},
                                        {Numerals::kBoth, "both"}})

NLOHMANN_JSON_SERIALIZE_ENUM(MergeRule::Pick, {{MergeRule::Pick::kFrequent, "frequent"},
                                               {MergeRule::Pick::kNewest, "newest"},
                                               {MergeRule::Pick::kLongest, "longest"},
                                               {MergeRule::Pick::kPreferred, "preferred"}})

// The parts that a whole column can hold. One that this release does not know is read as none.
NLOHMANN_JSON_SERIALIZE_ENUM(Part, {{Part::kNone, nullptr},
                                    {Part::kGiven, "given"},
                                    {Part::kMiddle, "middle"},
                                    {Part::kFamily, "family"},
                                    {Part::kYear, "year"},
                                    {Part::kMonth, "month"},
                                    {Part::kDay, "day"},
                                    {Part::kProvince, "province"},
                                    {Part::kDistrict, "district"},
                                    {Part::kTown, "town"},
                                    {Part::kRoad, "road"},
                                    {Part::kHouse, "house"},
                                    {Part::kUnit, "unit"},
                                    {Part::kPostcode, "postcode"}})

// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage): the library finds these.
void to_json(Json& json, ColumnKind kind) { json = kKindNames[static_cast<size_t>(kind)]; }

// A kind that this release does not know is read as text.
void from_json(const Json& json, ColumnKind& kind) {
  const size_t known = std::ranges::find(kKindNames, json.get<std::string>()) - kKindNames.begin();
  kind = known < kKindNames.size() ? static_cast<ColumnKind>(known) : ColumnKind::kText;
}
// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage)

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

void VisitProfile(auto& profile, const auto& visit) {
  // A new field stops this from compiling. It must be optional in the JSON.
  auto& [kind, role, subject, korean, provisional, placeholders] = profile;
  visit("kind", kind);
  visit("role", role);
  visit("subject", subject);
  visit("korean", korean);
  visit("provisional", provisional);
  visit("placeholders", placeholders);
}

void VisitMergeRule(auto& rule, const auto& visit) {
  visit("column", rule.column);
  visit("pick", rule.pick);
  visit("by", rule.by);
  visit("preferred", rule.preferred);
}

void VisitDefinition(auto& definition, const auto& visit) {
  visit("header", definition.header);
  visit("key", definition.key);
  visit("synonyms", definition.synonyms);
}

auto Into(Json& json) {
  return [&json](const char* name, const auto& value) { json[name] = value; };
}

auto From(const Json& json) {
  return [&json](const char* name, auto& value) { json.at(name).get_to(value); };
}

Json ProfilesToTree(const std::vector<ColumnProfile>& profiles) {
  Json json = Json::array();
  for (const ColumnProfile& profile : profiles) VisitProfile(profile, Into(json.emplace_back()));
  return json;
}

std::vector<ColumnProfile> ProfilesFromTree(const Json& json) {
  std::vector<ColumnProfile> profiles;
  for (const Json& entry : json) VisitProfile(profiles.emplace_back(), From(entry));
  return profiles;
}

std::string Dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::string ToJson(const Definition& definition) {
  Json json;
  VisitDefinition(definition, Into(json));
  for (const Column& column : definition.columns) {
    Json& entry = json["columns"].emplace_back();
    VisitColumn(column, Into(entry));
    if (column.text.delimiters) entry["delimiters"] = *column.text.delimiters;
    if (column.kind) entry["kind"] = *column.kind;
  }
  if (definition.entities) json["entities"] = true;
  for (const MergeRule& rule : definition.merge_rules) {
    VisitMergeRule(rule, Into(json["merge_rules"].emplace_back()));
  }
  json["profiles"] = ProfilesToTree(definition.profiles);
  json["offsets"] = definition.calibration;
  // Release 0.1 needs this, and would take offsets in it for whole weights.
  json["calibration"] = Json::object();
  return Dump(json);
}

std::string ToJson(const std::vector<ColumnProfile>& profiles) {
  return Dump(ProfilesToTree(profiles));
}

absl::StatusOr<std::vector<ColumnProfile>> ProfilesFromJson(std::string_view json) try {
  return ProfilesFromTree(Json::parse(json));
} catch (const Json::exception& error) {
  return Invalid("{}", error.what());
}

absl::StatusOr<Definition> DefinitionFromJson(std::string_view json) try {
  const Json parsed = Json::parse(json);
  Definition definition;
  VisitDefinition(definition, From(parsed));
  for (const Json& entry : parsed.at("columns")) {
    Column& column = definition.columns.emplace_back();
    VisitColumn(column, From(entry));
    if (entry.contains("delimiters")) From(entry)("delimiters", column.text.delimiters.emplace());
    if (entry.contains("kind")) From(entry)("kind", column.kind.emplace());
  }
  definition.entities = parsed.value("entities", false);
  for (const Json& entry : parsed.value("merge_rules", Json::array())) {
    VisitMergeRule(definition.merge_rules.emplace_back(), From(entry));
  }
  if (parsed.contains("profiles")) definition.profiles = ProfilesFromTree(parsed["profiles"]);
  definition.calibration = parsed.contains("offsets")
                               ? parsed["offsets"].get<Calibration>()
                               : OffsetsFromWeights(parsed.at("calibration").get<Calibration>());
  AKIN_RETURN_IF_ERROR(Validate(definition));
  return definition;
} catch (const Json::exception& error) {
  return Invalid("{}", error.what());
}

}  // namespace akin
