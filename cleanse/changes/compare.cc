#include "cleanse/changes/compare.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/str_join.h"
#include "base/null.h"
#include "base/status.h"
#include "cleanse/run/input.h"
#include "table/core/grid.h"

namespace akin::cleanse {
namespace {

constexpr std::string_view kCompare = R"(
    CREATE INDEX IF NOT EXISTS known_key ON known ({key});
    INSERT INTO pending (operation, time, {cells})
      SELECT 'delete', '{time}', {cells} FROM known k
      WHERE NOT EXISTS (SELECT 1 FROM present p WHERE ({p_key}) = ({k_key})) ORDER BY id;
    INSERT INTO pending (operation, time, {cells})
      SELECT iif(k.id IS NULL, 'insert', 'update'), '{time}', {p_cells}
      FROM present p LEFT JOIN known k ON ({p_key}) = ({k_key})
      WHERE k.id IS NULL OR ({p_cells}) IS NOT ({k_cells}) ORDER BY p.rowid;
    DELETE FROM known WHERE ({key}) IN (SELECT {key} FROM pending WHERE number > {last});
    INSERT INTO known ({cells})
      SELECT {cells} FROM pending WHERE number > {last} AND operation != 'delete';
    DROP TABLE present)";

std::string List(const std::vector<sql::Column>& columns, std::string_view table = "") {
  return absl::StrJoin(columns, ", ", [&](std::string* out, const sql::Column& column) {
    out->append(table).append(column.name);
  });
}

absl::Status Load(TableReader& table, const std::vector<size_t>& key, State& state,
                  Progress& progress) {
  AKIN_RETURN_IF_ERROR(state.database().Execute(fmt::format(
      "CREATE TEMP TABLE present AS SELECT {} FROM known LIMIT 0", List(state.columns()))));
  const RowSource rows = AllRowsOf(table, progress, "comparing");
  uint64_t count = 0;
  return state.database().Load({"", "present"}, state.columns(), [&]() -> absl::StatusOr<Cells> {
    AKIN_ASSIGN_OR_RETURN(const Cells row, rows());
    if (row.empty()) return row;
    ++count;
    if (std::ranges::any_of(key, [&](size_t i) { return IsNull(row[i]); }) ||
        std::ranges::all_of(key, [&](size_t i) { return IsBlank(row[i]); })) {
      return Invalid("{}: the row has no key. Fill it in, or name other columns as `key`.",
                     table.Place(count));
    }
    return row;
  });
}

}  // namespace

absl::Status CompareWithState(TableReader& table, const std::vector<size_t>& key, State& state,
                              const Job& job) {
  AKIN_RETURN_IF_ERROR(Load(table, key, state, job.session().progress));
  sql::Connection& database = state.database();
  AKIN_ASSIGN_OR_RETURN(
      const auto sizes,
      database.Fetch("SELECT (SELECT count(*) FROM known), (SELECT count(*) FROM present)"));
  AKIN_RETURN_IF_ERROR(
      job.CheckSourceIsWhole("the last run", std::stoull(sizes[0][0]), std::stoull(sizes[0][1])));
  const std::vector<sql::Column>& cells = state.columns();
  std::vector<sql::Column> keys(key.size());
  std::ranges::transform(key, keys.begin(), [&](size_t i) { return cells[i]; });

  AKIN_RETURN_IF_ERROR(
      database.Execute(fmt::format("CREATE INDEX present_key ON present ({})", List(keys))));
  AKIN_ASSIGN_OR_RETURN(const auto twice, database.Fetch(fmt::format(
                                              "SELECT min(rowid), max(rowid) FROM present GROUP BY "
                                              "{} HAVING count(*) > 1 ORDER BY 2 LIMIT 1",
                                              List(keys))));
  if (!twice.empty()) {
    return Invalid("{} has the same key as {}. Remove one of them, or add a column to `key`.",
                   table.Place(std::stoull(twice[0][1])), table.Place(std::stoull(twice[0][0])));
  }

  AKIN_ASSIGN_OR_RETURN(const auto last,
                        database.Fetch("SELECT coalesce(max(number), 0) FROM pending"));
  return database.Execute(
      fmt::format(kCompare, fmt::arg("time", TimeNow()), fmt::arg("last", last[0][0]),
                  fmt::arg("key", List(keys)), fmt::arg("p_key", List(keys, "p.")),
                  fmt::arg("k_key", List(keys, "k.")), fmt::arg("cells", List(cells)),
                  fmt::arg("p_cells", List(cells, "p.")), fmt::arg("k_cells", List(cells, "k."))));
}

}  // namespace akin::cleanse
