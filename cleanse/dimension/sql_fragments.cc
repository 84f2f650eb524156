#include "cleanse/dimension/sql_fragments.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "fmt/format.h"

namespace akin::cleanse::dimension {

std::string RunValue(std::string_view name) {
  return fmt::format("(SELECT {} FROM akin_given)", name);
}

// In a SQLite column with no type, the number 5 would never equal the input's text.
std::string SqlFragments::Stored(const sql::Column& column) const {
  if (column.kind == sql::Kind::kAny) return fmt::format("CAST(d.{} AS text)", Name(column));
  return fmt::format("d.{}", Name(column));
}

std::string SqlFragments::SameKey() const {
  std::vector<std::string> terms;
  for (const Attribute& attribute : spec_.attributes) {
    if (attribute.role != ColumnRole::kKey) continue;
    terms.push_back(fmt::format("s.{} = {}", Name(attribute.column), Stored(attribute.column)));
  }
  return absl::StrJoin(terms, " AND ");
}

std::string SqlFragments::Differs(const sql::Column& column) const {
  const bool sqlite = connection_.dialect() == sql::Dialect::kSqlite;
  const std::string type = absl::AsciiStrToLower(column.type);
  const auto value = [&](const std::string& cell) {
    if (column.kind != sql::Kind::kOther) return cell;
    // Some of PostgreSQL's types, such as json, have no equality. SQLite's dates are only text.
    if (!sqlite) return fmt::format("CAST({} AS text)", cell);
    const bool is_date = absl::StrContains(type, "date") || absl::StrContains(type, "time");
    return is_date ? fmt::format("coalesce(julianday({0}), {0})", cell) : cell;
  };
  return fmt::format("{} {} {}", value(fmt::format("s.{}", Name(column))),
                     sqlite ? "IS NOT" : "IS DISTINCT FROM", value(Stored(column)));
}

std::string SqlFragments::AnyDiffers(std::initializer_list<ColumnRole> roles) const {
  std::vector<std::string> terms;
  for (const Attribute& attribute : spec_.attributes) {
    if (std::ranges::count(roles, attribute.role) > 0) terms.push_back(Differs(attribute.column));
  }
  return fmt::format("({})", terms.empty() ? "1 = 0" : absl::StrJoin(terms, " OR "));
}

// A placeholder may have been made with neither a flag nor dates.
std::string SqlFragments::IsCurrent() const {
  if (spec_.current_flag) {
    return fmt::format("coalesce({} = {}, 1 = 1)", Stored(*spec_.current_flag),
                       RunValue("is_current"));
  }
  if (!spec_.valid_to) return "(1 = 1)";
  return fmt::format("coalesce(CAST(d.{} AS text) >= '9999', 1 = 1)", Name(*spec_.valid_to));
}

std::string SqlFragments::IsInferred() const {
  if (!spec_.inferred_flag) return "(1 = 0)";
  return fmt::format("(lower(coalesce(CAST(d.{} AS text), '')) IN ('y', 'yes', 't', 'true', '1'))",
                     Name(*spec_.inferred_flag));
}

std::string SqlFragments::IsDatedAfterTheRun() const {
  if (!spec_.valid_from) return "(1 = 0)";
  const auto is_later = [&](const sql::Column& column) {
    return fmt::format("substr(replace(CAST(d.{} AS text), 'T', ' '), 1, 19) > {}", Name(column),
                       RunValue("moment"));
  };
  return fmt::format("({} OR {} AND CAST(d.{} AS text) < '9999')", is_later(*spec_.valid_from),
                     is_later(*spec_.valid_to), Name(*spec_.valid_to));
}

std::string SqlFragments::NextPrevious(const Attribute& attribute) const {
  return fmt::format("CASE WHEN {} THEN d.{} ELSE d.{} END", Differs(attribute.column),
                     Name(attribute.column), Name(*attribute.previous));
}

}  // namespace akin::cleanse::dimension
