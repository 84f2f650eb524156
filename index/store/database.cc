#include "index/store/database.h"

#include "base/status.h"

namespace akin {
namespace {

constexpr int kBusyMilliseconds = 10'000;

absl::Status LastError(sqlite3* database, std::string_view path) {
  const int code = sqlite3_errcode(database);
  const char* message = sqlite3_errmsg(database);
  // Our SQL is fixed, so SQLITE_ERROR means that the schema is not the one we wrote.
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR) {
    return Damaged(path, message);
  }
  return Error(
      code == SQLITE_FULL ? absl::StatusCode::kResourceExhausted : absl::StatusCode::kInternal,
      "cannot use {}: {}.", path, message);
}

absl::Status LastError(sqlite3* database) {
  return LastError(database, sqlite3_db_filename(database, "main"));
}

}  // namespace

absl::Status Damaged(std::string_view path, std::string_view symptom) {
  return Error(
      absl::StatusCode::kDataLoss,
      "{} is damaged: {}. Restore it from a backup, or drop the index and create it again.", path,
      symptom);
}

void Statement::BindInteger(uint64_t value) {
  sqlite3_bind_int64(statement_.get(), ++bound_, static_cast<int64_t>(value));
}

void Statement::BindText(std::string_view text) {
  sqlite3_bind_text64(statement_.get(), ++bound_, text.data(), text.size(), SQLITE_STATIC,
                      SQLITE_UTF8);
}

void Statement::BindBlob(std::string_view bytes) {
  sqlite3_bind_blob64(statement_.get(), ++bound_, bytes.data(), bytes.size(), SQLITE_STATIC);
}

absl::StatusOr<bool> Statement::Step() {
  const int result = sqlite3_step(statement_.get());
  if (result == SQLITE_ROW) return true;
  if (result != SQLITE_DONE) return LastError(sqlite3_db_handle(statement_.get()));
  sqlite3_reset(statement_.get());
  bound_ = 0;
  return false;
}

uint64_t Statement::Integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

std::string_view Statement::Bytes(int column) const {
  const void* bytes = sqlite3_column_blob(statement_.get(), column);
  return {static_cast<const char*>(bytes),
          static_cast<size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

absl::StatusOr<Database> Database::Open(const std::filesystem::path& path, bool create) {
  // Writable even for reading, so that it can roll back what a killed process left.
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (create ? SQLITE_OPEN_CREATE : 0);
  sqlite3* handle = nullptr;
  const int result = sqlite3_open_v2(path.c_str(), &handle, flags, nullptr);
  Database database(handle);
  if (result != SQLITE_OK) return LastError(handle, path.native());
  sqlite3_busy_timeout(handle, kBusyMilliseconds);
  return database;
}

absl::Status Database::Execute(const std::string& sql) {
  const int result = sqlite3_exec(database_.get(), sql.c_str(), nullptr, nullptr, nullptr);
  return result == SQLITE_OK ? absl::OkStatus() : LastError(database_.get());
}

absl::StatusOr<Statement> Database::Prepare(const std::string& sql) {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(database_.get(), sql.c_str(), -1, &statement, nullptr) != SQLITE_OK) {
    return LastError(database_.get());
  }
  return Statement(statement);
}

}  // namespace akin
