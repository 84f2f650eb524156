#include "cleanse/dimension/merge.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "cleanse/dimension/sql_fragments.h"

namespace akin::cleanse::dimension {
namespace {

// Quoted names of columns, each with an expression.
using Assignments = std::vector<std::pair<std::string, std::string>>;

constexpr std::string_view kInput =
    "akin_changes AS m JOIN akin_incoming AS s ON s.akin_row = m.akin_row";

class Merger {
 public:
  Merger(const Spec& spec, sql::Connection& connection)
      : spec_(spec),
        connection_(connection),
        sql_(spec, connection),
        table_(connection.QuoteTable(spec.table)),
        surrogate_(sql_.Name(spec.surrogate)) {}

  absl::Status Fill() {
    if (!spec_.inferred_flag) return absl::OkStatus();
    Assignments values = FromInput({kFixed, kOverwrite, kOverwriteAll, kHistory, kPrevious});
    MarkCurrent(values);
    if (const auto& from = spec_.valid_from) {  // A placeholder keeps its start: facts may use it.
      values.emplace_back(sql_.Name(*from),
                          fmt::format("coalesce(d.{}, {})", sql_.Name(*from), RunValue("starts")));
    }
    return Update(values, kInput, Latest("filled"));
  }

  absl::Status Overwrite() {
    Assignments values = FromInput({kOverwrite, kOverwriteAll, kPrevious});
    KeepPrevious(values);
    AKIN_RETURN_IF_ERROR(Update(values, kInput, Latest("updated")));
    return Update(FromInput({kOverwriteAll}), kInput,
                  fmt::format("{} AND m.outcome <> 'rejected' AND {}", sql_.SameKey(),
                              sql_.AnyDiffers({kOverwriteAll})));
  }

  absl::Status CloseVersioned() {
    return Update(Closing(), "akin_changes AS m", Latest("versioned") + " AND m.currents > 0");
  }

  // A placeholder stays open, since its member has yet to arrive.
  absl::StatusOr<uint64_t> CloseMissing() {
    const std::string missing = fmt::format(
        "{} AND NOT {} AND NOT EXISTS (SELECT 1 FROM akin_changes AS m WHERE m.surrogate = d.{})",
        sql_.IsCurrent(), sql_.IsInferred(), surrogate_);
    AKIN_ASSIGN_OR_RETURN(
        const auto counts,
        connection_.Fetch(
            fmt::format("SELECT count(*), count(CASE WHEN {} THEN 1 END) FROM {} AS d WHERE {}",
                        sql_.IsDatedAfterTheRun(), table_, missing)));
    if (counts[0][1] != "0") {
      return Invalid("a member that is missing starts after the run's date. Give a later `date`.");
    }
    AKIN_RETURN_IF_ERROR(Update(Closing(), "", missing));
    return std::stoull(counts[0][0]);
  }

  absl::Status Insert() {
    Assignments values = FromInput({kKey, kFixed, kOverwrite, kOverwriteAll, kHistory, kPrevious});
    KeepPrevious(values);
    MarkCurrent(values);
    if (spec_.valid_from) values.emplace_back(sql_.Name(*spec_.valid_from), RunValue("starts"));
    if (!spec_.surrogate_generated) {
      values.emplace_back(surrogate_,
                          fmt::format("(SELECT coalesce(max({0}), 0) FROM {1} WHERE {0} > 0) + "
                                      "row_number() OVER (ORDER BY s.akin_row)",
                                      surrogate_, table_));
    }
    std::vector<std::string> names;
    std::vector<std::string> expressions;
    for (const auto& [name, expression] : values) {
      names.push_back(name);
      expressions.push_back(expression);
    }
    return connection_.Execute(fmt::format(R"(
        INSERT INTO {0} ({1}) SELECT {2} FROM {3} LEFT JOIN {0} AS d ON d.{4} = m.surrogate
        WHERE m.outcome IN ('inserted', 'versioned') ORDER BY s.akin_row)",
                                           table_, absl::StrJoin(names, ", "),
                                           absl::StrJoin(expressions, ", "), kInput, surrogate_));
  }

 private:
  using enum ColumnRole;

  std::string Latest(std::string_view outcome) const {
    return fmt::format("d.{} = m.surrogate AND m.outcome = '{}'", surrogate_, outcome);
  }

  Assignments FromInput(std::initializer_list<ColumnRole> roles) const {
    Assignments values;
    for (const Attribute& attribute : spec_.attributes) {
      const std::string name = sql_.Name(attribute.column);
      if (std::ranges::count(roles, attribute.role) > 0) values.emplace_back(name, "s." + name);
    }
    return values;
  }

  void KeepPrevious(Assignments& values) const {
    for (const Attribute& attribute : spec_.attributes) {
      if (!attribute.previous) continue;
      values.emplace_back(sql_.Name(*attribute.previous), sql_.NextPrevious(attribute));
    }
  }

  void Mark(const std::optional<sql::Column>& column, const char* given,
            Assignments& values) const {
    if (column) values.emplace_back(sql_.Name(*column), RunValue(given));
  }

  void MarkCurrent(Assignments& values) const {
    Mark(spec_.current_flag, "is_current", values);
    Mark(spec_.valid_to, "open_end", values);
    Mark(spec_.inferred_flag, "is_known", values);
  }

  Assignments Closing() const {
    Assignments values;
    Mark(spec_.current_flag, "is_old", values);
    Mark(spec_.valid_to, "ends", values);
    return values;
  }

  absl::Status Update(const Assignments& values, std::string_view from, const std::string& where) {
    if (values.empty()) return absl::OkStatus();
    return connection_.Execute(fmt::format("UPDATE {} AS d SET {} {} {} WHERE {}", table_,
                                           absl::StrJoin(values, ", ", absl::PairFormatter(" = ")),
                                           from.empty() ? "" : "FROM", from, where));
  }

  const Spec& spec_;
  sql::Connection& connection_;
  const SqlFragments sql_;
  const std::string table_;
  const std::string surrogate_;
};

}  // namespace

absl::StatusOr<std::map<std::string, uint64_t>> Merge(const Spec& spec,
                                                      sql::Connection& connection) {
  std::map<std::string, uint64_t> counts;
  AKIN_ASSIGN_OR_RETURN(
      const auto outcomes,
      connection.Fetch("SELECT outcome, count(*) FROM akin_changes GROUP BY outcome"));
  for (const auto& outcome : outcomes) counts[outcome[0]] = std::stoull(outcome[1]);

  Merger merger(spec, connection);
  AKIN_RETURN_IF_ERROR(merger.Fill());
  AKIN_RETURN_IF_ERROR(merger.Overwrite());
  // Closing comes before inserting, since an index may allow a key only one current row.
  AKIN_RETURN_IF_ERROR(merger.CloseVersioned());
  if (spec.close_missing) {
    AKIN_ASSIGN_OR_RETURN(counts["closed"], merger.CloseMissing());
  }
  AKIN_RETURN_IF_ERROR(merger.Insert());
  AKIN_RETURN_IF_ERROR(connection.Execute(
      "DROP TABLE akin_given; DROP TABLE akin_incoming; DROP TABLE akin_changes"));
  return counts;
}

}  // namespace akin::cleanse::dimension
