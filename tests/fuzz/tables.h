// What must hold for a table of any format.

#ifndef AKIN_TESTS_FUZZ_TABLES_H_
#define AKIN_TESTS_FUZZ_TABLES_H_

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/status.h"
#include "table/core/encoding.h"
#include "table/open.h"
#include "tests/fuzz/support.h"

namespace akin::fuzz {

// Holds a reader to the contract of TableReader. Gives nothing if the file is refused.
inline std::optional<Table> ReadChecked(const std::string& path, const ReadOptions& options) {
  Table table;
  const auto read = [&]() -> absl::Status {
    AKIN_ASSIGN_OR_RETURN(const auto reader, OpenReader(path, options));
    table.header = reader->header();
    const std::set<std::string> names(table.header.begin(), table.header.end());
    FUZZ_CHECK(names.size() == table.header.size());
    for (const std::string& name : names) FUZZ_CHECK(IsUtf8(name), name);
    return ForEachRow(*reader, [&](std::span<const std::string_view> row) {
      FUZZ_CHECK(row.size() == table.header.size());
      for (const std::string_view cell : row) FUZZ_CHECK(IsUtf8(cell), cell);
      table.rows.emplace_back(row.begin(), row.end());
      FUZZ_CHECK(reader->Place(table.rows.size()).starts_with(path));
      const double fraction = reader->fraction_read().value_or(0);
      FUZZ_CHECK(fraction >= 0 && fraction <= 1);
      return absl::OkStatus();
    });
  };
  const absl::Status status = read();
  if (status.ok()) return table;
  CheckRefusal(status);
  FUZZ_CHECK(status.ToString().find(path) != std::string::npos, status.ToString());
  return std::nullopt;
}

// The rows of `table` must come back from the file `name` as they went in. The columns get plain
// names, because a header is trimmed and may be taken for a title.
inline void CheckRoundTrip(Table table, std::string_view name, WriteOptions options) {
  for (size_t i = 0; i < table.header.size(); ++i) table.header[i] = fmt::format("c{}", i);
  const std::string path = ScratchPath(name);
  options.overwrite = true;
  const auto writer = OpenWriter(path, table.header, options);
  FUZZ_CHECK_OK(writer.status());
  for (const std::vector<std::string>& row : table.rows) {
    FUZZ_CHECK_OK((*writer)->Write(std::vector<std::string_view>(row.begin(), row.end())));
  }
  FUZZ_CHECK_OK((*writer)->Commit());
  const auto again = ReadTable(path, {.separator = options.separator, .skip_rows = 0});
  FUZZ_CHECK_OK(again.status());
  FUZZ_CHECK(again->header == table.header && again->rows == table.rows, ReadFile(path));
}

}  // namespace akin::fuzz

#endif  // AKIN_TESTS_FUZZ_TABLES_H_
