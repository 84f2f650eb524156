#include "cleanse/changes/state.h"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/status.h"

namespace akin::cleanse {
namespace {

// "akch" in ASCII.
constexpr std::string_view kApplicationId = "1634427752";

constexpr std::string_view kSchema = R"(
    PRAGMA application_id = {};
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE pending (number INTEGER PRIMARY KEY AUTOINCREMENT, operation TEXT, time TEXT);
    CREATE TABLE known (id INTEGER PRIMARY KEY))";

constexpr std::string_view kCellPrefix = "c_";

}  // namespace

std::string TimeText(int64_t milliseconds) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::FromUnixMillis(milliseconds),
                          absl::UTCTimeZone());
}

std::string TimeNow() { return TimeText(absl::ToUnixMillis(absl::Now())); }

absl::StatusOr<std::unique_ptr<State>> State::Open(const std::string& path) {
  std::unique_ptr<State> state(new State);
  state->path_ = path;
  AKIN_RETURN_IF_ERROR(state->Lock());
  return state;
}

absl::Status State::SetColumns(const std::vector<std::string>& names) {
  // In hexadecimal, since SQLite would take names that differ only in case for one.
  for (const std::string& name : names) {
    columns_.push_back({fmt::format("{}{}", kCellPrefix, absl::BytesToHexString(name)), "TEXT"});
  }
  AKIN_RETURN_IF_ERROR(FitColumns("pending"));
  return FitColumns("known");
}

absl::Status State::Lock() {
  sql::Address address;
  address.target = path_;
  AKIN_ASSIGN_OR_RETURN(database_, sql::Connect(address, sql::Access::kCreate));
  const absl::Status begun = database_->Execute("PRAGMA secure_delete = ON; BEGIN IMMEDIATE");
  if (absl::IsUnavailable(begun)) {
    return Error(begun.code(), "another run is using {}. Try again when it has ended.", path_);
  }
  if (absl::StrContains(begun.message(), "not a database")) return NotAStateFile();
  AKIN_RETURN_IF_ERROR(begun);
  // Keeps the lock through Save(). Were it set first, two runs could each keep a read lock.
  AKIN_RETURN_IF_ERROR(database_->Execute("PRAGMA locking_mode = EXCLUSIVE"));
  AKIN_ASSIGN_OR_RETURN(const auto found,
                        database_->Fetch("SELECT application_id, (SELECT count(*) FROM "
                                         "sqlite_schema) FROM pragma_application_id"));
  if (found[0][0] == kApplicationId) return absl::OkStatus();
  if (found[0][1] != "0") return NotAStateFile();
  is_new_ = true;
  // It holds rows as they are before any masking.
  if (chmod(path_.c_str(), S_IRUSR | S_IWUSR) != 0) return SystemError("protect", path_);
  return database_->Execute(fmt::format(kSchema, kApplicationId));
}

absl::Status State::NotAStateFile() const {
  return Invalid("{} is not the state of a job. Give `state` another name.", path_);
}

absl::Status State::FitColumns(const std::string& table) {
  AKIN_ASSIGN_OR_RETURN(const auto present, database_->Columns({"", table}));
  const auto has = [](const std::vector<sql::Column>& columns, const sql::Column& column) {
    return std::ranges::count(columns, column.name, &sql::Column::name) > 0;
  };
  for (const sql::Column& column : present) {
    if (!column.name.starts_with(kCellPrefix) || has(columns_, column)) continue;
    AKIN_RETURN_IF_ERROR(
        database_->Execute(fmt::format("ALTER TABLE {} DROP COLUMN {}", table, column.name)));
  }
  for (const sql::Column& column : columns_) {
    if (has(present, column)) continue;
    AKIN_RETURN_IF_ERROR(
        database_->Execute(fmt::format("ALTER TABLE {} ADD COLUMN {} TEXT", table, column.name)));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> State::Get(const std::string& name) {
  AKIN_ASSIGN_OR_RETURN(
      const auto rows, database_->Fetch("SELECT max(value) FROM settings WHERE name = $1", {name}));
  return rows[0][0];
}

absl::Status State::Set(const std::string& name, const std::string& value) {
  return database_->Execute("REPLACE INTO settings VALUES ($1, $2)", {name, value});
}

absl::Status State::AddPending(const RowSource& rows) {
  std::vector<sql::Column> columns = columns_;
  columns.push_back({"operation", "TEXT"});
  columns.push_back({"time", "TEXT"});
  return database_->Load({"", "pending"}, columns, rows);
}

absl::Status State::ForEachPending(const std::function<absl::Status(Cells)>& visit) {
  AKIN_ASSIGN_OR_RETURN(
      const auto cursor,
      database_->Query(
          fmt::format("SELECT {}, operation, time, number FROM pending ORDER BY number",
                      database_->QuoteNames(columns_)),
          {}));
  while (true) {
    AKIN_ASSIGN_OR_RETURN(const bool more, cursor->Next());
    if (!more) return absl::OkStatus();
    AKIN_RETURN_IF_ERROR(visit(cursor->row()));
  }
}

absl::StatusOr<bool> State::HasPending() {
  AKIN_ASSIGN_OR_RETURN(const auto rows, database_->Fetch("SELECT 1 FROM pending LIMIT 1"));
  return !rows.empty();
}

absl::StatusOr<bool> State::IsPending(std::string_view number, std::string_view time) {
  AKIN_ASSIGN_OR_RETURN(
      const auto rows,
      database_->Fetch("SELECT 1 FROM pending WHERE number = $1 AND time = $2", {number, time}));
  return !rows.empty();
}

absl::Status State::ClearPending() { return database_->Execute("DELETE FROM pending"); }

absl::Status State::Restart() {
  return database_->Execute("DELETE FROM pending; DELETE FROM sqlite_sequence");
}

absl::Status State::Save() { return database_->Commit(); }

absl::Status State::ForgetPending() {
  AKIN_RETURN_IF_ERROR(ClearPending());
  // Giving back the space costs nothing when no rows are kept.
  AKIN_ASSIGN_OR_RETURN(const auto known, database_->Fetch("SELECT 1 FROM known LIMIT 1"));
  return known.empty() ? database_->Execute("VACUUM") : absl::OkStatus();
}

}  // namespace akin::cleanse
