#include "index/store/row_file.h"

#include <map>
#include <string_view>

#include "base/status.h"
#include "index/store/cancellation.h"
#include "index/store/files.h"
#include "index/store/manifest_table.h"

namespace akin {
namespace {

// A rollback journal, unlike a write-ahead log, leaves every commit in the file itself, so no loss
// of another file can undo one. Removing the journal is the commit, and only EXTRA syncs that.
constexpr const char* kBegin = "PRAGMA synchronous = EXTRA; PRAGMA cell_size_check = ON; BEGIN";

// One bit turns a text into a blob of the same bytes, which sorts elsewhere.
constexpr std::string_view kSelectRows =
    "SELECT key, cells, iif(typeof(key) = 'text', checksum, 0) FROM rows";

constexpr size_t kRowsPerPoll = 1024;

std::string_view NullIfEmpty(std::string_view row) { return row.empty() ? std::string_view() : row; }

}  // namespace

absl::StatusOr<RowFile> RowFile::Open(const std::filesystem::path& path) {
  AKIN_ASSIGN_OR_RETURN(Database database, Database::Open(path));
  AKIN_RETURN_IF_ERROR(database.Execute(kBegin));
  AKIN_ASSIGN_OR_RETURN(Manifest manifest, ReadManifest(database, path.native()));
  return RowFile(path, std::move(database), std::move(manifest));
}

absl::StatusOr<bool> RowFile::NextRow(Statement& select) const {
  AKIN_ASSIGN_OR_RETURN(const bool found, select.Step());
  if (found && RowChecksum(select.Bytes(0), Row(select.Bytes(1))) != select.Integer(2)) {
    return Damaged(path_, "a row fails its checksum");
  }
  return found;
}

absl::StatusOr<Rows> RowFile::ReadRows(const Work& work) {
  AKIN_ASSIGN_OR_RETURN(Statement select,
                        database_.Prepare(fmt::format("{} ORDER BY key", kSelectRows)));
  Rows rows;
  uint64_t total = 0;
  while (rows.size() <= manifest_.row_count) {
    if (rows.size() % kRowsPerPoll == 0) AKIN_RETURN_IF_ERROR(CheckCancelled(work));
    AKIN_ASSIGN_OR_RETURN(const bool found, NextRow(select));
    if (!found) break;
    total += select.Integer(2);
    rows.Add(Row(select.Bytes(1)));
  }
  if (Tally{rows.size(), total} == tally()) return rows;
  return Damaged(path_, "its rows do not add up to their total");
}

absl::StatusOr<std::vector<RowChange>> RowFile::Compare(const Edits& edits, const Work& work) {
  AKIN_ASSIGN_OR_RETURN(
      Statement at_or_above,
      database_.Prepare(fmt::format("{} WHERE key >= ? ORDER BY key", kSelectRows)));
  AKIN_ASSIGN_OR_RETURN(
      Statement below,
      database_.Prepare(fmt::format("{} WHERE key < ? ORDER BY key DESC", kSelectRows)));
  std::vector<RowChange> changes;
  for (const auto& [key, after] : edits) {
    AKIN_RETURN_IF_ERROR(CheckCancelled(work));
    std::string before;
    at_or_above.BindText(key);
    AKIN_ASSIGN_OR_RETURN(const bool found, NextRow(at_or_above));
    if (found && at_or_above.Bytes(0) == key) {
      before = at_or_above.Bytes(1);
    } else {
      // A search that a damaged key leads astray ends next to that key. So a key is known to be
      // absent only if the rows on both sides of the gap are intact.
      below.BindText(key);
      AKIN_RETURN_IF_ERROR(NextRow(below).status());
      below.Reset();
    }
    at_or_above.Reset();
    if (before != after) changes.push_back({key, std::move(before), after});
  }
  return changes;
}

absl::StatusOr<Delta> RowFile::ChangesAfter(uint64_t number, Tally then) {
  AKIN_ASSIGN_OR_RETURN(
      Statement select,
      database_.Prepare("SELECT old_cells, new_cells FROM changes WHERE number > ?"));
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
  return Damaged(path_, "its log does not lead to its rows");
}

absl::Status RowFile::CheckStructure() {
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
  return Damaged(path_, "it fails its check of integrity");
}

absl::Status RowFile::Commit(std::span<const RowChange> changes, Manifest next) {
  AKIN_ASSIGN_OR_RETURN(Statement replace, database_.Prepare("REPLACE INTO rows VALUES (?, ?, ?)"));
  AKIN_ASSIGN_OR_RETURN(Statement remove, database_.Prepare("DELETE FROM rows WHERE key = ?"));
  AKIN_ASSIGN_OR_RETURN(Statement log, database_.Prepare("INSERT INTO changes VALUES (?, ?, ?)"));
  Tally now = tally();
  for (const auto& [key, before, after] : changes) {
    if (!before.empty()) now.Remove(key, Row(before));
    Statement& write = after.empty() ? remove : replace;
    write.BindText(key);
    if (!after.empty()) {
      now.Add(key, Row(after));
      write.BindBlob(after);
      write.BindInteger(RowChecksum(key, Row(after)));
    }
    AKIN_RETURN_IF_ERROR(write.Step().status());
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
