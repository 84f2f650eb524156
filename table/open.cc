#include "table/open.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/status.h"
#include "table/aligned_writer.h"
#include "table/csv.h"
#include "table/xlsx/xlsx.h"

namespace akin {
namespace {

bool HasExtension(const std::string& file, std::initializer_list<const char*> extensions) {
  return std::ranges::any_of(
      extensions, [&](const char* extension) { return absl::EndsWithIgnoreCase(file, extension); });
}

bool IsWorkbook(const std::string& file) { return HasExtension(file, {".xlsx", ".xlsm"}); }

std::string SheetOf(const std::string& table) {
  return table.substr(std::min(FileOf(table).size() + 1, table.size()));
}

absl::Status Unsupported(const std::string& file) {
  return Invalid("{}: akin does not take this kind of spreadsheet. Use .xlsx or .csv.", file);
}

size_t ScreenWidth() {
  winsize screen{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &screen) == 0 && screen.ws_col > 0 ? screen.ws_col : 80;
}

absl::StatusOr<std::unique_ptr<TableWriter>> OpenBareWriter(const std::string& table,
                                                            WriteOptions options) {
  const std::string file = FileOf(table);
  if (HasExtension(file, {".xls", ".xlsb", ".xlsm", ".ods"})) return Unsupported(file);
  if (IsWorkbook(file)) return OpenXlsxWriter(file, SheetOf(table), options);
  const bool asks_for_csv = options.separator || !options.encoding.empty();
  if (file == "-" && isatty(STDOUT_FILENO) == 1 && !asks_for_csv) {
    return OpenAlignedWriter(file, ScreenWidth());
  }
  if (!options.separator && HasExtension(file, {".tsv"})) options.separator = '\t';
  return OpenCsvWriter(file, options);
}

}  // namespace

std::string FileOf(const std::string& table) {
  for (size_t at = table.find('#'); at != std::string::npos; at = table.find('#', at + 1)) {
    if (IsWorkbook(table.substr(0, at))) return table.substr(0, at);
  }
  return table;
}

absl::StatusOr<std::unique_ptr<TableReader>> OpenReader(const std::string& table,
                                                        ReadOptions options) {
  const std::string file = FileOf(table);
  if (HasExtension(file, {".xls", ".xlsb", ".ods"})) return Unsupported(file);
  if (IsWorkbook(file)) return OpenXlsxReader(file, SheetOf(table), options);
  if (!options.separator && HasExtension(file, {".tsv"})) options.separator = '\t';
  return OpenCsvReader(file, options);
}

absl::StatusOr<std::unique_ptr<TableWriter>> OpenWriter(const std::string& table,
                                                        const std::vector<std::string>& header,
                                                        WriteOptions options) {
  options.types.resize(header.size(), CellType::kText);
  AKIN_ASSIGN_OR_RETURN(auto writer, OpenBareWriter(table, std::move(options)));
  AKIN_RETURN_IF_ERROR(writer->Write(std::vector<std::string_view>(header.begin(), header.end())));
  return writer;
}

absl::StatusOr<Table> ReadTable(const std::string& table, const ReadOptions& options) {
  AKIN_ASSIGN_OR_RETURN(const auto reader, OpenReader(table, options));
  Table whole{.header = reader->header()};
  while (true) {
    AKIN_ASSIGN_OR_RETURN(const bool more, reader->Next());
    if (!more) return whole;
    whole.rows.emplace_back(reader->row().begin(), reader->row().end());
  }
}

}  // namespace akin
