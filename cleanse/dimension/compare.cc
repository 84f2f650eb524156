#include "cleanse/dimension/compare.h"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "base/status.h"
#include "cleanse/dimension/sql_fragments.h"

namespace akin::cleanse::dimension {
namespace {

using sql::Kind;

constexpr std::string_view kOpenEnd = "9999-12-31";

// The values for yes and no. A boolean takes 1 and 0 too.
std::vector<std::string> FlagValues(const sql::Column& flag) {
  if (flag.kind == Kind::kText || flag.kind == Kind::kAny) return {"Y", "N"};
  return {"1", "0"};
}

class Comparison {
 public:
  Comparison(const Spec& spec, sql::Connection& connection, std::span<const Place> places)
      : spec_(spec),
        connection_(connection),
        places_(places),
        sql_(spec, connection),
        table_(connection.QuoteTable(spec.table)),
        surrogate_(sql_.Name(spec.surrogate)) {}

  absl::Status StageGiven() {
    std::vector<sql::Column> columns;
    std::vector<std::string> values;
    const auto give = [&](const char* name, const sql::Column& like, std::string_view value) {
      columns.push_back({name, like.type, like.kind});
      values.emplace_back(value);
    };
    const bool timed = spec_.valid_from &&
                       absl::StrContains(absl::AsciiStrToLower(spec_.valid_from->type), "time");
    const std::string now =
        absl::FormatTime(timed ? "%F %T" : "%F", absl::Now(), absl::LocalTimeZone());
    const std::string& date = spec_.date.empty() ? now : spec_.date;
    give("moment", {.type = "text"}, date.size() == kOpenEnd.size() ? date + " 00:00:00" : date);
    if (spec_.valid_from) {
      AKIN_ASSIGN_OR_RETURN(const bool loaded, AnyRow(fmt::format("NOT {}", sql_.IsInferred())));
      give("starts", *spec_.valid_from,
           loaded || spec_.first_date.empty() ? date : spec_.first_date);
      give("ends", *spec_.valid_to, date);
      give("open_end", *spec_.valid_to, kOpenEnd);
    }
    if (const auto& flag = spec_.current_flag) {
      flag_values_ = spec_.current_values.empty() ? FlagValues(*flag) : spec_.current_values;
      give("is_current", *flag, flag_values_[0]);
      give("is_old", *flag, flag_values_[1]);
    }
    if (const auto& flag = spec_.inferred_flag) give("is_known", *flag, FlagValues(*flag)[1]);
    const sql::Parameters cells(values.begin(), values.end());
    return Stage("akin_given", columns,
                 [row = sql::Row(cells)]() mutable { return std::exchange(row, {}); });
  }

  absl::Status CheckTable() {
    const std::string table = spec_.table.Label();
    AKIN_ASSIGN_OR_RETURN(const auto unnumbered,
                          connection_.List(fmt::format(
                              "SELECT count(*) - count(DISTINCT {}) FROM {}", surrogate_, table_)));
    if (unnumbered[0] != "0") {
      return Invalid("\"{}\" is NULL or repeated in {}. Give each row a number of its own.",
                     spec_.surrogate.name, table);
    }
    if (!spec_.current_flag) return absl::OkStatus();
    AKIN_ASSIGN_OR_RETURN(
        const bool strange,
        AnyRow(fmt::format("NOT coalesce({0} = {1} OR {0} = {2}, {3})",
                           sql_.Stored(*spec_.current_flag), RunValue("is_current"),
                           RunValue("is_old"), sql_.IsInferred())));
    if (!strange) return absl::OkStatus();
    return Invalid("\"{}\" of {} is not always {} or {}. Correct it, or give `current_values`.",
                   spec_.current_flag->name, table, flag_values_[0], flag_values_[1]);
  }

  absl::Status StageInput(const sql::RowFeed& rows) {
    std::vector<sql::Column> columns = {{"akin_row", "integer PRIMARY KEY", Kind::kInteger}};
    for (const Attribute& attribute : spec_.attributes) columns.push_back(attribute.column);
    uint64_t count = 0;
    std::string number;
    std::vector<std::string_view> cells;
    const absl::Status staged = Stage("akin_incoming", columns, [&]() -> absl::StatusOr<sql::Row> {
      AKIN_ASSIGN_OR_RETURN(const sql::Row row, rows());
      if (row.empty()) return row;
      cells = {number = std::to_string(count++)};
      for (const Attribute& attribute : spec_.attributes) cells.push_back(row[attribute.input]);
      return sql::Row(cells);
    });
    AKIN_RETURN_IF_ERROR(Locate(staged));

    const std::string keys = connection_.QuoteNames(std::span(columns).subspan(
        1, std::ranges::count(spec_.attributes, ColumnRole::kKey, &Attribute::role)));
    AKIN_RETURN_IF_ERROR(Index("akin_incoming", {keys}));
    AKIN_ASSIGN_OR_RETURN(const auto twins, connection_.Fetch(fmt::format(
                                                "SELECT min(akin_row), max(akin_row) FROM "
                                                "akin_incoming GROUP BY {} HAVING count(*) > 1 "
                                                "ORDER BY 1 LIMIT 1",
                                                keys)));
    if (twins.empty()) return absl::OkStatus();
    return Invalid("{} and {} have the same key. Give each member one row.", Where(twins[0][0]),
                   Where(twins[0][1]));
  }

  absl::Status Classify() {
    // The surrogate is taken from the table for its type, without which SQLite would use no index.
    AKIN_RETURN_IF_ERROR(connection_.Execute(fmt::format(
        R"(
        CREATE TEMPORARY TABLE akin_changes AS
        SELECT s.akin_row, d.{surrogate} AS surrogate, m.currents, m.later,
          CASE WHEN m.surrogate IS NULL THEN 'inserted'
               WHEN {inferred} THEN 'filled'
               WHEN {fixed} THEN 'rejected'
               WHEN m.currents = 0 OR {history} THEN 'versioned'
               WHEN {others} THEN 'updated'
               ELSE 'unchanged' END AS outcome
        FROM akin_incoming AS s
        LEFT JOIN (
          SELECT s.akin_row,
            coalesce(max(CASE WHEN {current} THEN d.{surrogate} END), max(d.{surrogate})) AS surrogate,
            count(CASE WHEN {current} THEN 1 END) AS currents,
            count(CASE WHEN {later} THEN 1 END) AS later
          FROM {table} AS d JOIN akin_incoming AS s ON {same_key}
          GROUP BY s.akin_row) AS m ON m.akin_row = s.akin_row
        LEFT JOIN {table} AS d ON d.{surrogate} = m.surrogate)",
        fmt::arg("table", table_), fmt::arg("surrogate", surrogate_),
        fmt::arg("same_key", sql_.SameKey()), fmt::arg("current", sql_.IsCurrent()),
        fmt::arg("later", sql_.IsDatedAfterTheRun()), fmt::arg("inferred", sql_.IsInferred()),
        fmt::arg("fixed", sql_.AnyDiffers({ColumnRole::kFixed})),
        fmt::arg("history", sql_.AnyDiffers({ColumnRole::kHistory})),
        fmt::arg("others", sql_.AnyDiffers({ColumnRole::kOverwrite, ColumnRole::kOverwriteAll,
                                            ColumnRole::kPrevious})))));
    AKIN_RETURN_IF_ERROR(Index("akin_changes", {"surrogate", "akin_row"}));
    AKIN_RETURN_IF_ERROR(
        Forbid("m.currents > 1", "its key has several current rows in the table. Leave one."));
    return Forbid(
        "m.later > 0 AND m.outcome = 'versioned'",
        "its member has a row that starts or ends after the run's date. Give a later `date`.");
  }

  absl::StatusOr<std::vector<uint64_t>> Rejected(bool may_reject) {
    AKIN_ASSIGN_OR_RETURN(
        const auto rows,
        connection_.List(
            "SELECT akin_row FROM akin_changes WHERE outcome = 'rejected' ORDER BY akin_row"));
    std::vector<uint64_t> positions(rows.size());
    std::ranges::transform(rows, positions.begin(),
                           [](const std::string& row) { return std::stoull(row); });
    if (may_reject || positions.empty()) return positions;
    for (const Attribute& attribute : spec_.attributes) {
      if (attribute.role != ColumnRole::kFixed) continue;
      AKIN_RETURN_IF_ERROR(Forbid(fmt::format(R"(m.outcome = 'rejected' AND m.akin_row IN (
                           SELECT s.akin_row FROM {} AS d JOIN akin_changes AS m ON d.{} = m.surrogate
                           JOIN akin_incoming AS s ON s.akin_row = m.akin_row WHERE {}))",
                                              table_, surrogate_, sql_.Differs(attribute.column)),
                                  fmt::format("\"{}\" is fixed, but has changed. Correct it, or "
                                              "send such rows to `on_fixed_change`.",
                                              attribute.column.name)));
    }
    return absl::InternalError("a row was rejected for no column.");
  }

 private:
  std::string Where(const std::string& row) const { return places_[std::stoull(row)].ToString(); }

  absl::StatusOr<bool> AnyRow(const std::string& condition) {
    AKIN_ASSIGN_OR_RETURN(
        const auto rows,
        connection_.List(fmt::format("SELECT 1 FROM {} AS d WHERE {} LIMIT 1", table_, condition)));
    return !rows.empty();
  }

  // Fails at the first row of akin_changes, `m`, that meets `condition`.
  absl::Status Forbid(const std::string& condition, const std::string& complaint) {
    AKIN_ASSIGN_OR_RETURN(const auto first,
                          connection_.List(fmt::format(
                              "SELECT min(akin_row) FROM akin_changes AS m WHERE {}", condition)));
    return first[0].empty() ? absl::OkStatus() : Invalid("{}: {}", Where(first[0]), complaint);
  }

  absl::Status Stage(const std::string& name, std::span<const sql::Column> columns,
                     const sql::RowFeed& rows) {
    const auto define = [&](std::string* out, const sql::Column& column) {
      *out +=
          fmt::format("{} {}", sql_.Name(column), column.kind == Kind::kAny ? "text" : column.type);
    };
    AKIN_RETURN_IF_ERROR(connection_.Execute(
        fmt::format("CREATE TEMPORARY TABLE {} ({})", name, absl::StrJoin(columns, ", ", define))));
    return connection_.Load({.name = name}, columns, rows);
  }

  // What keeps joins from taking quadratic time: statistics, and for SQLite an index.
  absl::Status Index(const std::string& table, const std::vector<std::string>& keys) {
    for (size_t i = 0; i < keys.size() && connection_.dialect() == sql::Dialect::kSqlite; ++i) {
      AKIN_RETURN_IF_ERROR(
          connection_.Execute(fmt::format("CREATE INDEX {0}_{1} ON {0} ({2})", table, i, keys[i])));
    }
    return connection_.Execute(fmt::format("ANALYZE {}", table));
  }

  // Puts the user's place and table in an error that ends "row 7 to akin_incoming."
  absl::Status Locate(const absl::Status& status) const {
    std::string message(status.message());
    const size_t end = message.rfind(" to akin_incoming");
    const size_t start = message.rfind(" row ", end);
    if (end == std::string::npos || start == std::string::npos) return status;
    const uint64_t row = std::strtoull(message.c_str() + start + 5, nullptr, 10);
    if (row == 0 || row > places_.size()) return status;
    return Error(status.code(), "{} {} to {}.", message.substr(0, start),
                 places_[row - 1].ToString(), spec_.table.Label());
  }

  const Spec& spec_;
  sql::Connection& connection_;
  const std::span<const Place> places_;
  const SqlFragments sql_;
  const std::string table_;
  const std::string surrogate_;
  std::vector<std::string> flag_values_;
};

}  // namespace

absl::StatusOr<std::vector<uint64_t>> Compare(const Spec& spec, sql::Connection& connection,
                                              const sql::RowFeed& rows,
                                              std::span<const Place> places, bool may_reject) {
  Comparison comparison(spec, connection, places);
  AKIN_RETURN_IF_ERROR(comparison.StageGiven());
  AKIN_RETURN_IF_ERROR(comparison.CheckTable());
  AKIN_RETURN_IF_ERROR(comparison.StageInput(rows));
  AKIN_RETURN_IF_ERROR(comparison.Classify());
  return comparison.Rejected(may_reject);
}

}  // namespace akin::cleanse::dimension
