// SQLite, with statuses and ownership. A database and its statements are for one thread at a time.

#ifndef AKIN_BASE_SQLITE_SQLITE_H_
#define AKIN_BASE_SQLITE_SQLITE_H_

#include <sqlite3.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace akin::sqlite {

// Makes a status of the call that has just failed. What an error means depends on whose database
// and whose SQL it is, so each owner of a database gives its own.
using ErrorTranslator = std::function<absl::Status(sqlite3*)>;

// It may outlive its Database.
class Statement {
 public:
  // Each binds the next parameter. The bytes must live until the last Step(). In BindText() and
  // BindBlob() null data binds NULL, and in BindCell() only kNull of base/null.h does.
  void BindInteger(uint64_t value);
  void BindReal(double value);
  void BindText(std::string_view text);
  void BindBlob(std::string_view bytes);
  void BindCell(std::string_view cell);

  // True at a row. False at the end, when the statement is ready to be bound again.
  absl::StatusOr<bool> Step();
  // Makes it ready before the end.
  void Reset();

  // Of the present row, and valid until the next Step() or Reset().
  uint64_t Integer(int column) const;
  std::string_view Bytes(int column) const;
  // All of it as text, with kNull for NULL, and blobs as base/bytes.h writes them.
  std::span<const std::string_view> Cells(std::string (*format_real)(double));

  std::vector<std::string> ColumnNames() const;

  // For what this class does not wrap.
  sqlite3_stmt* handle() const { return statement_.get(); }

 private:
  friend class Database;

  Statement(sqlite3_stmt* statement, ErrorTranslator translate)
      : statement_(statement, sqlite3_finalize), translate_(std::move(translate)) {}

  std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement_;
  ErrorTranslator translate_;
  int bound_ = 0;
  std::vector<std::string_view> cells_;
  // The text of those cells that SQLite does not hold as text.
  std::vector<std::string> formatted_;
};

// It waits up to ten seconds for a lock.
class Database {
 public:
  explicit Database(ErrorTranslator translate) : translate_(std::move(translate)) {}

  // Comes first. `flags` are those of sqlite3_open_v2().
  absl::Status Open(const std::string& path, int flags);
  void Close() { database_.reset(); }

  // Turns off one of the SQLITE_DBCONFIG options.
  void Disable(int option) const { sqlite3_db_config(handle(), option, 0, nullptr); }

  // Runs any number of statements, and drops their rows.
  absl::Status Execute(const std::string& sql) const;
  // Anything but one statement is INVALID_ARGUMENT.
  absl::StatusOr<Statement> Prepare(const std::string& sql) const;

  const char* path() const { return sqlite3_db_filename(handle(), "main"); }
  // For what this class does not wrap.
  sqlite3* handle() const { return database_.get(); }

 private:
  absl::Status Check(int result) const;

  std::unique_ptr<sqlite3, decltype(&sqlite3_close_v2)> database_{nullptr, sqlite3_close_v2};
  ErrorTranslator translate_;
};

}  // namespace akin::sqlite

#endif  // AKIN_BASE_SQLITE_SQLITE_H_
