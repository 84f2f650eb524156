// The SQLite file of a stored index.

#ifndef AKIN_INDEX_STORE_DATABASE_H_
#define AKIN_INDEX_STORE_DATABASE_H_

#include <filesystem>

#include "absl/status/statusor.h"
#include "base/sqlite/memory_file.h"
#include "base/sqlite/sqlite.h"

namespace akin {

using sqlite::Statement;

// A file that SQLite cannot make sense of gives DATA_LOSS.
class Database : public sqlite::Database {
 public:
  // The file must be there. An empty one is a new database.
  static absl::StatusOr<Database> Open(const std::filesystem::path& path);
  static absl::StatusOr<Database> Open(sqlite::MemoryFile& file);

 private:
  using sqlite::Database::Database;
};

}  // namespace akin

#endif  // AKIN_INDEX_STORE_DATABASE_H_
