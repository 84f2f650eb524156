#include "table/open.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/status.h"
#include "table/aligned_writer.h"
#include "table/append.h"
#include "table/core/exclude.h"
#include "table/core/output_file.h"
#include "table/csv/csv.h"
#include "table/sql/driver.h"
#include "table/sql/tables.h"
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

bool HasContents(const std::string& file) {
  std::error_code not_regular;
  return file != "-" && std::filesystem::file_size(file, not_regular) > 0 && !not_regular;
}

// Whoever forgets the "sqlite:" must not get a CSV file in place of their database.
absl::Status CheckNotSqlite(const std::string& table) {
  constexpr std::string_view kSignature = "SQLite format 3";
  const std::string file = table.substr(0, table.rfind('#'));
  std::string start(kSignature.size(), ' ');
  if (HasContents(file)) std::ifstream(file).read(start.data(), start.size());
  if (start != kSignature) return absl::OkStatus();
  return Invalid("{0} is a SQLite database. Write sqlite:{0}#TABLE.", file);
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

absl::StatusOr<std::unique_ptr<TableReader>> OpenFileReader(const std::string& table,
                                                            ReadOptions options) {
  const std::string file = FileOf(table);
  if (HasExtension(file, {".xls", ".xlsb", ".ods"})) return Unsupported(file);
  if (IsWorkbook(file)) return OpenXlsxReader(file, SheetOf(table), options);
  if (!options.separator && HasExtension(file, {".tsv"})) options.separator = '\t';
  return OpenCsvReader(file, options);
}

absl::StatusOr<std::unique_ptr<TableWriter>> OpenFileAppender(
    const std::string& table, const std::vector<std::string>& header, const WriteOptions& options) {
  const std::string file = FileOf(table);
  const ReadOptions as_written{
      .encoding = absl::EqualsIgnoreCase(options.encoding, "utf-8-sig") ? "" : options.encoding,
      .separator = options.separator,
      .expected = header};
  AKIN_ASSIGN_OR_RETURN(const auto old, OpenFileReader(table, as_written));
  return IsWorkbook(file) ? AppendToXlsx(file, *old, header, options)
                          : AppendToCsv(file, *old, header);
}

}  // namespace

std::string FileOf(const std::string& table) {
  if (sql::IsAddress(table)) return sql::DatabaseFile(table);
  for (size_t at = table.find('#'); at != std::string::npos; at = table.find('#', at + 1)) {
    if (IsWorkbook(table.substr(0, at))) return table.substr(0, at);
  }
  return table;
}

absl::StatusOr<std::string> WithPassword(const std::string& table, const std::string& password) {
  if (!FileOf(table).empty()) return Invalid("{} is a file, and takes no password.", table);
  AKIN_ASSIGN_OR_RETURN(sql::Address address, sql::ParseAddress(table));
  const size_t start = address.dialect == sql::Dialect::kPostgres ? 0 : table.find(':') + 1;
  const size_t length = address.target.size();
  address.AddPassword(password);
  return std::string(table).replace(start, length, address.target);
}

std::string Absolute(const std::string& table, const std::string& folder) {
  const std::string file = FileOf(table);
  if (file.empty() || table == "-") return table;
  const size_t start = sql::IsAddress(table) ? table.find(':') + 1 : 0;
  std::error_code no_current_folder;
  const std::string path =
      std::filesystem::absolute(std::filesystem::path(folder) / file, no_current_folder);
  return std::string(table).replace(start, file.size(), path);
}

std::string Pinned(const std::string& table) {
  const absl::StatusOr<sql::Address> address = sql::ParseAddress(table);
  if (!address.ok() || address->dialect != sql::Dialect::kPostgres) return Absolute(table);
  std::string settings = sql::ImpliedPostgresSettings(*address);
  if (!settings.empty() && address->target.find('?') == std::string::npos) settings[0] = '?';
  return std::string(table).insert(address->target.size(), settings);
}

bool Overlap(const std::string& a, const std::string& b) {
  if (!sql::IsAddress(a) || !sql::IsAddress(b)) return AreOneFile(FileOf(a), FileOf(b));
  const absl::StatusOr<sql::Address> first = sql::ParseAddress(a);
  const absl::StatusOr<sql::Address> second = sql::ParseAddress(b);
  return first.ok() && second.ok() && sql::AreOneTable(*first, *second);
}

absl::StatusOr<std::unique_ptr<TableReader>> OpenReader(const std::string& table,
                                                        ReadOptions options) {
  if (sql::IsAddress(table)) {
    AKIN_ASSIGN_OR_RETURN(const sql::Address address, sql::ParseAddress(table));
    return sql::OpenReader(address, options);
  }
  AKIN_RETURN_IF_ERROR(CheckNotSqlite(table));
  if (!options.query.empty()) {
    return Invalid("{} is a file, and a query needs a database, such as sqlite:shop.db.", table);
  }
  options.expected.insert(options.expected.end(), options.excluded.begin(), options.excluded.end());
  AKIN_ASSIGN_OR_RETURN(auto reader, OpenFileReader(table, options));
  return Exclude(std::move(reader), options.excluded);
}

absl::StatusOr<std::unique_ptr<TableWriter>> OpenWriter(const std::string& table,
                                                        const std::vector<std::string>& header,
                                                        WriteOptions options) {
  options.types.resize(header.size(), CellType::kText);
  if (sql::IsAddress(table)) {
    AKIN_ASSIGN_OR_RETURN(const sql::Address address, sql::ParseAddress(table));
    return sql::OpenWriter(address, header, options);
  }
  AKIN_RETURN_IF_ERROR(CheckNotSqlite(table));
  if (options.append && HasContents(FileOf(table))) return OpenFileAppender(table, header, options);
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
