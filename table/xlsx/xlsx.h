// Excel workbooks (ECMA-376).

#ifndef AKIN_TABLE_XLSX_XLSX_H_
#define AKIN_TABLE_XLSX_XLSX_H_

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "table/core/options.h"
#include "table/core/table.h"

namespace akin {

// Of a sheet, by the format's own rules.
inline constexpr uint32_t kMaxSheetRows = 1 << 20;
inline constexpr uint32_t kMaxSheetColumns = 1 << 14;

// Gives a number as number_format.h says. An empty `sheet` is the first visible one. The
// sheet is streamed, but the workbook's shared strings are held in memory.
absl::StatusOr<std::unique_ptr<TableReader>> OpenXlsxReader(const std::string& path,
                                                            const std::string& sheet,
                                                            const ReadOptions& options);

// Writes a workbook of one sheet, in which no text is ever a formula. The first row written is the
// header, and `options.types` has an entry for each of its cells.
absl::StatusOr<std::unique_ptr<TableWriter>> OpenXlsxWriter(const std::string& path,
                                                            const std::string& sheet,
                                                            const WriteOptions& options);

// The sheet of a workbook that OpenXlsxWriter() could write again with nothing lost.
absl::StatusOr<std::string> SheetToContinue(const std::string& path);

}  // namespace akin

#endif  // AKIN_TABLE_XLSX_XLSX_H_
