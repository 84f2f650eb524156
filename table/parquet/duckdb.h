// Runs a query in DuckDB's program. A process of its own keeps it optional, and keeps a damaged
// file from crashing a server.

#ifndef AKIN_TABLE_PARQUET_DUCKDB_H_
#define AKIN_TABLE_PARQUET_DUCKDB_H_

#include <sys/types.h>

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "table/core/temporary_file.h"
#include "table/stream/text_file.h"

namespace akin::parquet {

// As a query names its one input. DuckDB is given an open file and never a name, which it could
// take for a pattern or an address.
inline constexpr std::string_view kInput = "'/dev/fd/3'";

// The program is $AKIN_DUCKDB, or else `duckdb` on $PATH. It gets no environment, reads no start-up
// file, loads no extension, and can reach no other file and no network.
class DuckDb final : public TextSource {
 public:
  // `input` is a file descriptor. `format` is that of COPY, such as "FORMAT json".
  static absl::StatusOr<std::unique_ptr<DuckDb>> Start(int input, std::string_view query,
                                                       std::string_view format);

  DuckDb() = default;
  DuckDb(const DuckDb&) = delete;
  DuckDb& operator=(const DuckDb&) = delete;
  // Kills the program if it still runs.
  ~DuckDb() override;

  // The bytes of the result. An error gives only the kind of fault, since DuckDB's own message may
  // quote a cell.
  absl::StatusOr<std::string_view> Read() override;

 private:
  absl::Status Spawn(int input, std::string sql);
  absl::Status Wait();

  pid_t process_ = 0;
  int output_ = -1;
  TemporaryFile messages_;
  std::array<char, 1 << 16> buffer_{};
};

}  // namespace akin::parquet

#endif  // AKIN_TABLE_PARQUET_DUCKDB_H_
