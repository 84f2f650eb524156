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
#include "table/core/result_header.h"
#include "table/csv/csv.h"
#include "table/file_format.h"
#include "table/jsonl/jsonl.h"
#include "table/parquet/parquet.h"
#include "table/sql/driver.h"
#include "table/sql/tables.h"
#include "table/xlsx/xlsx.h"

namespace akin {
namespace {

bool IsWorkbook(const std::string& file) {
  return FormatOf(file) == FileFormat::kXlsx || FormatOf(file) == FileFormat::kXlsm;
}

std::string SheetOf(const std::string& table) {
  return table.substr(std::min(FileOf(table).size() + 1, table.size()));
}

// A user who forgets the "sqlite:" must not get a CSV file in place of their database.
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
  if (IsWorkbook(file)) return OpenXlsxWriter(file, SheetOf(table), options);
  const bool asks_for_csv = options.separator || !options.encoding.empty();
  if (file == "-" && isatty(STDOUT_FILENO) == 1 && !asks_for_csv) {
    return OpenAlignedWriter(file, ScreenWidth());
  }
  if (!options.separator && FormatOf(file) == FileFormat::kTsv) options.separator = '\t';
  return OpenCsvWriter(file, options);
}

absl::StatusOr<std::unique_ptr<TableReader>> OpenFileReader(const std::string& table,
                                                            ReadOptions options) {
  const std::string file = FileOf(table);
  AKIN_RETURN_IF_ERROR(CheckCanRead(file));
  if (IsWorkbook(file)) return OpenXlsxReader(file, SheetOf(table), options);
  const FileFormat format = FormatOf(file);
  if (format == FileFormat::kParquet) return OpenParquetReader(file, options);
  if (!options.separator && format == FileFormat::kTsv) options.separator = '\t';
  AKIN_ASSIGN_OR_RETURN(auto text, TextFile::Open(file, options));
  // A pipe has no name to tell its format.
  if (format == FileFormat::kJsonLines ||
      (!options.separator && !options.no_header && LooksLikeJsonLines(text->sample()))) {
    return OpenJsonLinesReader(file, std::move(text), options);
  }
  return OpenCsvReader(std::move(text), options);
}

using Header = std::vector<std::string>;

absl::StatusOr<std::unique_ptr<TableWriter>> OpenNewFile(const std::string& table,
                                                         const Header& header,
                                                         const WriteOptions& options) {
  const FileFormat format = FormatOf(FileOf(table));
  if (format == FileFormat::kJsonLines) return OpenJsonLinesWriter(table, header, options);
  if (format == FileFormat::kParquet) return OpenParquetWriter(table, header, options);
  AKIN_ASSIGN_OR_RETURN(auto writer, OpenBareWriter(table, options));
  AKIN_RETURN_IF_ERROR(writer->Write(std::vector<std::string_view>(header.begin(), header.end())));
  return writer;
}

// Reads the file that is about to be written with `options`.
absl::StatusOr<std::unique_ptr<TableReader>> OpenOldFile(const std::string& table,
                                                         const Header& header,
                                                         const WriteOptions& options) {
  ReadOptions as_written{
      .encoding = absl::EqualsIgnoreCase(options.encoding, "utf-8-sig") ? "" : options.encoding,
      .separator = options.separator,
      .expected = header};
  // A workbook is written anew from the rows that are read, so none may be skipped.
  if (options.append && IsWorkbook(FileOf(table))) as_written.skip_rows = 0;
  return OpenFileReader(table, as_written);
}

absl::StatusOr<std::unique_ptr<TableWriter>> OpenFileAppender(const std::string& table,
                                                              const Header& header,
                                                              const WriteOptions& options) {
  const std::string file = FileOf(table);
  if (FormatOf(file) == FileFormat::kParquet) {
    return Invalid("{}: a Parquet file cannot be added to. Write a new file each time, or .jsonl.",
                   file);
  }
  if (!HasContents(file)) {  // A mistake should show before any row is read.
    AKIN_RETURN_IF_ERROR(OpenNewFile(table, header, options).status());
  } else {
    if (IsWorkbook(file)) AKIN_RETURN_IF_ERROR(SheetToContinue(file).status());
    AKIN_ASSIGN_OR_RETURN(const auto old, OpenOldFile(table, header, options));
    AKIN_RETURN_IF_ERROR(CheckSameColumns(*old, header));
  }
  const auto open = [=]() -> absl::StatusOr<std::unique_ptr<TableWriter>> {
    if (!HasContents(file)) return OpenNewFile(table, header, options);
    AKIN_ASSIGN_OR_RETURN(const auto old, OpenOldFile(table, header, options));
    if (IsWorkbook(file)) return AppendToXlsx(file, *old, header, options);
    return old->origin().separator.empty() ? AppendToJsonLines(file, *old, header, options)
                                           : AppendToCsv(file, *old, header);
  };
  return AppendInTurn(file, options.mode, header.size(), open);
}

// Fails unless the file is an earlier output, or a table with the same columns.
absl::Status CheckReplaceable(const std::string& table, const Header& header,
                              const WriteOptions& options) {
  const std::string file = FileOf(table);
  if (options.overwrite || !HasContents(file) || IsUnchangedOutput(file)) return absl::OkStatus();
  const auto old = OpenOldFile(file, header, options);
  if (old.ok() && (IsResultHeader((*old)->header()) || CheckSameColumns(**old, header).ok())) {
    return absl::OkStatus();
  }
  return Invalid(
      "{} exists, and is neither an earlier result nor a table with the same columns. Give another "
      "name, or --overwrite to replace it.",
      file);
}

absl::StatusOr<uint64_t> CountDatabaseRows(const std::string& table) {
  AKIN_ASSIGN_OR_RETURN(const sql::Address address, sql::ParseAddress(table));
  AKIN_ASSIGN_OR_RETURN(const auto connection, sql::Connect(address, sql::Access::kRead));
  AKIN_ASSIGN_OR_RETURN(const auto counts,
                        connection->List(fmt::format("SELECT count(*) FROM {}",
                                                     connection->QuoteTable(address.table))));
  return std::stoull(counts.at(0));
}

}  // namespace

std::string FileOf(const std::string& table) {
  if (sql::IsAddress(table)) return sql::DatabaseFile(table);
  for (size_t at = table.find('#'); at != std::string::npos; at = table.find('#', at + 1)) {
    if (IsWorkbook(table.substr(0, at))) return table.substr(0, at);
  }
  return table;
}

std::string WithQuery(const std::string& table, const std::string& query) {
  if (query.empty() || !sql::IsAddress(table)) return table;
  return fmt::format("{}#({}\n)", table, query);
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

absl::Status CheckNotBehind(const std::string& output, const std::vector<std::string>& inputs) {
  const absl::StatusOr<sql::Address> destination = sql::ParseAddress(output);
  if (!destination.ok()) return absl::OkStatus();
  for (const std::string& input : inputs) {
    const absl::StatusOr<sql::Address> source = sql::ParseAddress(input);
    if (!source.ok()) continue;
    AKIN_ASSIGN_OR_RETURN(const bool reads, sql::ReadsFrom(*source, *destination));
    if (!reads) continue;
    return Invalid(
        "{} holds the rows behind {}, which is an input. Give another name, or --overwrite to "
        "replace it.",
        destination->Label(), source->query.empty() ? source->Label() : "a query");
  }
  return absl::OkStatus();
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
  if (reader->header().empty()) {
    return Invalid("{} is empty. Its first line must be an object with keys.", reader->name());
  }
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
  const std::string file = FileOf(table);
  AKIN_RETURN_IF_ERROR(CheckCanWrite(file));
  std::error_code absent;
  const bool is_stream = file == "-" || std::filesystem::is_other(file, absent);
  if (options.append && !is_stream) return OpenFileAppender(table, header, options);
  AKIN_ASSIGN_OR_RETURN(auto writer, OpenNewFile(table, header, options));
  AKIN_RETURN_IF_ERROR(CheckReplaceable(table, header, options));
  return writer;
}

uint64_t CountOldRows(const std::string& table, const std::vector<std::string>& header,
                      const WriteOptions& options) {
  if (sql::IsAddress(table)) return CountDatabaseRows(table).value_or(0);
  if (!HasContents(FileOf(table))) return 0;
  const auto old = OpenOldFile(table, header, options);
  if (!old.ok() || !MatchColumns(**old, header).ok()) return 0;
  uint64_t rows = 0;
  while ((*old)->Next().value_or(false)) ++rows;
  return rows;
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
