#include "index/store/row_file.h"

#include <map>
#include <string_view>

#include "base/cancellation.h"
#include "base/status.h"
#include "index/store/files.h"
#include "index/store/manifest_table.h"
#include "index/store/row_table.h"

namespace akin {
namespace {

// A new file needs no journal: nobody sees it until it is complete and synced.
constexpr std::string_view kSchema = R"(
PRAGMA page_size = 16384;
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
BEGIN;
PRAGMA application_id = {};
PRAGMA user_version = {};
CREATE TABLE manifest (
  id INTEGER PRIMARY KEY CHECK (id = 1), version INTEGER NOT NULL, row_count INTEGER NOT NULL,
  row_total INTEGER NOT NULL, compacted INTEGER NOT NULL, last_change INTEGER NOT NULL,
  definition TEXT NOT NULL, source BLOB NOT NULL, position BLOB NOT NULL,
  checksum INTEGER NOT NULL);
CREATE TABLE changes (number INTEGER PRIMARY KEY, old_cells BLOB, new_cells BLOB);
CREATE TABLE rows (
  key TEXT PRIMARY KEY, cells BLOB NOT NULL, next_key TEXT NOT NULL, checksum INTEGER NOT NULL
) WITHOUT ROWID;
)";

// A rollback journal, unlike a write-ahead log, leaves every commit in the file itself, so no loss
// of another file can undo one. Removing the journal is the commit, and only EXTRA syncs that.
constexpr const char* kBegin = "PRAGMA synchronous = EXTRA; PRAGMA cell_size_check = ON; BEGIN";

constexpr const char* kSelectChanges = "SELECT old_cells, new_cells FROM changes WHERE number > ?";

std::string_view NullIfEmpty(std::string_view row) {
  return row.empty() ? std::string_view() : row;
}

}  // namespace

absl::StatusOr<Manifest> RowFile::Create(Database database, Manifest manifest, const Rows& rows,
                                         const Work& work) {
  AKIN_ASSIGN_OR_RETURN(const std::vector<KeyedRow> sorted, SortByKey(manifest.definition, rows));
  manifest.row_count = rows.size();
  manifest.compacted = manifest.last_change = 0;
  AKIN_RETURN_IF_ERROR(database.Execute(fmt::format(kSchema, kApplicationId, kFormat)));
  AKIN_ASSIGN_OR_RETURN(manifest.row_total, InsertRows(database, rows, sorted, work));
  AKIN_RETURN_IF_ERROR(WriteManifest(database, manifest));
  AKIN_RETURN_IF_ERROR(database.Execute("COMMIT"));
  return manifest;
}

absl::StatusOr<RowFile> RowFile::Open(const std::filesystem::path& path) {
  AKIN_ASSIGN_OR_RETURN(Database database, Database::Open(path));
  AKIN_RETURN_IF_ERROR(database.Execute(kBegin));
  AKIN_ASSIGN_OR_RETURN(Manifest manifest, ReadManifest(database));
  return RowFile(std::move(database), std::move(manifest));
}

absl::StatusOr<Rows> RowFile::ReadRows(const Work& work) {
  return SelectRows(database_, tally(), work);
}

absl::StatusOr<std::vector<RowChange>> RowFile::Compare(const Edits& edits, const Work& work) {
  AKIN_ASSIGN_OR_RETURN(RowTable table, RowTable::Open(database_));
  std::vector<RowChange> changes;
  for (const auto& [key, after] : edits) {
    AKIN_RETURN_IF_ERROR(CheckCancelled(work));
    AKIN_ASSIGN_OR_RETURN(std::string before, table.Get(key));
    if (before != after) changes.push_back({key, std::move(before), after});
  }
  return changes;
}

absl::StatusOr<Delta> RowFile::ChangesAfter(uint64_t number, RowTally then) {
  AKIN_ASSIGN_OR_RETURN(Statement select, database_.Prepare(kSelectChanges));
  select.BindInteger(number);
  std::map<std::string, int> gains;
  while (true) {
    AKIN_ASSIGN_OR_RETURN(const bool found, select.Step());
    if (!found) break;
    --gains[std::string(select.Bytes(0))];
    ++gains[std::string(select.Bytes(1))];
  }
  gains.erase("");
  Delta delta;
  KeyReader key_of(manifest_.definition);
  for (const auto& [packed, gain] : gains) {
    const Row row(packed);
    if (gain < 0) {
      delta.removed.Add(row);
      then.Remove(key_of(row), row);
    } else if (gain > 0) {
      delta.added.Add(row);
      then.Add(key_of(row), row);
    }
  }
  if (then == tally()) return delta;
  return Damaged(database_.path(), "its log does not lead to its rows");
}

absl::Status RowFile::CheckStructure() {
  // Only a write shows some damage to the header. That this one is not allowed is no fault.
  if (absl::Status write = database_.Execute("DELETE FROM changes WHERE 0");
      absl::IsDataLoss(write)) {
    return write;
  }
  // SQLite's check passes a schema in which a column's name is damaged.
  AKIN_RETURN_IF_ERROR(database_.Prepare(kSelectChanges).status());
  AKIN_ASSIGN_OR_RETURN(
      Statement select,
      database_.Prepare(
          "SELECT *, (SELECT count(*) FROM changes) "
          "FROM pragma_integrity_check(1), pragma_application_id, pragma_user_version"));
  AKIN_RETURN_IF_ERROR(select.Step().status());
  if (select.Bytes(0) == "ok" && select.Integer(1) == kApplicationId &&
      select.Integer(2) == kFormat && select.Integer(3) == manifest_.pending()) {
    return absl::OkStatus();
  }
  return Damaged(database_.path(), "it fails its check of integrity");
}

absl::Status RowFile::Commit(std::span<const RowChange> changes, Manifest next) {
  AKIN_ASSIGN_OR_RETURN(RowTable table, RowTable::Open(database_));
  AKIN_ASSIGN_OR_RETURN(Statement log, database_.Prepare("INSERT INTO changes VALUES (?, ?, ?)"));
  RowTally now = tally();
  for (const auto& [key, before, after] : changes) {
    if (!before.empty()) now.Remove(key, Row(before));
    if (!after.empty()) now.Add(key, Row(after));
    AKIN_RETURN_IF_ERROR(table.Set(key, after));
    log.BindInteger(++next.last_change);
    log.BindBlob(NullIfEmpty(before));
    log.BindBlob(NullIfEmpty(after));
    AKIN_RETURN_IF_ERROR(log.Step().status());
  }
  next.row_count = now.count;
  next.row_total = now.total;
  AKIN_RETURN_IF_ERROR(WriteManifest(database_, next));
  AKIN_RETURN_IF_ERROR(database_.Execute("COMMIT"));
  manifest_ = std::move(next);
  return absl::OkStatus();
}

absl::Status RowFile::TrimLog(uint64_t number) {
  // Emptying the table is quicker, and takes a change whose number is damaged with it.
  AKIN_RETURN_IF_ERROR(
      database_.Execute(number == manifest_.last_change
                            ? "DELETE FROM changes"
                            : fmt::format("DELETE FROM changes WHERE number <= {}", number)));
  Manifest next = manifest_;
  next.compacted = number;
  return Commit({}, std::move(next));
}

}  // namespace akin
