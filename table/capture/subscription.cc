// Only keys are captured, and the rows of those keys are then read from the table. Replaying images
// would go wrong wherever the table has a key twice for a moment, as when two rows swap keys.

#include "table/capture/subscription.h"

#include <sys/stat.h>
#include <xxhash.h>

#include <algorithm>
#include <cstdint>
#include <set>
#include <sstream>
#include <string_view>
#include <utility>

#include "base/names.h"
#include "base/status.h"
#include "table/capture/change_log.h"
#include "table/sql/address.h"

namespace akin {
namespace {

using capture::ChangeLog;

// A position in the log, and the shape of the table there: ALTER TABLE fires no trigger.
struct Bookmark {
  // Malformed text gives a position that no log has.
  static Bookmark Parse(const std::string& text) {
    Bookmark mark;
    std::istringstream(text) >> mark.position.number >> mark.position.made >> mark.shape;
    return mark;
  }

  std::string Text() const {
    return fmt::format("{} {} {}", position.number, position.made, shape);
  }

  capture::Position position;
  uint32_t shape = 0;
};

// All copies with one key share a log, however they spell it.
std::string PurposeOf(const std::string& key) {
  std::string purpose = "key";
  for (const char32_t letter : NameKey(key)) purpose += fmt::format(" {}", uint32_t{letter});
  return purpose;
}

absl::StatusOr<uint32_t> ShapeOf(ChangeLog& log) {
  AKIN_ASSIGN_OR_RETURN(const std::string shape, log.triggers().Shape());
  return XXH32(shape.data(), shape.size(), 0);
}

absl::Status Outdated(ChangeLog& log, std::string_view why) {
  return Error(absl::StatusCode::kOutOfRange, "{} has to be read again, since {}.",
               log.database().address().Label(), why);
}

class TableSchema {
 public:
  static absl::StatusOr<TableSchema> Of(sql::Connection& database) {
    TableSchema schema;
    schema.label_ = database.address().Label();
    AKIN_ASSIGN_OR_RETURN(schema.columns_, database.ExistingColumns(database.address().table));
    for (const sql::Column& column : schema.columns_) schema.names_.push_back(column.name);
    return schema;
  }

  const std::vector<std::string>& names() const { return names_; }

  absl::StatusOr<sql::Column> Find(const std::string& name) const {
    if (const auto found = FindName(names_, name)) return columns_[*found];
    return Invalid("{} has no column \"{}\".{}", label_, name, Suggestion(names_, name));
  }

 private:
  std::string label_;
  std::vector<sql::Column> columns_;
  std::vector<std::string> names_;
};

// Fills in the rows and the removed keys.
absl::Status ReadTouched(ChangeLog& log, const capture::Batch& batch, const std::string& key_name,
                         const std::vector<std::string>& names, TableDifference& difference) {
  sql::Connection& database = log.database();
  AKIN_ASSIGN_OR_RETURN(const TableSchema schema, TableSchema::Of(database));
  AKIN_ASSIGN_OR_RETURN(const sql::Column key, schema.Find(key_name));
  if (batch.columns[0] != key.name) return Outdated(log, "another column was captured as its key");
  std::vector<sql::Column> columns;
  for (const std::string& name : names) {
    AKIN_ASSIGN_OR_RETURN(columns.emplace_back(), schema.Find(name));
  }
  const size_t key_cell =
      std::ranges::find(columns, key.name, &sql::Column::name) - columns.begin();
  if (key_cell == columns.size()) return Invalid("the columns lack the key, \"{}\".", key.name);

  const std::vector<capture::Change>& changes = batch.changes;
  std::set<std::string> touched;
  for (const capture::Change& change : changes) touched.insert(change.row[0].value_or(""));

  const std::string quoted_key = database.Quote(key.name);
  const std::string cell = log.triggers().Value(capture::CellName(0), key);
  // The LIMIT tells the planner how few the keys are.
  const auto among = [&](std::string_view conversion) {
    return fmt::format("{} IN (SELECT {}{} FROM {} WHERE number BETWEEN {} AND {} LIMIT {})",
                       quoted_key, cell, conversion, log.triggers().Quoted("changes"),
                       changes.front().position.number, changes.back().position.number,
                       changes.size());
  };
  std::string query = fmt::format("SELECT {} FROM {} WHERE {}", database.QuoteNames(columns),
                                  log.triggers().table(), among(""));
  // In a column with no type, 7 and '7' are unequal, and yet are one key.
  if (key.kind == sql::Kind::kAny)
    query += fmt::format(" OR {} OR {}", among(" || ''"), among(" + 0"));
  if (touched.contains(""))
    query += fmt::format(" OR coalesce(CAST({} AS text), '') = ''", quoted_key);
  std::set<std::string> missing = touched;
  AKIN_ASSIGN_OR_RETURN(const auto cursor, database.Query(query, {}));
  while (true) {
    AKIN_ASSIGN_OR_RETURN(const bool has_row, cursor->Next());
    if (!has_row) break;
    // The database may call keys equal whose text differs: "a" and "A", or 1.0 and 1.00.
    const std::string found(cursor->row()[key_cell]);
    if (!touched.contains(found)) continue;
    missing.erase(found);
    difference.rows.push_back(capture::CopyCells(cursor->row()));
    difference.rows.back()[key_cell] = found;
  }
  difference.removed.assign(missing.begin(), missing.end());
  return absl::OkStatus();
}

}  // namespace

Subscription::Subscription(std::string table, std::string key, std::string name,
                           std::chrono::seconds retention)
    : table_(std::move(table)),
      key_(std::move(key)),
      name_(std::move(name)),
      retention_(retention) {}

Subscription::~Subscription() = default;

template <typename Action>
auto Subscription::WithLog(Action action) {
  // A connection would go on with a SQLite file after another has taken its name.
  struct stat file{};
  const uint64_t inode = stat(sql::DatabaseFile(table_).c_str(), &file) == 0 ? file.st_ino : 0;
  if (std::exchange(inode_, inode) != inode) log_.reset();
  auto result = [&]() -> decltype(action(*log_)) {
    if (!log_) {
      AKIN_ASSIGN_OR_RETURN(log_, ChangeLog::Open(table_, PurposeOf(key_)));
    }
    return action(*log_);
  }();
  if (!result.ok()) log_.reset();
  return result;
}

absl::StatusOr<TableSnapshot> Subscription::Start() {
  return WithLog([&](ChangeLog& log) -> absl::StatusOr<TableSnapshot> {
    Bookmark mark;
    AKIN_ASSIGN_OR_RETURN(mark.shape, ShapeOf(log));
    AKIN_ASSIGN_OR_RETURN(const TableSchema schema, TableSchema::Of(log.database()));
    AKIN_ASSIGN_OR_RETURN(const sql::Column key, schema.Find(key_));
    AKIN_RETURN_IF_ERROR(log.Subscribe(name_, {.columns = {key.name}, .key = {0}}, retention_));
    // The copy may be ahead of the position, which does no harm and keeps no other reader waiting.
    AKIN_ASSIGN_OR_RETURN(mark.position, log.End());
    AKIN_ASSIGN_OR_RETURN(auto rows, log.Copy(schema.names()));
    return TableSnapshot{std::move(rows), mark.Text()};
  });
}

absl::StatusOr<TableDifference> Subscription::Poll(const std::string& position,
                                                   const std::vector<std::string>& columns,
                                                   size_t limit) {
  return WithLog([&](ChangeLog& log) -> absl::StatusOr<TableDifference> {
    const Bookmark mark = Bookmark::Parse(position);
    AKIN_ASSIGN_OR_RETURN(const bool intact, log.Intact());
    if (!intact) return Outdated(log, "its triggers no longer capture every change");
    AKIN_ASSIGN_OR_RETURN(const uint32_t shape, ShapeOf(log));
    if (shape != mark.shape) return Outdated(log, "its columns were altered");
    AKIN_RETURN_IF_ERROR(log.End().status());
    AKIN_ASSIGN_OR_RETURN(const capture::Batch batch, log.Read(name_, mark.position, limit));

    TableDifference difference;
    difference.position = position;
    if (batch.changes.empty()) return difference;
    if (std::ranges::count(batch.changes, capture::Operation::kGap, &capture::Change::operation)) {
      return Outdated(log, "some of its changes were not captured");
    }
    AKIN_RETURN_IF_ERROR(ReadTouched(log, batch, key_, columns, difference));
    // Had the keys been pruned meanwhile, their rows would seem to be gone.
    AKIN_RETURN_IF_ERROR(log.Read(name_, mark.position, 0).status());
    AKIN_ASSIGN_OR_RETURN(const auto age,
                          log.database().Fetch(fmt::format("SELECT {} - {}", log.triggers().Now(),
                                                           batch.changes.front().position.made)));
    difference.age = std::chrono::milliseconds(std::max(0LL, std::stoll(age[0][0])));
    difference.position = Bookmark{batch.changes.back().position, shape}.Text();
    difference.more = batch.more;
    return difference;
  });
}

absl::Status Subscription::Acknowledge(const std::string& position) {
  return WithLog(
      [&](ChangeLog& log) { return log.Acknowledge(name_, Bookmark::Parse(position).position); });
}

absl::Status Subscription::Leave() {
  return WithLog([&](ChangeLog& log) { return log.Unsubscribe(name_); });
}

}  // namespace akin
