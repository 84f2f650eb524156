#include "table/capture/change_log.h"

#include <xxhash.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "absl/strings/ascii.h"
#include "base/null.h"
#include "base/status.h"
#include "table/capture/copy.h"
#include "table/sql/address.h"

namespace akin::capture {
namespace {

using namespace std::chrono_literals;

constexpr size_t kBatchBytes = 16 << 20;
// Rows to delete in one transaction. SQLite's other writers wait for it.
constexpr int kPrunedAtOnce = 20000;
// For how long to keep trying for a lock on a busy table.
constexpr auto kLockTimeout = 8s;

absl::StatusOr<Position> QueryPosition(sql::Connection& database, const std::string& query) {
  AKIN_ASSIGN_OR_RETURN(const auto rows, database.Fetch(query));
  if (rows.empty()) return Position{};
  return Position{std::stoll(rows[0][0]), std::stoll(rows[0][1])};
}

}  // namespace

Cells CopyCells(sql::Row row) {
  Cells cells(row.size());
  for (size_t i = 0; i < row.size(); ++i) {
    if (!IsNull(row[i])) cells[i] = row[i];
  }
  return cells;
}

absl::StatusOr<std::unique_ptr<ChangeLog>> ChangeLog::Open(const std::string& table,
                                                           std::string_view purpose) {
  sql::Address address;
  if (sql::IsAddress(table)) {
    AKIN_ASSIGN_OR_RETURN(address, sql::ParseAddress(table));
  }
  if (address.table.name.empty() || address.dialect == sql::Dialect::kOdbc) {
    return Invalid(
        "the changes of {} cannot be captured. Name a table of SQLite or PostgreSQL, "
        "such as sqlite:shop.db#customers.",
        sql::WithoutPassword(table));
  }
  const bool sqlite = address.dialect == sql::Dialect::kSqlite;
  // A hash, since a name may be as long as the database allows.
  const std::string identity = fmt::format(
      "{}\n{}", sqlite ? absl::AsciiStrToLower(address.table.name) : address.table.name, purpose);
  const std::string prefix =
      fmt::format("akin_capture_{:016x}", XXH3_64bits(identity.data(), identity.size()));

  AKIN_ASSIGN_OR_RETURN(auto database, sql::Connect(address, sql::Access::kWrite));
  AKIN_ASSIGN_OR_RETURN(auto triggers, sqlite ? SqliteTriggers(*database, prefix)
                                              : PostgresTriggers(*database, prefix));
  return std::unique_ptr<ChangeLog>(new ChangeLog(std::move(database), std::move(triggers)));
}

absl::Status ChangeLog::CheckTable() {
  AKIN_RETURN_IF_ERROR(database_->ExistingColumns(database_->address().table).status());
  return triggers_->CheckTable();
}

absl::Status ChangeLog::Subscribe(const std::string& name, const Watch& watch,
                                  std::optional<std::chrono::seconds> retention) {
  AKIN_RETURN_IF_ERROR(CheckTable());
  return Transact([&]() -> absl::Status {
    AKIN_RETURN_IF_ERROR(Install(watch));
    return database_->Execute(
        fmt::format(R"(
            INSERT INTO {} VALUES ($1, (SELECT coalesce(max(number), 1) FROM {}), {}, {})
            ON CONFLICT (name) DO UPDATE SET seen = excluded.seen, patience = excluded.patience)",
                    triggers_->Quoted("subscribers"), triggers_->Quoted("changes"),
                    triggers_->Now(), retention ? std::to_string(*retention / 1ms) : "NULL"),
        {name});
  });
}

absl::Status ChangeLog::Unsubscribe(const std::string& name) {
  return Transact([&]() -> absl::Status {
    AKIN_ASSIGN_OR_RETURN(const bool exists, Exists());
    if (!exists) return absl::OkStatus();
    // Subscribers that are past their retention do not keep the log: they may be dead, and then
    // nobody would prune it. One that was only idle will read the table again.
    const std::string subscribers = triggers_->Quoted("subscribers");
    AKIN_ASSIGN_OR_RETURN(
        const auto others,
        database_->Fetch(
            fmt::format(
                "SELECT 1 FROM {} WHERE name != $1 AND (patience IS NULL OR seen + patience > {})",
                subscribers, triggers_->Now()),
            {name}));
    if (!others.empty()) {
      return database_->Execute(fmt::format("DELETE FROM {} WHERE name = $1", subscribers), {name});
    }
    AKIN_RETURN_IF_ERROR(triggers_->Drop());
    return database_->Execute(fmt::format("DROP TABLE {}; DROP TABLE {}; DROP TABLE {}",
                                          subscribers, triggers_->Quoted("changes"),
                                          triggers_->Quoted("columns")));
  });
}

absl::StatusOr<bool> ChangeLog::Intact() {
  AKIN_ASSIGN_OR_RETURN(const bool exists, Exists());
  return exists ? triggers_->Intact() : false;
}

absl::StatusOr<Position> ChangeLog::End() {
  AKIN_RETURN_IF_ERROR(triggers_->Number());
  return QueryPosition(*database_, LastChange());
}

absl::StatusOr<Batch> ChangeLog::Read(const std::string& name, Position after, size_t limit) {
  return Select(name, after, limit,
                fmt::format("number BETWEEN {} AND {}", after.number, after.number + limit));
}

absl::StatusOr<Batch> ChangeLog::Preview(const std::string& name, Position after, size_t limit) {
  return Select(name, after, limit, fmt::format("(number >= {} OR number IS NULL)", after.number));
}

absl::StatusOr<Batch> ChangeLog::Select(const std::string& name, Position after, size_t limit,
                                        const std::string& condition) {
  AKIN_ASSIGN_OR_RETURN(const bool exists, Exists());
  if (!exists) return HistoryLostError();
  Batch batch;
  AKIN_ASSIGN_OR_RETURN(batch.columns, triggers_->Columns());
  if (batch.columns.empty()) return HistoryLostError();
  // The first row is the change at `after`, which proves in the same read that none was pruned.
  AKIN_ASSIGN_OR_RETURN(
      const auto cursor,
      database_->Query(
          fmt::format(R"(
      SELECT number, made, operation, {} FROM {}
      WHERE {} AND EXISTS (SELECT 1 FROM {} WHERE name = $1) ORDER BY {} LIMIT {})",
                      Join(batch.columns.size(), CellName), triggers_->Quoted("changes"), condition,
                      triggers_->Quoted("subscribers"), triggers_->Order(), limit + 1),
          {name}));
  const auto made = [&] { return std::stoll(std::string(cursor->row()[1])); };
  AKIN_ASSIGN_OR_RETURN(const bool found, cursor->Next());
  if (!found || cursor->row()[0] != std::to_string(after.number) || made() != after.made) {
    return HistoryLostError();
  }
  for (size_t bytes = 0; bytes < kBatchBytes;) {
    AKIN_ASSIGN_OR_RETURN(const bool has_row, cursor->Next());
    if (!has_row) {
      batch.more = batch.changes.size() == limit;
      return batch;
    }
    const sql::Row row = cursor->row();
    batch.changes.push_back(
        {{++after.number, made()}, static_cast<Operation>(row[2][0]), CopyCells(row.subspan(3))});
    for (const std::string_view cell : row) bytes += sizeof(Cells::value_type) + cell.size();
  }
  batch.more = true;
  return batch;
}

absl::StatusOr<bool> ChangeLog::HasGap(Position after) {
  AKIN_ASSIGN_OR_RETURN(
      const auto gaps,
      database_->Fetch(fmt::format(
          "SELECT 1 FROM {} WHERE operation = 'G' AND (number > {} OR number IS NULL) LIMIT 1",
          triggers_->Quoted("changes"), after.number)));
  return !gaps.empty();
}

absl::Status ChangeLog::Acknowledge(const std::string& name, Position position) {
  AKIN_RETURN_IF_ERROR(Transact([&]() -> absl::Status {
    AKIN_RETURN_IF_ERROR(Read(name, position, 0).status());
    const std::string subscribers = triggers_->Quoted("subscribers");
    AKIN_RETURN_IF_ERROR(
        database_->Execute(fmt::format("UPDATE {} SET number = {}, seen = {} WHERE name = $1",
                                       subscribers, position.number, triggers_->Now()),
                           {name}));
    return database_->Execute(
        fmt::format(R"(
        DELETE FROM {0} AS s WHERE name != $1 AND seen + patience <= {2}
          AND (SELECT made FROM {1} c WHERE c.number = s.number + 1) + patience <= {2})",
                    subscribers, triggers_->Quoted("changes"), triggers_->Now()),
        {name});
  }));
  return Prune();
}

absl::StatusOr<std::unique_ptr<TableReader>> ChangeLog::Copy(
    const std::vector<std::string>& columns) {
  AKIN_ASSIGN_OR_RETURN(auto database, sql::Connect(database_->address(), sql::Access::kWrite));
  AKIN_RETURN_IF_ERROR(database->Execute(CopyStatement(*database, triggers_->table(), columns)));
  return ReadCopy(std::move(database));
}

absl::StatusOr<Snapshot> ChangeLog::TakeSnapshot(const std::vector<std::string>& columns) {
  AKIN_ASSIGN_OR_RETURN(auto database, sql::Connect(database_->address(), sql::Access::kWrite));
  AKIN_RETURN_IF_ERROR(database->Execute(fmt::format(
      "{} {}; CREATE TEMP TABLE akin_capture_end AS {}; COMMIT", triggers_->BeginNumbered(),
      CopyStatement(*database, triggers_->table(), columns), LastChange())));
  Snapshot snapshot;
  AKIN_ASSIGN_OR_RETURN(snapshot.position,
                        QueryPosition(*database, "SELECT * FROM akin_capture_end"));
  AKIN_ASSIGN_OR_RETURN(snapshot.rows, ReadCopy(std::move(database)));
  return snapshot;
}

absl::StatusOr<bool> ChangeLog::Exists() {
  AKIN_ASSIGN_OR_RETURN(const auto columns, database_->Columns(triggers_->Part("changes")));
  return !columns.empty();
}

absl::Status ChangeLog::Transact(const std::function<absl::Status()>& action) {
  const auto deadline = std::chrono::steady_clock::now() + kLockTimeout;
  while (true) {
    absl::Status status = triggers_->Begin();
    if (status.ok()) status = action();
    if (status.ok()) status = database_->Commit();
    if (status.ok() || !database_->Rollback().ok() || !absl::IsUnavailable(status)) return status;
    if (std::chrono::steady_clock::now() > deadline) return status;
    std::this_thread::sleep_for(500ms);
  }
}

absl::Status ChangeLog::Install(const Watch& watch) {
  AKIN_ASSIGN_OR_RETURN(const bool exists, Exists());
  if (!exists) {
    AKIN_RETURN_IF_ERROR(triggers_->CreateLog());
    AKIN_RETURN_IF_ERROR(database_->Execute(fmt::format(R"(
        CREATE TABLE IF NOT EXISTS {} (name text PRIMARY KEY, number bigint, seen bigint, patience bigint);
        CREATE TABLE IF NOT EXISTS {} (slot integer PRIMARY KEY, name text, origin text))",
                                                        triggers_->Quoted("subscribers"),
                                                        triggers_->Quoted("columns"))));
  }
  AKIN_RETURN_IF_ERROR(triggers_->ExcludeFromReplication());
  AKIN_ASSIGN_OR_RETURN(const bool intact, triggers_->Intact());
  AKIN_ASSIGN_OR_RETURN(const bool match, triggers_->Match(watch));
  if (exists && intact && match) return absl::OkStatus();

  AKIN_ASSIGN_OR_RETURN(const auto recorded, triggers_->Columns());
  AKIN_RETURN_IF_ERROR(
      database_->Execute(fmt::format("DELETE FROM {}", triggers_->Quoted("columns"))));
  AKIN_RETURN_IF_ERROR(triggers_->Create(watch));
  AKIN_RETURN_IF_ERROR(Rearrange(recorded, watch.columns));
  if (exists && intact) return absl::OkStatus();
  return database_->Execute(
      fmt::format("INSERT INTO {} (operation) VALUES ('G')", triggers_->Quoted("changes")));
}

absl::Status ChangeLog::Rearrange(const std::vector<std::string>& from,
                                  const std::vector<std::string>& to) {
  const std::string log = triggers_->Quoted("changes");
  AKIN_ASSIGN_OR_RETURN(const auto present, database_->Columns(triggers_->Part("changes")));
  for (size_t slot = 0; slot < to.size(); ++slot) {
    if (std::ranges::count(present, CellName(slot), &sql::Column::name) > 0) continue;
    AKIN_RETURN_IF_ERROR(database_->Execute(fmt::format("ALTER TABLE {} ADD COLUMN {} {}", log,
                                                        CellName(slot), triggers_->CellType())));
  }
  // Slots past the end of `from` are NULL already.
  if (from.size() <= to.size() && std::equal(from.begin(), from.end(), to.begin())) {
    return absl::OkStatus();
  }
  const auto assignment = [&](size_t slot) {
    const auto source = slot < to.size() ? std::ranges::find(from, to[slot]) : from.end();
    return fmt::format("{} = {}", CellName(slot),
                       source == from.end() ? "NULL" : CellName(source - from.begin()));
  };
  return database_->Execute(
      fmt::format("UPDATE {} SET {}", log, Join(std::max(from.size(), to.size()), assignment)));
}

absl::Status ChangeLog::Prune() {
  const std::string log = triggers_->Quoted("changes");
  const std::string first = fmt::format("(SELECT min(number) FROM {})", log);
  const std::string needed =
      fmt::format("(SELECT min(number) FROM {})", triggers_->Quoted("subscribers"));
  while (true) {
    AKIN_RETURN_IF_ERROR(database_->Execute(
        fmt::format("DELETE FROM {0} WHERE number >= {1} AND number < {1} + {2} AND number < {3}",
                    log, first, kPrunedAtOnce, needed)));
    AKIN_ASSIGN_OR_RETURN(const auto left,
                          database_->Fetch(fmt::format("SELECT 1 WHERE {} < {}", first, needed)));
    if (left.empty()) return absl::OkStatus();
    std::this_thread::sleep_for(20ms);  // SQLite's writers poll for the lock, and do not queue.
  }
}

absl::Status ChangeLog::HistoryLostError() const {
  return Error(absl::StatusCode::kOutOfRange,
               "the changes of {} are no longer all known, so it has to be read again.",
               database_->address().Label());
}

std::string ChangeLog::LastChange() const {
  return fmt::format("SELECT number, made FROM {0} WHERE number = (SELECT max(number) FROM {0})",
                     triggers_->Quoted("changes"));
}

}  // namespace akin::capture
