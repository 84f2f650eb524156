// SQLite, with statuses and ownership. For one thread at a time.

#ifndef AKIN_INDEX_STORE_DATABASE_H_
#define AKIN_INDEX_STORE_DATABASE_H_

#include <sqlite3.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace akin {

class Statement {
 public:
  explicit Statement(sqlite3_stmt* statement) : statement_(statement, sqlite3_finalize) {}

  // Each binds the next parameter. The bytes must live until Step(), and null data binds NULL.
  void BindInteger(uint64_t value);
  void BindText(std::string_view text);
  void BindBlob(std::string_view bytes);

  // True at a row. False at the end, when the statement is ready to be bound again.
  absl::StatusOr<bool> Step();
  // Makes it ready before the end.
  void Reset();

  // Of the present row.
  uint64_t Integer(int column) const;
  std::string_view Bytes(int column) const;

 private:
  std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement_;
  int bound_ = 0;
};

// A file that SQLite cannot make sense of gives DATA_LOSS.
class Database {
 public:
  // The file must be there. An empty one is a new database.
  static absl::StatusOr<Database> Open(const std::filesystem::path& path);

  const char* path() const { return sqlite3_db_filename(database_.get(), "main"); }

  absl::Status Execute(const std::string& sql);
  absl::StatusOr<Statement> Prepare(const std::string& sql);
  void Close() { database_.reset(); }

 private:
  explicit Database(sqlite3* database) : database_(database, sqlite3_close_v2) {}

  std::unique_ptr<sqlite3, decltype(&sqlite3_close_v2)> database_;
};

}  // namespace akin

#endif  // AKIN_INDEX_STORE_DATABASE_H_
