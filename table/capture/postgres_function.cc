#include "table/capture/postgres_function.h"

#include <cstddef>

#include "absl/strings/str_replace.h"
#include "fmt/format.h"

namespace akin::capture {
namespace {

// format() gives what a client would be sent, which a cast to text does not always.
constexpr std::string_view kCellText = "CASE WHEN num_nulls({0}) = 0 THEN format('%s', {0}) END";

// The usual path names the columns. If ALTER TABLE has broken that, the names are looked up for
// each row, and if even that fails, a gap is recorded: the user's write goes through regardless.
// Rows are recorded outside the blocks that catch errors, since a write in one costs a transaction
// id.
//
// This runs at the end of a statement, by when a user's trigger may have changed the row again.
// That nested change is recorded first, and says which version of the row it `replaced`. The change
// that made that version then takes an id just below. The setting akin.nested tells the versions of
// one transaction from others, and spares a transaction without nested changes the search.
constexpr std::string_view kFunction = R"(
-- Made for {origin}.
DECLARE
  was text[];
  became text[];
  image text;
  nested text := current_setting('akin.nested', true);
  old_version text;
  successor bigint;
BEGIN
  IF to_regclass({log_text}) IS NULL THEN RETURN NULL; END IF;
  IF TG_OP = 'TRUNCATE' THEN
    PERFORM set_config('akin.nested', '', true);
    BEGIN
      EXECUTE format('INSERT INTO %s (operation, {cells}) SELECT ''D'', %s FROM ONLY %s r',
                     {log_text}, ({present_image}), TG_RELID::regclass);
      -- At a stricter level, TRUNCATE also removes rows that this transaction cannot see.
      IF current_setting('transaction_isolation') LIKE 'read %' THEN RETURN NULL; END IF;
    EXCEPTION WHEN OTHERS THEN
    END;
    INSERT INTO {log} (operation) VALUES ('G');
    RETURN NULL;
  END IF;
  BEGIN
    IF TG_OP != 'INSERT' THEN was := ARRAY[{old_image}]; END IF;
    IF TG_OP != 'DELETE' THEN became := ARRAY[{new_image}]; END IF;
  EXCEPTION WHEN OTHERS THEN
    BEGIN
      image := format('SELECT ARRAY[%s]::text[] FROM (SELECT ($1).*) r', ({present_image}));
      IF TG_OP != 'INSERT' THEN EXECUTE image INTO was USING OLD; END IF;
      IF TG_OP != 'DELETE' THEN EXECUTE image INTO became USING NEW; END IF;
    EXCEPTION WHEN OTHERS THEN
      INSERT INTO {log} (operation) VALUES ('G');
      RETURN NULL;
    END;
  END;
  IF TG_OP != 'INSERT' AND pg_trigger_depth() > 1 THEN
    IF coalesce(nested, '') = '' THEN
      nested := set_config('akin.nested', date_part('epoch', clock_timestamp())::text, true);
    END IF;
    old_version := concat_ws(' ', txid_current(), nested, pg_relation_filenode(TG_RELID), OLD.ctid);
  END IF;
  IF TG_OP != 'DELETE' AND nested != '' THEN
    UPDATE {log} SET replaced = NULL
    WHERE replaced = concat_ws(' ', txid_current(), nested, pg_relation_filenode(TG_RELID), NEW.ctid)
    RETURNING id INTO successor;
  END IF;
  IF TG_OP = 'UPDATE' AND {same_key} THEN
    INSERT INTO {log} (id, replaced, operation, {cells}) OVERRIDING SYSTEM VALUE
    VALUES (coalesce(successor - 1, {next_id}), old_version, 'U', {new_cells});
    RETURN NULL;
  END IF;
  IF TG_OP != 'INSERT' THEN
    INSERT INTO {log} (id, replaced, operation, {cells}) OVERRIDING SYSTEM VALUE
    VALUES (coalesce(successor - 2, {next_id}), old_version, 'D', {old_cells});
  END IF;
  IF TG_OP != 'DELETE' THEN
    INSERT INTO {log} (id, operation, {cells}) OVERRIDING SYSTEM VALUE
    VALUES (coalesce(successor - 1, {next_id}), 'I', {new_cells});
  END IF;
  RETURN NULL;
END
)";

}  // namespace

std::string Literal(const std::string& text) {
  return fmt::format("E'{}'", absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"'", "''"}}));
}

std::string PresentColumns(const Triggers& triggers, std::string_view relation) {
  return fmt::format(R"((SELECT slot, (
        SELECT attname FROM pg_attribute
        WHERE attrelid IN ({0}, pg_partition_root({0})) AND NOT attisdropped
          AND (attname = c.name OR attrelid || '.' || attnum = c.origin)
        ORDER BY attname != c.name LIMIT 1) AS present FROM {1} c) slots)",
                     relation, triggers.Quoted("columns"));
}

std::string RecordingFunction(const sql::Connection& database, const Triggers& triggers,
                              const Watch& watch, const std::string& origin,
                              const std::string& sequence) {
  const size_t width = watch.columns.size();
  const auto image = [&](std::string_view row) {
    return Join(width, [&](size_t i) {
      return fmt::format(kCellText, fmt::format("{}.{}", row, database.Quote(watch.columns[i])));
    });
  };
  const auto cells = [&](std::string_view array) {
    return Join(width, [&](size_t i) { return fmt::format("{}[{}]", array, i + 1); });
  };
  const std::string present_image = fmt::format(
      "SELECT string_agg(coalesce(replace({}, '@', 'r.' || quote_ident(present)), 'NULL'), ', ' "
      "ORDER BY slot) FROM {}",
      Literal(fmt::format(kCellText, '@')), PresentColumns(triggers, "TG_RELID"));
  const std::string same_key = Join(
      watch.key.size(),
      [&](size_t i) {
        return fmt::format("was[{0}] IS NOT DISTINCT FROM became[{0}]", watch.key[i] + 1);
      },
      " AND ");
  return fmt::format(kFunction, fmt::arg("origin", origin),
                     fmt::arg("next_id", fmt::format("nextval({})", Literal(sequence))),
                     fmt::arg("log", triggers.Quoted("changes")),
                     fmt::arg("log_text", Literal(triggers.Quoted("changes"))),
                     fmt::arg("cells", Join(width, CellName)), fmt::arg("old_image", image("OLD")),
                     fmt::arg("new_image", image("NEW")), fmt::arg("old_cells", cells("was")),
                     fmt::arg("new_cells", cells("became")),
                     fmt::arg("present_image", present_image), fmt::arg("same_key", same_key));
}

}  // namespace akin::capture
