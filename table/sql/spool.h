// Rows that wait on disk.

#ifndef AKIN_TABLE_SQL_SPOOL_H_
#define AKIN_TABLE_SQL_SPOOL_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "table/core/temporary_file.h"
#include "table/sql/connection.h"

namespace akin::sql {

// Holds rows until their database is ready for them, so that it is locked for moments and not for
// a whole run.
class Spool {
 public:
  explicit Spool(size_t width) : sizes_(width), row_(width) {}

  absl::Status Write(Row row);
  // Ends the writing. The feed must not outlive this object.
  RowFeed Replay();

 private:
  absl::StatusOr<Row> Read();

  TemporaryFile file_;
  uint64_t rows_ = 0;
  std::vector<int32_t> sizes_;
  std::string text_;
  std::vector<std::string_view> row_;
};

}  // namespace akin::sql

#endif  // AKIN_TABLE_SQL_SPOOL_H_
