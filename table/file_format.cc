#include "table/file_format.h"

#include <algorithm>
#include <initializer_list>

#include "absl/strings/match.h"
#include "base/status.h"
#include "table/stream/codec.h"

namespace akin {
namespace {

bool HasExtension(const std::string& file, std::initializer_list<const char*> extensions) {
  return std::ranges::any_of(
      extensions, [&](const char* extension) { return absl::EndsWithIgnoreCase(file, extension); });
}

absl::Status UnsupportedSpreadsheet(const std::string& file) {
  return Invalid("{}: akin does not take this kind of spreadsheet. Use .xlsx or .csv.", file);
}

}  // namespace

FileFormat FormatOf(const std::string& file) {
  if (HasExtension(file, {".xlsx"})) return FileFormat::kXlsx;
  if (HasExtension(file, {".xlsm"})) return FileFormat::kXlsm;
  // The last is how the manual of pandas names a file whose pages are compressed.
  if (HasExtension(file, {".parquet", ".pq", ".parquet.gzip"})) return FileFormat::kParquet;
  const std::string text(WithoutCompression(file));
  if (HasExtension(text, {".jsonl", ".ndjson", ".json"})) return FileFormat::kJsonLines;
  return HasExtension(text, {".tsv"}) ? FileFormat::kTsv : FileFormat::kCsv;
}

absl::Status CheckCanRead(const std::string& file) {
  if (FormatOf(file) == FileFormat::kParquet) return absl::OkStatus();
  const std::string inner(WithoutCompression(file));
  if (HasExtension(inner, {".xls", ".xlsb", ".xltx", ".ods", ".fods", ".numbers"})) {
    return UnsupportedSpreadsheet(file);
  }
  if (HasExtension(inner, {".bz2", ".xz", ".lz4", ".zip", ".7z", ".tar", ".tgz"}) ||
      (inner != file && HasExtension(inner, {".xlsx", ".xlsm", ".parquet", ".gz", ".zst"}))) {
    return Invalid(
        "{}: akin packs and unpacks only text, with gzip or zstd. Use the plain file, or - and a "
        "pipe.",
        file);
  }
  if (HasExtension(inner, {".arrow",    ".feather", ".orc",   ".avro",   ".xml",  ".yaml",
                           ".yml",      ".html",    ".htm",   ".pdf",    ".docx", ".sql",
                           ".dbf",      ".mdb",     ".accdb", ".duckdb", ".sav",  ".dta",
                           ".sas7bdat", ".rds",     ".pkl",   ".pickle", ".h5"})) {
    return Invalid(
        "{}: akin has no tables of this format. Use .csv, .tsv, .jsonl, .parquet, .xlsx or a "
        "database.",
        file);
  }
  return absl::OkStatus();
}

absl::Status CheckCanWrite(const std::string& file) {
  if (FormatOf(file) == FileFormat::kXlsm) return UnsupportedSpreadsheet(file);
  if (HasExtension(std::string(WithoutCompression(file)), {".json"})) {
    return Invalid("{} would have an object on each line, and not an array. Name it .jsonl.", file);
  }
  const std::string before_table = file.substr(0, file.rfind('#'));
  if (HasExtension(before_table, {".db", ".sqlite", ".sqlite3"})) {
    return Invalid("{0} would be text. For a SQLite database, write sqlite:{0}#TABLE.",
                   before_table);
  }
  AKIN_RETURN_IF_ERROR(CheckCanRead(before_table));
  return CheckCanRead(file);
}

}  // namespace akin
