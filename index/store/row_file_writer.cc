#include "index/store/row_file_writer.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "index/store/cancellation.h"
#include "index/store/database.h"
#include "index/store/files.h"
#include "index/store/keys.h"
#include "index/store/manifest_table.h"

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
  key TEXT PRIMARY KEY, cells BLOB NOT NULL, checksum INTEGER NOT NULL) WITHOUT ROWID;
)";

// One statement for many rows keeps SQLite's cursor at the end of the tree between them.
constexpr size_t kRowsPerInsert = 256;

// Gives the sum of the checksums.
absl::StatusOr<uint64_t> InsertRows(Database& database, const Rows& rows,
                                    std::span<const KeyedRow> sorted, const Work& work) {
  uint64_t total = 0;
  for (const size_t count : {kRowsPerInsert, size_t{1}}) {
    // OR FAIL spares SQLite a statement journal.
    std::string sql = "INSERT OR FAIL INTO rows VALUES (?, ?, ?)";
    for (size_t i = 1; i < count; ++i) sql += ", (?, ?, ?)";
    AKIN_ASSIGN_OR_RETURN(Statement insert, database.Prepare(sql));
    for (; sorted.size() >= count; sorted = sorted.subspan(count)) {
      AKIN_RETURN_IF_ERROR(CheckCancelled(work));
      for (const KeyedRow& keyed : sorted.first(count)) {
        const uint64_t checksum = RowChecksum(keyed.key, rows[keyed.row]);
        total += checksum;
        insert.BindText(keyed.key);
        insert.BindBlob(rows[keyed.row].packed());
        insert.BindInteger(checksum);
      }
      AKIN_RETURN_IF_ERROR(insert.Step().status());
    }
  }
  return total;
}

}  // namespace

absl::StatusOr<Manifest> WriteRowFile(const std::filesystem::path& path, Manifest manifest,
                                      const Rows& rows, const Work& work) {
  AKIN_ASSIGN_OR_RETURN(const std::vector<KeyedRow> sorted, SortByKey(manifest.definition, rows));
  manifest.row_count = rows.size();
  manifest.compacted = manifest.last_change = 0;
  AKIN_ASSIGN_OR_RETURN(Database database, Database::Open(path, /*create=*/true));
  AKIN_RETURN_IF_ERROR(database.Execute(fmt::format(kSchema, kApplicationId, kFormat)));
  AKIN_ASSIGN_OR_RETURN(manifest.row_total, InsertRows(database, rows, sorted, work));
  AKIN_RETURN_IF_ERROR(WriteManifest(database, manifest));
  AKIN_RETURN_IF_ERROR(database.Execute("COMMIT"));
  AKIN_RETURN_IF_ERROR(Sync(path));
  return manifest;
}

}  // namespace akin
