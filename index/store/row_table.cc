#include "index/store/row_table.h"

#include <xxhash.h>

#include "base/cancellation.h"
#include "base/status.h"
#include "index/store/files.h"

namespace akin {
namespace {

// The key of the chain's head, which has no cells, and the next key of its last link.
constexpr std::string_view kNoKey = "";

constexpr std::string_view kSelect = "SELECT key, cells, next_key, checksum FROM rows";

// One statement for many rows keeps SQLite's cursor at the end of the tree between them.
constexpr size_t kRowsPerInsert = 256;
constexpr size_t kRowsPerPoll = 1024;

uint64_t LinkChecksum(uint64_t row_checksum, std::string_view next_key) {
  return XXH3_64bits_withSeed(next_key.data(), next_key.size(), row_checksum);
}

// These two give the row's checksum.
uint64_t BindLink(Statement& write, std::string_view key, std::string_view cells,
                  std::string_view next_key) {
  const uint64_t checksum = RowChecksum(key, Row(cells));
  write.BindText(key);
  write.BindBlob(cells);
  write.BindText(next_key);
  write.BindInteger(LinkChecksum(checksum, next_key));
  return checksum;
}

absl::StatusOr<uint64_t> CheckLink(const Statement& select, std::string_view path) {
  const uint64_t checksum = RowChecksum(select.Bytes(0), Row(select.Bytes(1)));
  if (LinkChecksum(checksum, select.Bytes(2)) == select.Integer(3)) return checksum;
  return Damaged(path, "a row fails its checksum");
}

}  // namespace

absl::StatusOr<uint64_t> InsertRows(Database& database, const Rows& rows,
                                    std::span<const KeyedRow> sorted, const Work& work) {
  const auto next_key = [&] { return sorted.empty() ? kNoKey : sorted.front().key; };
  AKIN_ASSIGN_OR_RETURN(Statement head, database.Prepare("INSERT INTO rows VALUES (?, ?, ?, ?)"));
  BindLink(head, kNoKey, "", next_key());
  AKIN_RETURN_IF_ERROR(head.Step().status());
  uint64_t total = 0;
  for (const size_t count : {kRowsPerInsert, size_t{1}}) {
    // OR FAIL spares SQLite a statement journal.
    std::string sql = "INSERT OR FAIL INTO rows VALUES (?, ?, ?, ?)";
    for (size_t i = 1; i < count; ++i) sql += ", (?, ?, ?, ?)";
    AKIN_ASSIGN_OR_RETURN(Statement insert, database.Prepare(sql));
    while (sorted.size() >= count) {
      AKIN_RETURN_IF_ERROR(CheckCancelled(work));
      for (const KeyedRow& keyed : sorted.first(count)) {
        sorted = sorted.subspan(1);
        total += BindLink(insert, keyed.key, rows[keyed.row].packed(), next_key());
      }
      AKIN_RETURN_IF_ERROR(insert.Step().status());
    }
  }
  return total;
}

absl::StatusOr<Rows> SelectRows(Database& database, RowTally tally, const Work& work) {
  AKIN_ASSIGN_OR_RETURN(Statement select,
                        database.Prepare(fmt::format("{} ORDER BY key", kSelect)));
  const std::string_view path = database.path();
  Rows rows;
  uint64_t total = 0;
  // The head is no row, but is needed as much as any.
  for (uint64_t links = 0; links <= tally.count + 1; ++links) {
    if (links % kRowsPerPoll == 0) AKIN_RETURN_IF_ERROR(CheckCancelled(work));
    AKIN_ASSIGN_OR_RETURN(const bool found, select.Step());
    if (!found) {
      if (links > 0 && RowTally{rows.size(), total} == tally) return rows;
      break;
    }
    AKIN_ASSIGN_OR_RETURN(const uint64_t checksum, CheckLink(select, path));
    if (links == 0) continue;
    total += checksum;
    rows.Add(Row(select.Bytes(1)));
  }
  return Damaged(path, "its rows do not add up to their total");
}

absl::StatusOr<RowTable> RowTable::Open(Database& database) {
  AKIN_ASSIGN_OR_RETURN(Statement floor, database.Prepare(fmt::format(
                                             "{} WHERE key <= ? ORDER BY key DESC", kSelect)));
  AKIN_ASSIGN_OR_RETURN(Statement replace,
                        database.Prepare("REPLACE INTO rows VALUES (?, ?, ?, ?)"));
  AKIN_ASSIGN_OR_RETURN(Statement remove, database.Prepare("DELETE FROM rows WHERE key = ?"));
  return RowTable(database.path(), std::move(floor), std::move(replace), std::move(remove));
}

absl::StatusOr<std::string> RowTable::Get(std::string_view key) {
  AKIN_ASSIGN_OR_RETURN(Link link, Find(key));
  return link.key == key ? std::move(link.cells) : std::string();
}

absl::Status RowTable::Set(std::string_view key, std::string_view cells) {
  AKIN_ASSIGN_OR_RETURN(const Link link, Find(key));
  if (!cells.empty()) {
    if (link.key != key) AKIN_RETURN_IF_ERROR(Write(link.key, link.cells, key));
    return Write(key, cells, link.next_key);
  }
  if (link.key != key || key == kNoKey) return absl::OkStatus();
  remove_.BindText(key);
  AKIN_RETURN_IF_ERROR(remove_.Step().status());
  AKIN_ASSIGN_OR_RETURN(const Link previous, Floor(key));
  if (previous.next_key != key) return Damaged(path_, "a row is lost");
  return Write(previous.key, previous.cells, link.next_key);
}

absl::StatusOr<RowTable::Link> RowTable::Floor(std::string_view key) {
  floor_.BindText(key);
  AKIN_ASSIGN_OR_RETURN(const bool found, floor_.Step());
  if (!found) return Damaged(path_, "a row is lost");
  AKIN_RETURN_IF_ERROR(CheckLink(floor_, path_).status());
  Link link{std::string(floor_.Bytes(0)), std::string(floor_.Bytes(1)),
            std::string(floor_.Bytes(2))};
  floor_.Reset();
  return link;
}

absl::StatusOr<RowTable::Link> RowTable::Find(std::string_view key) {
  AKIN_ASSIGN_OR_RETURN(Link link, Floor(key));
  if (link.key <= key && (link.next_key == kNoKey || key < link.next_key)) return link;
  return Damaged(path_, "a row is lost");
}

absl::Status RowTable::Write(std::string_view key, std::string_view cells,
                             std::string_view next_key) {
  BindLink(replace_, key, cells, next_key);
  return replace_.Step().status();
}

}  // namespace akin
