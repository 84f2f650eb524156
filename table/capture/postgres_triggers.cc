// PostgreSQL's transactions commit in any order. If a trigger numbered each change, a low number
// could appear after a reader had passed it. So a change is recorded with no number, and readers,
// one at a time, number those that they can see. An open transaction delays only its own changes.

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "fmt/format.h"
#include "table/capture/postgres_function.h"
#include "table/capture/triggers.h"

namespace akin::capture {
namespace {

// Writers queue behind a lock that we wait for, so we never wait long.
constexpr std::string_view kShortLockTimeout = "SET LOCAL lock_timeout = '300ms';";

constexpr std::string_view kLogTables[] = {"changes", "subscribers", "columns"};

// The table $1 and its partitions, as `member`.
constexpr std::string_view kMembers = R"(
    (SELECT oid, relkind, relpersistence, relname, relnamespace, oid = to_regclass($1) AS root
     FROM pg_class
     WHERE oid = ANY (ARRAY(SELECT relid FROM pg_partition_tree(to_regclass($1)))
                      || to_regclass($1))) member)";

class Postgres final : public Triggers {
 public:
  using Triggers::Triggers;

  absl::Status CheckTable() override {
    AKIN_ASSIGN_OR_RETURN(const std::string reason, TableProperty(fmt::format(R"(
        SELECT max(CASE WHEN relkind IN ('v', 'm') THEN 'is a view'
                        WHEN relkind NOT IN ('r', 'p') THEN 'keeps its rows elsewhere'
                        WHEN relpersistence != 'p' THEN 'is unlogged'
                        WHEN relkind = 'r' AND oid IN (SELECT inhparent FROM pg_inherits)
                          THEN 'is inherited from' END) FROM {})",
                                                                              kMembers)));
    const std::string label = database_.address().Label();
    if (!reason.empty()) {
      return Invalid(
          "{} {}, so its changes cannot be captured. Name an ordinary or a partitioned "
          "table.",
          label, reason);
    }
    AKIN_ASSIGN_OR_RETURN(const std::string owner, TableProperty(R"(
        SELECT max(relowner::regrole::text) FROM pg_class
        WHERE oid = to_regclass($1) AND NOT pg_has_role(relowner, 'USAGE'))"));
    if (owner.empty()) return absl::OkStatus();
    return Error(absl::StatusCode::kPermissionDenied,
                 "only the owner of {} can capture its changes. Connect as {}, or as a member of "
                 "that role.",
                 label, owner);
  }

  absl::StatusOr<std::string> Shape() override {
    return TableProperty(R"(
        SELECT string_agg(attnum || ':' || xmin::text || coalesce(
          (SELECT string_agg(':' || enumlabel, '' ORDER BY enumsortorder) FROM pg_enum
           WHERE enumtypid = atttypid), ''), ' ' ORDER BY attnum)
        FROM pg_attribute WHERE attrelid = to_regclass($1) AND attnum > 0)");
  }

  absl::Status Begin() override {
    // The server ends a client that stalls with locks held.
    return database_.Execute(fmt::format(R"(
        BEGIN ISOLATION LEVEL READ COMMITTED;
        SET LOCAL idle_in_transaction_session_timeout = '5s';
        SELECT pg_advisory_xact_lock(hashtextextended({}, 0)))",
                                         Literal(Quoted("changes"))));
  }

  absl::Status CreateLog() override {
    return database_.Execute(fmt::format(R"(
        CREATE TABLE {} (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, number bigint UNIQUE,
                         made bigint DEFAULT {}, operation text))",
                                         Quoted("changes"), Now()));
  }

  // A publication of all tables, or of a schema, takes in every logged table. Its subscribers would
  // stop at the first change of a table that they lack.
  absl::Status ExcludeFromReplication() override {
    for (const std::string_view part : kLogTables) {
      AKIN_ASSIGN_OR_RETURN(const auto published,
                            database_.Fetch(R"(
          SELECT 1 FROM pg_publication_tables WHERE schemaname = $1 AND tablename = $2
            AND to_regclass($3) NOT IN (SELECT prrelid FROM pg_publication_rel))",
                                            {table_.schema, Part(part).name, Quoted(part)}));
      if (published.empty()) continue;
      AKIN_RETURN_IF_ERROR(database_.Execute(
          fmt::format("{} ALTER TABLE {} SET UNLOGGED", kShortLockTimeout, Quoted(part))));
    }
    return absl::OkStatus();
  }

  absl::Status Create(const Watch& watch) override {
    AKIN_RETURN_IF_ERROR(database_.Execute(
        fmt::format("{} LOCK {} IN SHARE ROW EXCLUSIVE MODE", kShortLockTimeout, table())));
    AKIN_RETURN_IF_ERROR(Drop());
    // The ids leave room for a change to be put before another. See postgres_function.cc.
    AKIN_RETURN_IF_ERROR(
        database_.Execute(fmt::format(R"(
        ALTER TABLE {0} ADD COLUMN IF NOT EXISTS replaced text, ALTER id SET INCREMENT BY 65536;
        CREATE INDEX IF NOT EXISTS {1} ON {0} (replaced) WHERE replaced IS NOT NULL)",
                                      Quoted("changes"), database_.Quote(Part("replaced").name))));
    for (size_t slot = 0; slot < watch.columns.size(); ++slot) {
      AKIN_RETURN_IF_ERROR(database_.Execute(fmt::format(R"(
          INSERT INTO {} SELECT {}, attname, attrelid || '.' || attnum FROM pg_attribute
          WHERE attrelid = to_regclass($1) AND attname = $2)",
                                                         Quoted("columns"), slot),
                                             {table(), watch.columns[slot]}));
    }
    AKIN_RETURN_IF_ERROR(CreateFunction(watch));
    AKIN_RETURN_IF_ERROR(CreateTrigger("row", "AFTER INSERT OR UPDATE OR DELETE", table(), "ROW"));
    // Partitions inherit a trigger for rows, but none for TRUNCATE.
    AKIN_ASSIGN_OR_RETURN(
        const auto leaves,
        database_.Fetch(fmt::format("SELECT oid::regclass FROM {} WHERE relkind = 'r'", kMembers),
                        {table()}));
    for (const auto& leaf : leaves) {
      AKIN_RETURN_IF_ERROR(CreateTrigger("truncate", "BEFORE TRUNCATE", leaf[0], "STATEMENT"));
    }
    AKIN_ASSIGN_OR_RETURN(const std::string checksum, TriggerChecksum());
    return database_.Execute(
        fmt::format("COMMENT ON FUNCTION {}() IS {}", Quoted("record"), Literal(checksum)));
  }

  absl::Status Drop() override {
    return database_.Execute(fmt::format("{} DROP FUNCTION IF EXISTS {}() CASCADE",
                                         kShortLockTimeout, Quoted("record")));
  }

  absl::StatusOr<bool> Intact() override {
    AKIN_ASSIGN_OR_RETURN(const std::string installed,
                          FunctionProperty("obj_description(oid, 'pg_proc')"));
    AKIN_ASSIGN_OR_RETURN(const std::string checksum, TriggerChecksum());
    if (installed.empty() || installed != checksum) return false;
    // A crash empties unlogged tables.
    AKIN_ASSIGN_OR_RETURN(const auto columns, database_.Fetch(fmt::format(
                                                  "SELECT 1 FROM {} LIMIT 1", Quoted("columns"))));
    return !columns.empty();
  }

  absl::StatusOr<bool> Match(const Watch& watch) override {
    AKIN_ASSIGN_OR_RETURN(const std::string installed, FunctionProperty("prosrc"));
    AKIN_ASSIGN_OR_RETURN(const std::string body, FunctionBody(watch));
    return installed == body;
  }

  absl::StatusOr<std::vector<std::string>> Columns() override {
    return database_.List(fmt::format("SELECT present FROM {} ORDER BY slot",
                                      PresentColumns(*this, "to_regclass($1)")),
                          {table()});
  }

  absl::Status Number() override {
    AKIN_ASSIGN_OR_RETURN(
        const auto last,
        database_.Fetch(fmt::format(
            "SELECT number FROM {} ORDER BY number DESC NULLS FIRST LIMIT 1", Quoted("changes"))));
    if (last.empty() || !last[0][0].empty()) return absl::OkStatus();
    // Sent as one, so that the server holds the lock for no longer than it works.
    return database_.Execute(
        fmt::format("BEGIN ISOLATION LEVEL READ COMMITTED; {} COMMIT", Numbering()));
  }

  std::string Now() const override {
    return "(date_part('epoch', clock_timestamp()) * 1000)::bigint";
  }
  std::string CellType() const override { return "text"; }
  std::string Value(const std::string& cell, const sql::Column& column) const override {
    return fmt::format("CAST({} AS {})", cell, column.type);
  }
  std::string Order() const override { return "number, id"; }
  // The locks come before the snapshot, which would not protect from TRUNCATE.
  std::string BeginNumbered() const override {
    return fmt::format("BEGIN ISOLATION LEVEL REPEATABLE READ; LOCK {} IN ACCESS SHARE MODE; {}",
                       table(), Numbering());
  }

 private:
  // The one value that a query about the table $1 gives.
  absl::StatusOr<std::string> TableProperty(const std::string& query) {
    AKIN_ASSIGN_OR_RETURN(const auto rows, database_.Fetch(query, {table()}));
    return rows.empty() ? "" : rows[0][0];
  }

  absl::StatusOr<std::string> FunctionProperty(std::string_view value) {
    AKIN_ASSIGN_OR_RETURN(
        const auto rows,
        database_.Fetch(
            fmt::format("SELECT max({}) FROM pg_proc WHERE oid = to_regproc($1)", value),
            {Quoted("record")}));
    return rows[0][0];
  }

  // Changes of one row are in the order of their ids, since each waited for the one before it.
  std::string Numbering() const {
    return fmt::format(R"(
        LOCK {0} IN EXCLUSIVE MODE;
        UPDATE {1} c SET number = fresh.number
        FROM (SELECT id, row_number() OVER (ORDER BY id) + (SELECT coalesce(max(number), 0) FROM {1})
              FROM {1} WHERE number IS NULL) fresh (id, number)
        WHERE c.id = fresh.id;)",
                       Quoted("subscribers"), Quoted("changes"));
  }

  // Differs once a trigger has gone or been disabled (ENABLE does not bring back ALWAYS), or a
  // partition has come or gone, with whatever rows it had.
  absl::StatusOr<std::string> TriggerChecksum() {
    return TableProperty(fmt::format(R"(
        SELECT md5(string_agg(entry, ' ' ORDER BY entry)) FROM (
          SELECT concat(tgtype, tgenabled, CASE WHEN NOT root THEN t.oid END,
                        relkind = 'r' AND EXISTS (SELECT FROM pg_inherits
                                                  WHERE inhparent = member.oid), relpersistence)
          FROM {} LEFT JOIN pg_trigger t ON tgrelid = member.oid AND tgfoid = to_regproc({})
        ) entries (entry))",
                                     kMembers, Literal(Quoted("record"))));
  }

  absl::StatusOr<std::string> FunctionBody(const Watch& watch) {
    // With this in the text, Match() fails once the recorded origins are out of date.
    AKIN_ASSIGN_OR_RETURN(const std::string origin, TableProperty(R"(
        SELECT attrelid || '.' || max(attnum) FROM pg_attribute WHERE attrelid = to_regclass($1)
        GROUP BY attrelid)"));
    AKIN_ASSIGN_OR_RETURN(
        const auto sequence,
        database_.List("SELECT pg_get_serial_sequence($1, 'id')", {Quoted("changes")}));
    return RecordingFunction(database_, *this, watch, origin, sequence[0]);
  }

  // It runs as the table's owner, so that a writer needs no rights on the log, and with this
  // session's formats, so that it writes values as a read of the table gives them.
  absl::Status CreateFunction(const Watch& watch) {
    AKIN_ASSIGN_OR_RETURN(const std::string body, FunctionBody(watch));
    AKIN_ASSIGN_OR_RETURN(
        const std::string owner,
        TableProperty("SELECT relowner::regrole FROM pg_class WHERE oid = to_regclass($1)"));
    std::string script = fmt::format(R"(
        CREATE FUNCTION {0}() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
        SET search_path = pg_catalog, pg_temp SET row_security = off
        SET DateStyle FROM CURRENT SET IntervalStyle FROM CURRENT SET TimeZone FROM CURRENT
        SET extra_float_digits FROM CURRENT SET bytea_output FROM CURRENT
        SET lc_monetary FROM CURRENT AS {1};
        REVOKE ALL ON FUNCTION {0}() FROM PUBLIC;
        ALTER FUNCTION {0}() OWNER TO {2};)",
                                     Quoted("record"), Literal(body), owner);
    for (const std::string_view part : kLogTables) {
      script += fmt::format("ALTER TABLE {} OWNER TO {};", Quoted(part), owner);
    }
    return database_.Execute(script);
  }

  // ALWAYS makes it fire for rows that arrive by replication too. Triggers fire in the order of
  // their names, and the ! puts this one before the user's.
  absl::Status CreateTrigger(std::string_view name, std::string_view event,
                             const std::string& table, std::string_view level) {
    return database_.Execute(fmt::format(R"(
        CREATE TRIGGER {0} {1} ON {2} FOR EACH {3} EXECUTE FUNCTION {4}();
        ALTER TABLE {2} ENABLE ALWAYS TRIGGER {0})",
                                         database_.Quote('!' + Part(name).name), event, table,
                                         level, Quoted("record")));
  }
};

}  // namespace

absl::StatusOr<std::unique_ptr<Triggers>> PostgresTriggers(sql::Connection& database,
                                                           std::string prefix) {
  AKIN_RETURN_IF_ERROR(database.Execute("SET lock_timeout = '15s'"));
  sql::TableName table = database.address().table;
  if (table.schema.empty()) {
    AKIN_ASSIGN_OR_RETURN(const auto schema, database.Fetch(R"(
        SELECT max(nspname) FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
        WHERE c.oid = coalesce(to_regclass($1), to_regclass($2)))",
                                                            {database.QuoteTable(table),
                                                             fmt::format("{}_changes", prefix)}));
    table.schema = schema[0][0];
  }
  return std::make_unique<Postgres>(database, std::move(table), std::move(prefix));
}

}  // namespace akin::capture
