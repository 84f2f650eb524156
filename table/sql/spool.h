// Rows that wait on disk.

#ifndef AKIN_TABLE_SQL_SPOOL_H_
#define AKIN_TABLE_SQL_SPOOL_H_

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "table/sql/connection.h"

namespace akin::sql {

// Holds rows until their database is ready for them, so that it is locked for moments and not for
// a whole run. The file is in $TMPDIR and has no name, so nothing is ever left of it.
class Spool {
 public:
  explicit Spool(size_t width) : sizes_(width), row_(width) {}

  absl::Status Write(Row row);
  // Ends the writing. The feed must not outlive this object.
  RowFeed Replay();

 private:
  absl::StatusOr<Row> Read();

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  uint64_t rows_ = 0;
  std::vector<int32_t> sizes_;
  std::string text_;
  std::vector<std::string_view> row_;
};

}  // namespace akin::sql

#endif  // AKIN_TABLE_SQL_SPOOL_H_
