#include "index/store/row_file.h"

#include <map>
#include <string_view>

#include "base/cancellation.h"
#include "base/status.h"
#include "index/store/files.h"

namespace akin {
namespace {

// A new file needs no journal: nobody sees it until it is complete and synced.
constexpr std::string_view kFormat1 = R"(
PRAGMA page_size = 16384;
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
BEGIN;
PRAGMA application_id = {};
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

// A new file takes this step too, so that it cannot differ from an upgraded one.
constexpr const char* kToFormat2 = R"(
PRAGMA user_version = 2;
ALTER TABLE manifest ADD entry_count INTEGER NOT NULL DEFAULT 0;
ALTER TABLE manifest ADD entry_total INTEGER NOT NULL DEFAULT 0;
ALTER TABLE manifest ADD entity_count INTEGER NOT NULL DEFAULT 0;
ALTER TABLE manifest ADD decision_count INTEGER NOT NULL DEFAULT 0;
CREATE TABLE entries (
  key BLOB PRIMARY KEY, cells BLOB NOT NULL, next_key BLOB NOT NULL, checksum INTEGER NOT NULL
) WITHOUT ROWID;
)";

// A rollback journal, unlike a write-ahead log, leaves every commit in the file itself, so no loss
// of another file can undo one. Removing the journal is the commit, and only EXTRA syncs that.
constexpr const char* kBegin = "PRAGMA synchronous = EXTRA; PRAGMA cell_size_check = ON; BEGIN";

constexpr const char* kSelectChanges = "SELECT old_cells, new_cells FROM changes WHERE number > ?";

std::string_view NullIfEmpty(std::string_view row) {
  return row.empty() ? std::string_view() : row;
}

void NoteResolution(const Resolution& resolution, TableTally entries, Manifest& manifest) {
  manifest.entry_count = entries.count;
  manifest.entry_total = entries.total;
  manifest.entity_count = resolution.entity_count();
  manifest.decision_count = resolution.decision_count();
}

// Into an empty table.
absl::Status FillEntries(Database& database, const Resolution& resolution, Manifest& manifest,
                         const Work& work) {
  const auto each = [&](LinkedTable::Visit add) { return resolution.ForEachEntry(add); };
  AKIN_ASSIGN_OR_RETURN(const TableTally entries,
                        LinkedTable::Fill(database, LinkedTable::kEntries, each, work));
  NoteResolution(resolution, entries, manifest);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Manifest> RowFile::Create(Database database, Manifest manifest, const Rows& rows,
                                         const Resolution& resolution, const Work& work) {
  AKIN_ASSIGN_OR_RETURN(const std::vector<KeyedRow> sorted, SortByKey(manifest.definition, rows));
  manifest.compacted = manifest.last_change = 0;
  AKIN_RETURN_IF_ERROR(database.Execute(fmt::format(kFormat1, kApplicationId) + kToFormat2));
  AKIN_RETURN_IF_ERROR(FillEntries(database, resolution, manifest, work));
  const auto each = [&](LinkedTable::Visit add) -> absl::Status {
    for (const KeyedRow& row : sorted) AKIN_RETURN_IF_ERROR(add(row.key, rows[row.row].packed()));
    return absl::OkStatus();
  };
  AKIN_ASSIGN_OR_RETURN(const TableTally tally,
                        LinkedTable::Fill(database, LinkedTable::kRows, each, work));
  manifest.row_count = tally.count;
  manifest.row_total = tally.total;
  AKIN_RETURN_IF_ERROR(WriteManifest(database, manifest));
  AKIN_RETURN_IF_ERROR(database.Execute("COMMIT"));
  return manifest;
}

absl::StatusOr<RowFile> RowFile::Open(const std::filesystem::path& path) {
  AKIN_ASSIGN_OR_RETURN(Database database, Database::Open(path));
  AKIN_RETURN_IF_ERROR(database.Execute(kBegin));
  AKIN_ASSIGN_OR_RETURN(StoredManifest stored, ReadManifest(database));
  return RowFile(std::move(database), std::move(stored));
}

absl::StatusOr<Rows> RowFile::ReadRows(const Work& work) {
  Rows rows;
  const auto add = [&](std::string_view /*key*/, std::string_view packed) {
    rows.Add(Row(packed));
    return absl::OkStatus();
  };
  AKIN_RETURN_IF_ERROR(
      LinkedTable::Scan(database_, LinkedTable::kRows, manifest_.rows(), add, work));
  return rows;
}

absl::StatusOr<Resolution> RowFile::ReadResolution(const Work& work) {
  absl::StatusOr<Resolution> resolution =
      Resolution::Load([&](LinkedTable::Visit visit) { return ScanEntries(visit, work); });
  if (!absl::IsDataLoss(resolution.status())) return resolution;
  return ResolutionLost(database_.path());
}

absl::Status RowFile::CheckEntries(const Work& work) {
  return ScanEntries([](std::string_view, std::string_view) { return absl::OkStatus(); }, work);
}

absl::Status RowFile::CheckEntities(const Rows& rows, const Resolution& resolution) const {
  const size_t expected = manifest_.definition.entities ? rows.size() : 0;
  size_t members = 0;
  for (const EntityId entity : resolution.Entities()) members += resolution.KeysOf(entity).size();
  size_t placed = 0;
  KeyReader key_of(manifest_.definition);
  for (size_t i = 0; i < expected; ++i) placed += resolution.EntityOf(key_of(rows[i])) != 0 ? 1 : 0;
  if (members == expected && placed == expected) return absl::OkStatus();
  return Damaged(database_.path(), "its entities are not those of its rows");
}

absl::StatusOr<std::vector<RowChange>> RowFile::Compare(const Edits& edits, const Work& work) {
  AKIN_ASSIGN_OR_RETURN(LinkedTable table, LinkedTable::Open(database_, LinkedTable::kRows));
  std::vector<RowChange> changes;
  for (const auto& [key, after] : edits) {
    AKIN_RETURN_IF_ERROR(CheckCancelled(work));
    AKIN_ASSIGN_OR_RETURN(std::string before, table.Get(key));
    if (before != after) changes.push_back({key, std::move(before), after});
  }
  return changes;
}

absl::StatusOr<Delta> RowFile::ChangesAfter(uint64_t number, TableTally then) {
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
      then.Remove(key_of(row), packed);
    } else if (gain > 0) {
      delta.added.Add(row);
      then.Add(key_of(row), packed);
    }
  }
  if (then == manifest_.rows()) return delta;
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
      database_.Prepare("SELECT *, (SELECT count(*) FROM changes) "
                        "FROM pragma_integrity_check, pragma_application_id, pragma_user_version"));
  AKIN_RETURN_IF_ERROR(select.Step().status());
  if (select.Bytes(0) == "ok" && select.Integer(1) == kApplicationId &&
      select.Integer(2) == format_ && select.Integer(3) == manifest_.pending()) {
    return absl::OkStatus();
  }
  return Damaged(database_.path(), "it fails its check of integrity");
}

absl::Status RowFile::Commit(std::span<const RowChange> changes, const Resolved* resolved,
                             Manifest next) {
  AKIN_RETURN_IF_ERROR(Upgrade());
  AKIN_ASSIGN_OR_RETURN(LinkedTable table, LinkedTable::Open(database_, LinkedTable::kRows));
  AKIN_ASSIGN_OR_RETURN(Statement log, database_.Prepare("INSERT INTO changes VALUES (?, ?, ?)"));
  TableTally rows = manifest_.rows();
  for (const auto& [key, before, after] : changes) {
    AKIN_RETURN_IF_ERROR(table.Set(key, after, rows));
    log.BindInteger(++next.last_change);
    log.BindBlob(NullIfEmpty(before));
    log.BindBlob(NullIfEmpty(after));
    AKIN_RETURN_IF_ERROR(log.Step().status());
  }
  next.row_count = rows.count;
  next.row_total = rows.total;
  if (resolved != nullptr && !resolved->entries.empty()) {
    AKIN_ASSIGN_OR_RETURN(table, LinkedTable::Open(database_, LinkedTable::kEntries));
    TableTally entries = manifest_.entries();
    for (const auto& [key, value] : resolved->entries) {
      AKIN_RETURN_IF_ERROR(table.Set(key, value, entries));
    }
    NoteResolution(resolved->resolution, entries, next);
  }
  return CommitManifest(std::move(next));
}

absl::Status RowFile::CommitResolution(const Resolution& resolution, Manifest next,
                                       const Work& work) {
  AKIN_RETURN_IF_ERROR(Upgrade());
  AKIN_RETURN_IF_ERROR(database_.Execute("DELETE FROM entries"));
  AKIN_RETURN_IF_ERROR(FillEntries(database_, resolution, next, work));
  return CommitManifest(std::move(next));
}

absl::Status RowFile::TrimLog(uint64_t number) {
  // Emptying the table is quicker, and takes a change whose number is damaged with it.
  AKIN_RETURN_IF_ERROR(
      database_.Execute(number == manifest_.last_change
                            ? "DELETE FROM changes"
                            : fmt::format("DELETE FROM changes WHERE number <= {}", number)));
  Manifest next = manifest_;
  next.compacted = number;
  return Commit({}, nullptr, std::move(next));
}

absl::Status RowFile::ScanEntries(LinkedTable::Visit visit, const Work& work) {
  if (format_ == 1) return absl::OkStatus();
  return LinkedTable::Scan(database_, LinkedTable::kEntries, manifest_.entries(), visit, work);
}

// It is part of the transaction, so a crash leaves the one format or the other.
absl::Status RowFile::Upgrade() {
  if (format_ == kFormat) return absl::OkStatus();
  AKIN_RETURN_IF_ERROR(database_.Execute(kToFormat2));
  format_ = kFormat;
  return FillEntries(database_, Resolution(), manifest_, {});
}

absl::Status RowFile::CommitManifest(Manifest next) {
  AKIN_RETURN_IF_ERROR(WriteManifest(database_, next));
  AKIN_RETURN_IF_ERROR(database_.Execute("COMMIT"));
  manifest_ = std::move(next);
  return absl::OkStatus();
}

}  // namespace akin
