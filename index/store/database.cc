#include "index/store/database.h"

#include <unistd.h>

#include <cerrno>

#include "base/out_of_memory.h"
#include "base/status.h"
#include "index/store/files.h"

namespace akin {
namespace {

bool MayWrite(const std::filesystem::path& path) { return access(path.c_str(), W_OK) == 0; }

absl::Status LastError(sqlite3* database, std::string_view path) {
  const int latest = errno;
  const int code = sqlite3_errcode(database);
  if (code == SQLITE_NOMEM || sqlite3_extended_errcode(database) == SQLITE_IOERR_NOMEM) {
    return OutOfMemoryError();
  }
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

}  // namespace

absl::StatusOr<Database> Database::Open(const std::filesystem::path& path) {
  Database database([path](sqlite3* failed) { return LastError(failed, path.native()); });
  // Writable even for reading, so that it can roll back what a killed process left.
  AKIN_RETURN_IF_ERROR(database.sqlite::Database::Open(path, SQLITE_OPEN_READWRITE));
  // If SQLite cannot open a file for writing, for whatever reason, it opens it for reading.
  if (sqlite3_db_readonly(database.handle(), "main") == 1 && MayWrite(path)) {
    return DiskError("open", path.native(), EIO);
  }
  // A backup may come from anywhere, and a view can run for ever.
  database.Disable(SQLITE_DBCONFIG_ENABLE_VIEW);
  return database;
}

absl::StatusOr<Database> Database::Open(sqlite::MemoryFile& file) {
  Database database([](sqlite3* failed) { return LastError(failed, "a file in memory"); });
  AKIN_RETURN_IF_ERROR(
      database.sqlite::Database::Open(file.uri(), SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI));
  return database;
}

}  // namespace akin
