#include "index/store/row_file.h"

#include <xxhash.h>

#include <algorithm>
#include <span>
#include <tuple>

#include "base/status.h"
#include "index/store/database.h"
#include "index/store/definition_json.h"
#include "index/store/files.h"

namespace akin {
namespace {

constexpr uint64_t kFormat = 1;

// A new file needs no journal: nobody sees it until it is complete and synced.
constexpr std::string_view kSchema = R"(
PRAGMA page_size = 16384;
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA application_id = 0x616b696e;
PRAGMA user_version = {};
CREATE TABLE manifest (
  id INTEGER PRIMARY KEY CHECK (id = 1), version INTEGER NOT NULL, row_count INTEGER NOT NULL,
  row_total INTEGER NOT NULL, definition TEXT NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE rows (
  key TEXT PRIMARY KEY, cells BLOB NOT NULL, checksum INTEGER NOT NULL) WITHOUT ROWID;
)";

// One statement for many rows keeps SQLite's cursor at the end of the tree between them.
constexpr size_t kRowsPerInsert = 256;

uint64_t Checksum(uint64_t version, const Manifest& manifest, std::string_view json) {
  const std::string text =
      fmt::format("{} {} {} {}", version, manifest.row_count, manifest.row_total, json);
  return XXH3_64bits(text.data(), text.size());
}

uint64_t RowChecksum(std::string_view key, std::string_view cells) {
  return XXH3_64bits_withSeed(cells.data(), cells.size(), XXH3_64bits(key.data(), key.size()));
}

absl::Status WriteManifest(Database& database, const Manifest& manifest) {
  AKIN_ASSIGN_OR_RETURN(Statement replace,
                        database.Prepare("REPLACE INTO manifest VALUES (1, ?, ?, ?, ?, ?)"));
  const std::string json = ToJson(manifest.definition);
  replace.BindInteger(manifest.version);
  replace.BindInteger(manifest.row_count);
  replace.BindInteger(manifest.row_total);
  replace.BindText(json);
  replace.BindInteger(Checksum(manifest.version, manifest, json));
  return replace.Step().status();
}

struct KeyedRow {
  KeyedRow(std::string_view key, size_t row) : key(key), row(row) {
    for (size_t i = 0; i < sizeof prefix; ++i) {
      prefix = prefix << 8 | (i < key.size() ? static_cast<unsigned char>(key[i]) : 0);
    }
  }

  bool operator<(const KeyedRow& other) const {
    return std::tie(prefix, key, row) < std::tie(other.prefix, other.key, other.row);
  }

  // The key's first bytes, which settle most comparisons without a cache miss.
  uint64_t prefix = 0;
  std::string_view key;
  size_t row;
};

// Sorting brings repeated keys together, and lets SQLite append.
absl::StatusOr<std::vector<KeyedRow>> SortByKey(const Definition& definition, const Rows& rows) {
  const size_t position =
      std::ranges::find(definition.header, definition.key) - definition.header.begin();
  std::vector<KeyedRow> sorted;
  sorted.reserve(rows.size());
  std::vector<std::string_view> cells;
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i].Unpack(cells);
    if (cells.size() != definition.header.size()) {
      return Invalid("reference row {}: give {} values, not {}.", i + 1, definition.header.size(),
                     cells.size());
    }
    if (cells[position].find_first_not_of(" \t\r\n") == std::string_view::npos) {
      return Invalid("reference row {}: the key \"{}\" is blank. Give every row a key.", i + 1,
                     definition.key);
    }
    sorted.emplace_back(cells[position], i);
  }
  std::stable_sort(sorted.begin(), sorted.end());  // Merging is quick on keys that come in runs.
  const auto twin = std::ranges::adjacent_find(sorted, [](const KeyedRow& a, const KeyedRow& b) {
    return a.prefix == b.prefix && a.key == b.key;
  });
  if (twin == sorted.end()) return sorted;
  return Invalid(
      "reference row {}: the key \"{}\" is a duplicate of that at reference row {}. Remove one of "
      "the rows, or choose a column that is unique.",
      twin[1].row + 1, definition.key, twin[0].row + 1);
}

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
      if (work.cancelled && work.cancelled()) {
        return absl::CancelledError("the request was cancelled.");
      }
      for (size_t i = 0; i < count; ++i) {
        const std::string_view cells = rows[sorted[i].row].packed();
        const uint64_t checksum = RowChecksum(sorted[i].key, cells);
        total += checksum;
        insert.BindText(sorted[i].key);
        insert.BindBlob(cells);
        insert.BindInteger(checksum);
      }
      AKIN_RETURN_IF_ERROR(insert.Step().status());
    }
  }
  return total;
}

absl::Status CheckFormat(Database& database, const std::filesystem::path& path) {
  AKIN_ASSIGN_OR_RETURN(Statement pragma, database.Prepare("PRAGMA user_version"));
  AKIN_RETURN_IF_ERROR(pragma.Step().status());
  if (pragma.Integer(0) <= kFormat) return absl::OkStatus();
  return Error(absl::StatusCode::kFailedPrecondition,
               "{} has format {}, and this release reads up to {}. Use a newer akin.",
               path.native(), pragma.Integer(0), kFormat);
}

}  // namespace

uint64_t Manifest::Fingerprint() const {
  Definition untuned = definition;
  untuned.calibration.clear();
  return Checksum(0, *this, ToJson(untuned));
}

absl::StatusOr<Manifest> WriteRowFile(const std::filesystem::path& path, Definition definition,
                                      uint64_t version, const Rows& rows, const Work& work) {
  AKIN_ASSIGN_OR_RETURN(const std::vector<KeyedRow> sorted, SortByKey(definition, rows));
  Manifest manifest{std::move(definition), version, rows.size()};
  AKIN_ASSIGN_OR_RETURN(Database database, Database::Open(path, /*create=*/true));
  AKIN_RETURN_IF_ERROR(database.Execute(fmt::format(kSchema, kFormat) + "BEGIN"));
  AKIN_ASSIGN_OR_RETURN(manifest.row_total, InsertRows(database, rows, sorted, work));
  AKIN_RETURN_IF_ERROR(WriteManifest(database, manifest));
  AKIN_RETURN_IF_ERROR(database.Execute("COMMIT"));
  AKIN_RETURN_IF_ERROR(Sync(path));
  return manifest;
}

absl::StatusOr<Manifest> ReadManifest(const std::filesystem::path& path) {
  AKIN_ASSIGN_OR_RETURN(Database database, Database::Open(path));
  AKIN_RETURN_IF_ERROR(CheckFormat(database, path));
  AKIN_ASSIGN_OR_RETURN(
      Statement select,
      database.Prepare("SELECT version, row_count, row_total, definition, checksum FROM manifest"));
  AKIN_ASSIGN_OR_RETURN(const bool found, select.Step());
  if (!found) return Damaged(path.native(), "it has no manifest");
  Manifest manifest{
      .version = select.Integer(0), .row_count = select.Integer(1), .row_total = select.Integer(2)};
  if (Checksum(manifest.version, manifest, select.Bytes(3)) != select.Integer(4)) {
    return Damaged(path.native(), "its manifest fails its checksum");
  }
  absl::StatusOr<Definition> definition = DefinitionFromJson(select.Bytes(3));
  if (!definition.ok()) return Damaged(path.native(), "its definition cannot be read");
  manifest.definition = *std::move(definition);
  return manifest;
}

absl::Status UpdateManifest(const std::filesystem::path& path, const Manifest& manifest) {
  AKIN_ASSIGN_OR_RETURN(Database database, Database::Open(path));
  // Removing the journal is the commit, and only EXTRA syncs the removal.
  AKIN_RETURN_IF_ERROR(database.Execute("PRAGMA synchronous = EXTRA"));
  return WriteManifest(database, manifest);
}

absl::StatusOr<Rows> ReadRows(const std::filesystem::path& path, const Manifest& manifest) {
  AKIN_ASSIGN_OR_RETURN(Database database, Database::Open(path));
  AKIN_ASSIGN_OR_RETURN(Statement select,
                        database.Prepare("SELECT key, cells, checksum FROM rows ORDER BY key"));
  Rows rows;
  uint64_t total = 0;
  while (rows.size() <= manifest.row_count) {
    AKIN_ASSIGN_OR_RETURN(const bool more, select.Step());
    if (!more) break;
    const std::string_view encoded = select.Bytes(1);
    const uint64_t checksum = RowChecksum(select.Bytes(0), encoded);
    if (checksum != select.Integer(2)) {
      return Damaged(path.native(), "a row fails its checksum");
    }
    total += checksum;
    rows.Add(Row(encoded));
  }
  if (rows.size() == manifest.row_count && total == manifest.row_total) return rows;
  return Damaged(path.native(), "its rows do not add up to their total");
}

}  // namespace akin
