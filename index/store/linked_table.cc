#include "index/store/linked_table.h"

#include <xxhash.h>

#include <vector>

#include "base/cancellation.h"
#include "base/status.h"
#include "index/store/files.h"

namespace akin {
namespace {

using Layout = LinkedTable::Layout;

// The key of the list's head, which has no value, and the next key of its last link.
constexpr std::string_view kNoKey = "";

// One statement for many links keeps SQLite's cursor at the end of the tree between them.
constexpr size_t kLinksPerInsert = 256;
constexpr size_t kLinksPerPoll = 1024;

absl::StatusOr<Statement> PrepareSelect(Database& database, const Layout& layout,
                                        std::string_view clauses) {
  return database.Prepare(
      fmt::format("SELECT key, cells, next_key, checksum FROM {} {}", layout.name, clauses));
}

absl::StatusOr<Statement> PrepareInsert(Database& database, const Layout& layout, size_t links) {
  // OR FAIL spares SQLite a statement journal.
  std::string sql = fmt::format("INSERT OR FAIL INTO {} VALUES (?, ?, ?, ?)", layout.name);
  for (size_t i = 1; i < links; ++i) sql += ", (?, ?, ?, ?)";
  return database.Prepare(sql);
}

uint64_t LinkChecksum(uint64_t value_checksum, std::string_view next_key) {
  return XXH3_64bits_withSeed(next_key.data(), next_key.size(), value_checksum);
}

// These two give the value's checksum.
uint64_t BindLink(Statement& write, const Layout& layout, std::string_view key,
                  std::string_view value, std::string_view next_key) {
  const uint64_t checksum = ValueChecksum(key, value);
  (write.*layout.bind_key)(key);
  write.BindBlob(value);
  (write.*layout.bind_key)(next_key);
  write.BindInteger(LinkChecksum(checksum, next_key));
  return checksum;
}

absl::StatusOr<uint64_t> CheckLink(const Statement& select, const Layout& layout,
                                   std::string_view path) {
  const uint64_t checksum = ValueChecksum(select.Bytes(0), select.Bytes(1));
  if (LinkChecksum(checksum, select.Bytes(2)) == select.Integer(3)) return checksum;
  return Damaged(path, fmt::format("one of its {} fails its checksum", layout.name));
}

}  // namespace

absl::StatusOr<TableTally> LinkedTable::Fill(Database& database, const Layout& layout,
                                             absl::FunctionRef<absl::Status(Visit)> each,
                                             const Work& work) {
  // A link waits here for the key of the next. The head comes first.
  std::vector<std::pair<std::string, std::string>> waiting(kLinksPerInsert);
  size_t count = 1;
  TableTally tally;
  const auto flush = [&](Statement& insert, std::string_view next_key) -> absl::Status {
    for (size_t i = 0; i < count; ++i) {
      const auto& [key, value] = waiting[i];
      const uint64_t checksum =
          BindLink(insert, layout, key, value, i + 1 < count ? waiting[i + 1].first : next_key);
      if (key != kNoKey) tally = {tally.count + 1, tally.total + checksum};
    }
    count = 0;
    AKIN_RETURN_IF_ERROR(insert.Step().status());
    return CheckCancelled(work);
  };
  AKIN_ASSIGN_OR_RETURN(Statement insert, PrepareInsert(database, layout, kLinksPerInsert));
  const auto add = [&](std::string_view key, std::string_view value) -> absl::Status {
    if (count == kLinksPerInsert) AKIN_RETURN_IF_ERROR(flush(insert, key));
    waiting[count].first = key;
    waiting[count++].second = value;
    return absl::OkStatus();
  };
  AKIN_RETURN_IF_ERROR(each(add));
  AKIN_ASSIGN_OR_RETURN(Statement insert_rest, PrepareInsert(database, layout, count));
  AKIN_RETURN_IF_ERROR(flush(insert_rest, kNoKey));
  return tally;
}

absl::Status LinkedTable::Scan(Database& database, const Layout& layout, TableTally tally,
                               Visit visit, const Work& work) {
  AKIN_ASSIGN_OR_RETURN(Statement select, PrepareSelect(database, layout, "ORDER BY key"));
  const std::string_view path = database.path();
  uint64_t total = 0;
  // The head is not counted, but is needed as much as any link.
  for (uint64_t links = 0; links <= tally.count + 1; ++links) {
    if (links % kLinksPerPoll == 0) AKIN_RETURN_IF_ERROR(CheckCancelled(work));
    AKIN_ASSIGN_OR_RETURN(const bool found, select.Step());
    if (!found) {
      if (links > 0 && TableTally{links - 1, total} == tally) return absl::OkStatus();
      break;
    }
    AKIN_ASSIGN_OR_RETURN(const uint64_t checksum, CheckLink(select, layout, path));
    if (links == 0) continue;
    total += checksum;
    AKIN_RETURN_IF_ERROR(visit(select.Bytes(0), select.Bytes(1)));
  }
  return Damaged(path, fmt::format("its {} do not add up to their total", layout.name));
}

absl::StatusOr<LinkedTable> LinkedTable::Open(Database& database, const Layout& layout) {
  AKIN_ASSIGN_OR_RETURN(Statement floor,
                        PrepareSelect(database, layout, "WHERE key <= ? ORDER BY key DESC"));
  AKIN_ASSIGN_OR_RETURN(
      Statement replace,
      database.Prepare(fmt::format("REPLACE INTO {} VALUES (?, ?, ?, ?)", layout.name)));
  AKIN_ASSIGN_OR_RETURN(Statement remove,
                        database.Prepare(fmt::format("DELETE FROM {} WHERE key = ?", layout.name)));
  return LinkedTable(layout, database.path(), std::move(floor), std::move(replace),
                     std::move(remove));
}

absl::StatusOr<std::string> LinkedTable::Get(std::string_view key) {
  AKIN_ASSIGN_OR_RETURN(Link link, Find(key));
  return link.key == key ? std::move(link.value) : std::string();
}

absl::Status LinkedTable::Set(std::string_view key, std::string_view value, TableTally& tally) {
  if (key == kNoKey) return absl::OkStatus();
  AKIN_ASSIGN_OR_RETURN(const Link link, Find(key));
  const bool is_there = link.key == key;
  if (is_there) tally.Remove(key, link.value);
  if (!value.empty()) {
    tally.Add(key, value);
    if (!is_there) AKIN_RETURN_IF_ERROR(Write(link.key, link.value, key));
    return Write(key, value, link.next_key);
  }
  if (!is_there) return absl::OkStatus();
  (remove_.*layout_.bind_key)(key);
  AKIN_RETURN_IF_ERROR(remove_.Step().status());
  AKIN_ASSIGN_OR_RETURN(const Link previous, Floor(key));
  if (previous.next_key != key) return Lost();
  return Write(previous.key, previous.value, link.next_key);
}

absl::StatusOr<LinkedTable::Link> LinkedTable::Floor(std::string_view key) {
  (floor_.*layout_.bind_key)(key);
  AKIN_ASSIGN_OR_RETURN(const bool found, floor_.Step());
  if (!found) return Lost();
  AKIN_RETURN_IF_ERROR(CheckLink(floor_, layout_, path_).status());
  Link link{std::string(floor_.Bytes(0)), std::string(floor_.Bytes(1)),
            std::string(floor_.Bytes(2))};
  floor_.Reset();
  return link;
}

absl::StatusOr<LinkedTable::Link> LinkedTable::Find(std::string_view key) {
  AKIN_ASSIGN_OR_RETURN(Link link, Floor(key));
  if (link.key <= key && (link.next_key == kNoKey || key < link.next_key)) return link;
  return Lost();
}

absl::Status LinkedTable::Write(std::string_view key, std::string_view value,
                                std::string_view next_key) {
  BindLink(replace_, layout_, key, value, next_key);
  return replace_.Step().status();
}

absl::Status LinkedTable::Lost() const {
  return Damaged(path_, fmt::format("one of its {} is lost", layout_.name));
}

}  // namespace akin
