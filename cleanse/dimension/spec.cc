#include "cleanse/dimension/spec.h"

#include <array>
#include <set>
#include <utility>

#include "absl/time/civil_time.h"
#include "absl/time/clock.h"
#include "base/names.h"
#include "base/status.h"
#include "table/sql/tables.h"

namespace akin::cleanse::dimension {
namespace {

constexpr auto kRoles = std::to_array<std::pair<const char*, ColumnRole>>({
    {"key", ColumnRole::kKey},
    {"fixed", ColumnRole::kFixed},
    {"overwrite", ColumnRole::kOverwrite},
    {"overwrite_all", ColumnRole::kOverwriteAll},
    {"history", ColumnRole::kHistory},
    {"previous", ColumnRole::kPrevious},
});

// An item names a column. Under `previous` it may be a map, from that name to the other column's.
absl::Status AddAttributes(const Node& item, ColumnRole role, const Columns& input,
                           std::vector<Attribute>& attributes) {
  const auto add = [&](size_t position, const std::string& previous) {
    const sql::Kind kind = sql::KindFor(input.types[position]);
    attributes.push_back({role, position, {.name = input.names[position], .kind = kind}});
    if (role == ColumnRole::kPrevious)
      attributes.back().previous = {.name = previous, .kind = kind};
  };
  if (role != ColumnRole::kPrevious || item.kind() != Node::Kind::kMap) {
    AKIN_ASSIGN_OR_RETURN(const size_t position, input.Find(item));
    add(position, fmt::format("previous_{}", input.names[position]));
    return absl::OkStatus();
  }
  for (const Node& pair : item.children()) {
    const std::optional<size_t> position = FindName(input.names, pair.key());
    if (!position) return pair.Blame(input.Lacks(pair.key()));
    AKIN_ASSIGN_OR_RETURN(const std::string previous, pair.Text());
    add(*position, previous);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::optional<sql::Column>> ReadColumn(const Node& name, sql::Kind kind) {
  if (!name.given()) return std::nullopt;
  AKIN_ASSIGN_OR_RETURN(std::string text, name.Text());
  if (text.empty()) return name.Wrong("name a column of the table.");
  return sql::Column{.name = std::move(text), .kind = kind};
}

absl::StatusOr<std::string> ReadDate(const Node& node) {
  AKIN_ASSIGN_OR_RETURN(std::string text, node.TextOr(""));
  absl::CivilDay day;
  const bool sound = absl::ParseCivilTime(text, &day) && absl::FormatCivilTime(day) == text &&
                     day.year() >= 1000 && day.year() < 9999;
  if (sound || !node.given()) return text;
  return node.Wrong("give a date such as 2024-03-09, in a year from 1000 to 9998.");
}

absl::Status CheckAgreement(const Node& node, Spec& spec) {
  if (spec.valid_from.has_value() != spec.valid_to.has_value()) {
    return Invalid("give both `valid_from` and `valid_to`, or neither.");
  }
  const bool versioned = spec.current_flag || spec.valid_from;
  for (const char* key : {"history", "close_missing"}) {
    if (versioned || !node[key].given()) continue;
    return node[key].Wrong(
        "old rows need a mark. Add `current_flag`, or `valid_from` and `valid_to`.");
  }
  for (const auto& [key, needed] : {std::pair{"date", "valid_from"},
                                    {"first_date", "valid_from"},
                                    {"current_values", "current_flag"},
                                    {"on_fixed_change", "fixed"}}) {
    if (node[key].given() && !node[needed].given())
      return node[key].Wrong("this needs `{}`.", needed);
  }
  const std::vector<std::string>& values = spec.current_values;
  if (node["current_values"].given() && (values.size() != 2 || values[0] == values[1])) {
    return node["current_values"].Wrong("give two values, such as [Current, Expired].");
  }
  const std::string today = absl::FormatTime("%F", absl::Now(), absl::LocalTimeZone());
  if (spec.first_date > (spec.date.empty() ? today : spec.date)) {
    return node["first_date"].Wrong("this is after the run's date. Give an earlier one.");
  }
  std::set<std::u32string> seen;
  for (const sql::Column* column : spec.AllColumns()) {
    if (seen.insert(NameKey(column->name)).second) continue;
    return Invalid("the column \"{}\" has two parts to play. Give it one.", column->name);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Spec> Spec::Read(const Node& node, const Columns& input) {
  AKIN_RETURN_IF_ERROR(node.AllowKeys({"table", "key", "surrogate_key", "fixed", "on_fixed_change",
                                       "overwrite", "overwrite_all", "history", "previous",
                                       "current_flag", "current_values", "valid_from", "valid_to",
                                       "date", "first_date", "inferred_flag", "close_missing"}));
  if (node["key"].Items().empty()) return Invalid("add `key`: the columns that identify a member.");
  Spec spec;
  for (const auto& [key, role] : kRoles) {
    for (const Node& item : node[key].Items()) {
      AKIN_RETURN_IF_ERROR(AddAttributes(item, role, input, spec.attributes));
    }
  }
  using enum sql::Kind;
  AKIN_ASSIGN_OR_RETURN(const auto surrogate, ReadColumn(node["surrogate_key"], kInteger));
  spec.surrogate = surrogate.value_or(spec.surrogate);
  spec.surrogate_named = surrogate.has_value();
  AKIN_ASSIGN_OR_RETURN(spec.current_flag, ReadColumn(node["current_flag"], kText));
  AKIN_ASSIGN_OR_RETURN(spec.valid_from, ReadColumn(node["valid_from"], kOther));
  AKIN_ASSIGN_OR_RETURN(spec.valid_to, ReadColumn(node["valid_to"], kOther));
  AKIN_ASSIGN_OR_RETURN(spec.inferred_flag, ReadColumn(node["inferred_flag"], kText));
  AKIN_ASSIGN_OR_RETURN(spec.current_values, node["current_values"].Texts());
  AKIN_ASSIGN_OR_RETURN(spec.date, ReadDate(node["date"]));
  AKIN_ASSIGN_OR_RETURN(spec.first_date, ReadDate(node["first_date"]));
  AKIN_ASSIGN_OR_RETURN(spec.close_missing, node["close_missing"].FlagOr(false));
  AKIN_RETURN_IF_ERROR(CheckAgreement(node, spec));
  return spec;
}

std::vector<sql::Column*> Spec::AllColumns() {
  std::vector<sql::Column*> columns = {&surrogate};
  for (Attribute& attribute : attributes) {
    columns.push_back(&attribute.column);
    if (attribute.previous) columns.push_back(&*attribute.previous);
  }
  for (auto* mark : {&current_flag, &valid_from, &valid_to, &inferred_flag}) {
    if (*mark) columns.push_back(&**mark);
  }
  return columns;
}

}  // namespace akin::cleanse::dimension
