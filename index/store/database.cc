#include "index/store/database.h"

#include <unistd.h>

#include <cerrno>

#include "base/status.h"
#include "index/store/files.h"

namespace akin {
namespace {

constexpr int kBusyMilliseconds = 10'000;

bool MayWrite(const std::filesystem::path& path) { return access(path.c_str(), W_OK) == 0; }

absl::Status LastError(sqlite3* database, std::string_view path) {
  const int latest = errno;
  const int code = sqlite3_errcode(database);
  int error = 0;
  sqlite3_file_control(database, "main", SQLITE_FCNTL_LAST_ERRNO, &error);
  switch (code) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    // Our SQL is fixed, so these mean that the tables are not the ones we wrote.
    case SQLITE_ERROR:
    case SQLITE_CONSTRAINT:
      // SQLite takes a failed read for damage too. Its message may quote the file, and so a row.
      if (error != 0) return DiskError("read", path, error);
      return Damaged(path, "SQLite cannot make sense of it");
    case SQLITE_READONLY:
      if (!MayWrite(path)) return DiskError("write", path);
      if (sqlite3_extended_errcode(database) != code)
        return DiskError("write beside", path, EACCES);
      return Damaged(path, "its header forbids changes");
    case SQLITE_FULL:
      return DiskError("write", path, ENOSPC);
    case SQLITE_CANTOPEN:
    case SQLITE_IOERR:
      if (error == 0) error = sqlite3_system_errno(database);
      // SQLite forgets why a commit could not write the journal.
      if (error == 0 && latest != ENOENT) error = latest;
      // It tries to read a journal that it could not create, which hides the cause.
      if (error == ENOENT && Exists(path)) {
        return Error(absl::StatusCode::kResourceExhausted,
                     "cannot create the journal of {}. Make room on its disk, and try again.",
                     path);
      }
      return DiskError("use", path, error == 0 ? EIO : error);
    default:
      return Error(absl::StatusCode::kInternal, "cannot use {}: {}.", path, sqlite3_errstr(code));
  }
}

absl::Status LastError(sqlite3* database) {
  return LastError(database, sqlite3_db_filename(database, "main"));
}

}  // namespace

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
  Reset();
  return false;
}

void Statement::Reset() {
  sqlite3_reset(statement_.get());
  bound_ = 0;
}

uint64_t Statement::Integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

std::string_view Statement::Bytes(int column) const {
  const void* bytes = sqlite3_column_blob(statement_.get(), column);
  return {static_cast<const char*>(bytes),
          static_cast<size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

absl::StatusOr<Database> Database::Open(const std::filesystem::path& path) {
  // Writable even for reading, so that it can roll back what a killed process left.
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
  sqlite3* handle = nullptr;
  const int result = sqlite3_open_v2(path.c_str(), &handle, flags, nullptr);
  Database database(handle);
  if (result != SQLITE_OK) return LastError(handle, path.native());
  // SQLite settles for reading, whatever kept it from writing.
  if (sqlite3_db_readonly(handle, "main") == 1 && MayWrite(path))
    return DiskError("open", path.native(), EIO);
  // A backup may come from anywhere, and a view can run for ever.
  sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
  sqlite3_busy_timeout(handle, kBusyMilliseconds);
  return database;
}

absl::Status Database::Execute(const std::string& sql) {
  errno = 0;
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
