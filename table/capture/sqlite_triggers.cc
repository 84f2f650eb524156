// SQLite has one writer at a time, so a change gets its number as it is made. The difficulty is
// REPLACE: before each write, the rows that it collides with are set aside in a table, and after
// it, those that are gone are recorded as deleted.
//
// The newest trigger fires first. So a trigger that the user adds later may change a row again
// before the first change is recorded. Then the nested changes are moved behind it.

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "base/status.h"
#include "fmt/format.h"
#include "table/capture/sqlite_keys.h"
#include "table/capture/triggers.h"

namespace akin::capture {
namespace {

// The ends of the triggers' names.
constexpr std::string_view kTriggers[] = {"before_insert", "before_update", "delete", "insert",
                                          "update"};

// Besides the colliding rows, their table has three rows that each hold a `position` in the log:
// where it ended before an insert, and before a change of key, and the first nested change.
constexpr int kEndBeforeInsert = -1;
constexpr int kEndBeforeRekey = -2;
constexpr int kFirstNested = -3;

// After a write, its trigger puts the new key in the row of its mark, and says whether the row is
// still `present`. The first trigger here then finds the first nested change of that key. While the
// row is present, a delete of its key was of an earlier row, by a trigger that ran before the
// write.
//
// The second gives that change and all later ones negative numbers, and puts them back at the end
// once the position is cleared.
//
// These are triggers of their own since one that reads the log is four times slower to add to it.
constexpr std::string_view kReorder = R"(
    INSERT INTO {colliding} (id) VALUES ({insert}), ({rekey}), ({nested});
    CREATE TRIGGER {find} AFTER UPDATE OF present ON {colliding}
    WHEN (SELECT max(number) FROM {log}) > NEW.position BEGIN
      UPDATE {colliding} SET position = (
        SELECT min(number) FROM {log} AS candidate
        WHERE number > NEW.position AND operation != 'I' AND {same_key}
          AND NOT (NEW.present AND EXISTS (
            SELECT 1 FROM {log} WHERE number >= candidate.number AND operation = 'D' AND {same_key})))
      WHERE id = {nested};
    END;
    CREATE TRIGGER {move} AFTER UPDATE OF position ON {colliding} WHEN NEW.id = {nested} BEGIN
      UPDATE {log} SET number = -number WHERE number >= NEW.position;
      UPDATE {log} SET number = (SELECT max(number) FROM {log}) + 1 - OLD.position - number
      WHERE number < 0 AND NEW.position IS NULL;
    END)";

// SQLite rewrites a trigger when a column is renamed, and this mark finds the column again.
std::string MarkedCell(const std::string& quoted, size_t slot) {
  return fmt::format("OLD.{}/*{}*/", quoted, CellName(slot));
}

class Sqlite final : public Triggers {
 public:
  using Triggers::Triggers;

  absl::Status CheckTable() override {
    AKIN_ASSIGN_OR_RETURN(const auto type,
                          database_.Fetch("SELECT type FROM pragma_table_list($1)", {table_.name}));
    if (type.empty() || type[0][0] == "table") return absl::OkStatus();
    return Invalid("{} is a {}, whose changes cannot be captured. Name an ordinary table.",
                   database_.address().Label(), type[0][0] == "view" ? "view" : "virtual table");
  }

  absl::StatusOr<std::string> Shape() override {
    AKIN_ASSIGN_OR_RETURN(const auto text, database_.Fetch(R"(
        SELECT max(sql) FROM sqlite_schema WHERE type = 'table' AND name = $1 COLLATE NOCASE)",
                                                           {table_.name}));
    return text[0][0];
  }

  absl::Status Begin() override { return database_.Begin(); }

  absl::Status CreateLog() override {
    return database_.Execute(fmt::format(
        "CREATE TABLE {} (number INTEGER PRIMARY KEY, made INTEGER DEFAULT ({}), operation TEXT)",
        Quoted("changes"), Now()));
  }

  absl::Status Create(const Watch& watch) override {
    AKIN_ASSIGN_OR_RETURN(const SqliteKeys keys, ReadSqliteKeys(database_, table_.name));
    AKIN_RETURN_IF_ERROR(Drop());
    AKIN_RETURN_IF_ERROR(database_.Execute(
        fmt::format("CREATE TABLE {} (id INTEGER PRIMARY KEY, position, present, cause, {}, {})",
                    Quoted("colliding"),
                    Join(keys.identity.size(), [](size_t i) { return fmt::format("i{}", i); }),
                    Join(watch.columns.size(), CellName))));
    const std::string same_key = Join(
        watch.key.size(),
        [&](size_t i) { return fmt::format("{0} IS NEW.{0}", CellName(watch.key[i])); }, " AND ");
    AKIN_RETURN_IF_ERROR(database_.Execute(fmt::format(
        kReorder, fmt::arg("colliding", Quoted("colliding")), fmt::arg("log", Quoted("changes")),
        fmt::arg("find", Quoted("find_nested")), fmt::arg("move", Quoted("move_nested")),
        fmt::arg("same_key", same_key), fmt::arg("insert", kEndBeforeInsert),
        fmt::arg("rekey", kEndBeforeRekey), fmt::arg("nested", kFirstNested))));
    for (const std::string& trigger : Write(watch, keys)) {
      AKIN_RETURN_IF_ERROR(database_.Execute(trigger));
    }
    for (size_t slot = 0; slot < watch.columns.size(); ++slot) {
      AKIN_RETURN_IF_ERROR(database_.Execute(
          fmt::format("INSERT INTO {} (slot, name) VALUES ({}, $1)", Quoted("columns"), slot),
          {watch.columns[slot]}));
    }
    return absl::OkStatus();
  }

  absl::Status Drop() override {
    for (const std::string_view trigger : kTriggers) {
      AKIN_RETURN_IF_ERROR(
          database_.Execute(fmt::format("DROP TRIGGER IF EXISTS {}", Quoted(trigger))));
    }
    return database_.Execute(fmt::format("DROP TABLE IF EXISTS {}", Quoted("colliding")));
  }

  absl::StatusOr<bool> Intact() override {
    AKIN_ASSIGN_OR_RETURN(const auto triggers, Installed());
    if (triggers.size() != std::size(kTriggers)) return false;
    // REPLACE may have deleted rows through a unique index that the triggers do not know.
    AKIN_ASSIGN_OR_RETURN(const SqliteKeys keys, ReadSqliteKeys(database_, table_.name));
    return std::ranges::all_of(keys.collisions, [&](const std::string& collision) {
      return absl::StrContains(triggers[0], fmt::format("WHERE ({})", collision));
    });
  }

  absl::StatusOr<bool> Match(const Watch& watch) override {
    AKIN_ASSIGN_OR_RETURN(const auto triggers, Installed());
    AKIN_ASSIGN_OR_RETURN(const SqliteKeys keys, ReadSqliteKeys(database_, table_.name));
    // The newest trigger fires first, and ours must see a row before another changes it again.
    AKIN_ASSIGN_OR_RETURN(const auto newer, database_.Fetch(R"(
        SELECT 1 FROM sqlite_schema
        WHERE type = 'trigger' AND tbl_name = $1 COLLATE NOCASE AND name NOT GLOB 'akin_capture_*'
          AND rowid > (SELECT rowid FROM sqlite_schema WHERE name = $2))",
                                                            {table_.name, Part("insert").name}));
    return newer.empty() && triggers == Write(watch, keys);
  }

  absl::StatusOr<std::vector<std::string>> Columns() override {
    AKIN_ASSIGN_OR_RETURN(const auto present, database_.Columns(table_));
    AKIN_ASSIGN_OR_RETURN(const auto triggers, Installed());
    const std::string text = fmt::to_string(fmt::join(triggers, ""));
    AKIN_ASSIGN_OR_RETURN(
        const auto recorded,
        database_.Fetch(fmt::format("SELECT name FROM {} ORDER BY slot", Quoted("columns"))));
    std::vector<std::string> names;
    for (const auto& row : recorded) {
      const auto marked = std::ranges::find_if(present, [&](const sql::Column& column) {
        return absl::StrContains(text, MarkedCell(database_.Quote(column.name), names.size()));
      });
      names.push_back(marked == present.end() ? row[0] : marked->name);
    }
    return names;
  }

  absl::Status Number() override { return absl::OkStatus(); }

  std::string Now() const override {
    return "CAST(round((julianday('now') - 2440587.5) * 86400000) AS INTEGER)";
  }
  // With no type, a cell keeps the value just as the table had it.
  std::string CellType() const override { return ""; }
  std::string Value(const std::string& cell, const sql::Column&) const override { return cell; }
  std::string Order() const override { return "number"; }
  std::string BeginNumbered() const override { return "BEGIN;"; }

 private:
  // The text of those of kTriggers that are on the table, in order.
  absl::StatusOr<std::vector<std::string>> Installed() {
    return database_.List(R"(
        SELECT sql FROM sqlite_schema
        WHERE type = 'trigger' AND tbl_name = $1 COLLATE NOCASE AND name GLOB $2 ORDER BY name)",
                          {table_.name, Part("*").name});
  }

  // The text of each of kTriggers.
  std::vector<std::string> Write(const Watch& watch, const SqliteKeys& keys) const {
    const size_t width = watch.columns.size();
    // Under its own name, a table called "new" would hide NEW.
    const std::string source = fmt::format("{} AS akin_row", table());
    const std::string colliding = Quoted("colliding");
    const auto column = [&](size_t slot) { return database_.Quote(watch.columns[slot]); };
    const auto of = [](std::string_view row, const SqliteKeys& keys) {
      return [row, &keys](size_t i) { return fmt::format("{}.{}", row, keys.identity[i].column); };
    };
    const auto aside = [&](size_t i) { return fmt::format("{}.i{}", colliding, i); };
    const auto own = [&](size_t i) { return keys.identity[i].column; };
    const auto same = [&](auto left, auto right) {
      return Join(
          keys.identity.size(),
          [&](size_t i) {
            return fmt::format("{} = {} COLLATE {}", left(i), right(i), keys.identity[i].collation);
          },
          " AND ");
    };
    const auto changed = [](size_t count, auto name) {
      return Join(
          count,
          [&](size_t i) {
            return fmt::format(
                "OLD.{0} IS NOT NEW.{0} COLLATE BINARY OR typeof(OLD.{0}) != typeof(NEW.{0})",
                name(i));
          },
          " OR ");
    };
    const std::string moved = changed(keys.inputs.size(), [&](size_t i) { return keys.inputs[i]; });
    const std::string rekeyed =
        changed(watch.key.size(), [&](size_t i) { return column(watch.key[i]); });

    const auto record = [&](std::string_view operation, const std::string& rest) {
      return fmt::format("  INSERT INTO {} (operation, {})\n    SELECT {}, {};\n",
                         Quoted("changes"), Join(width, CellName), operation, rest);
    };
    const std::string old_row = Join(width, [&](size_t i) { return MarkedCell(column(i), i); });
    const std::string log = Quoted("changes");
    const std::string stored = fmt::format("FROM {} WHERE {}", source, same(own, of("NEW", keys)));
    const auto record_new = [&](const std::string& operation) {
      const std::string nested = fmt::format(
          "EXISTS (SELECT 1 FROM {} WHERE id = {} AND position NOT NULL)", colliding, kFirstNested);
      const auto new_cell = [&](size_t i) { return fmt::format("NEW.{}", column(i)); };
      return record(operation,
                    fmt::format("{} {} AND NOT {}", Join(width, column), stored, nested)) +
             record(operation, fmt::format("{} WHERE {}", Join(width, new_cell), nested));
    };
    const auto forget = [&](const std::string& which) {
      return fmt::format("  DELETE FROM {} WHERE {};\n", colliding, which);
    };
    const auto set_aside = [&](char cause, const std::string& condition) {
      return fmt::format(
          "{}  INSERT INTO {}\n    {};\n", forget(fmt::format("cause = '{}'", cause)), colliding,
          Join(
              keys.collisions.size(),
              [&](size_t i) {
                return fmt::format("SELECT NULL, NULL, NULL, '{}', {}, {} FROM {} WHERE ({}){}",
                                   cause, Join(keys.identity.size(), own), Join(width, column),
                                   source, keys.collisions[i], condition);
              },
              "\n    UNION "));
    };
    const auto record_replaced = [&](const std::string& which) {
      return record("'D'", fmt::format("{} FROM {} WHERE {}\n      AND ({} OR NOT EXISTS (SELECT 1 "
                                       "FROM {} WHERE {}))",
                                       Join(width, CellName), colliding, which,
                                       same(aside, of("NEW", keys)), source, same(own, aside))) +
             forget(which);
    };
    const auto mark_end = [&](int mark, const std::string& condition) {
      return fmt::format(
          "  UPDATE {} SET position = (SELECT max(number) FROM {}) WHERE id = {} AND ({});\n",
          colliding, log, mark, condition);
    };
    const auto lift_nested = [&](int mark, const std::string& condition) {
      const auto copy = [&](size_t i) {
        return fmt::format("{} = NEW.{}", CellName(watch.key[i]), column(watch.key[i]));
      };
      const auto kept = [&](size_t i) {
        return fmt::format("{0} IS NEW.{0}", column(watch.key[i]));
      };
      return fmt::format(
          "  UPDATE {} SET {}, present = EXISTS (SELECT 1 {} AND {})\n    WHERE id = {} AND "
          "({});\n",
          colliding, Join(watch.key.size(), copy), stored, Join(watch.key.size(), kept, " AND "),
          mark, condition);
    };
    const std::string append_nested =
        fmt::format("  UPDATE {} SET position = NULL WHERE id = {} AND position NOT NULL;\n",
                    colliding, kFirstNested);
    const auto trigger = [&](size_t which, std::string_view event, const std::string& body,
                             const std::string& when = "") {
      return fmt::format("CREATE TRIGGER {} {} ON {}{} BEGIN\n{}END", Quoted(kTriggers[which]),
                         event, table(), when, body);
    };

    return {
        trigger(0, "BEFORE INSERT", set_aside('I', "") + mark_end(kEndBeforeInsert, "1")),
        trigger(1, "BEFORE UPDATE",
                set_aside('U', fmt::format(" AND NOT ({})", same(own, of("OLD", keys)))) +
                    mark_end(kEndBeforeRekey, rekeyed),
                fmt::format(" WHEN {} OR {}", moved, rekeyed)),
        // With recursive triggers on, REPLACE does fire this.
        trigger(2, "AFTER DELETE", forget(same(aside, of("OLD", keys))) + record("'D'", old_row)),
        trigger(3, "AFTER INSERT",
                lift_nested(kEndBeforeInsert, "1") + record_replaced("cause = 'I'") +
                    record_new("'I'") + append_nested),
        // An update that keeps the key records the row as it now is, which needs no reordering.
        trigger(4, "AFTER UPDATE",
                lift_nested(kEndBeforeRekey, rekeyed) +
                    record_replaced(fmt::format("cause = 'U' AND ({})", moved)) +
                    record("'D'", fmt::format("{} WHERE {}", old_row, rekeyed)) +
                    record_new(fmt::format("CASE WHEN {} THEN 'I' ELSE 'U' END", rekeyed)) +
                    append_nested),
    };
  }
};

}  // namespace

std::unique_ptr<Triggers> SqliteTriggers(sql::Connection& database, std::string prefix) {
  return std::make_unique<Sqlite>(database, sql::TableName{"", database.address().table.name},
                                  std::move(prefix));
}

}  // namespace akin::capture
