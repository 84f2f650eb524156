#include <cstdio>
#include <functional>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "table/core/output_file.h"
#include "table/jsonl/formatter.h"
#include "table/parquet/duckdb.h"
#include "table/parquet/parquet.h"
#include "table/parquet/types.h"
#include "table/sql/column_fit.h"

namespace akin {
namespace parquet {
namespace {

constexpr sql::Product kNumberTypes{
    .text_type = "VARCHAR", .number_type = "DOUBLE", .max_precision = 38, .max_scale = 38};

// Finds the type of a column. Unless it came from Parquet, that is one that holds all its cells.
class ColumnProfile {
 public:
  explicit ColumnProfile(CellType type) : type_(std::move(type)) {}

  // Nested values that came from JSON Lines have no fixed shape, so they stay JSON.
  bool is_json() const { return type_ == CellType::kJson; }

  void Add(std::string_view cell) {
    if (cell.empty() || !type_.parquet.empty() || type_ == CellType::kText || is_json()) return;
    if (type_ == CellType::kBoolean) {
      fits_ &= cell == "true" || cell == "false";
      return;
    }
    fits_ &= jsonl::IsNumber(cell);
    all_counts_ &= jsonl::IsCount(cell);
    if (type_ != CellType::kScore) numbers_.Add(cell);
  }

  std::string Type() const {
    if (!type_.parquet.empty()) return type_.parquet;
    if (!fits_ || type_ == CellType::kText) return "VARCHAR";
    if (is_json()) return "JSON";
    if (type_ == CellType::kBoolean) return "BOOLEAN";
    if (type_ == CellType::kCount && all_counts_) return "BIGINT";
    return numbers_.Fit({.kind = sql::Kind::kNumber}, kNumberTypes).type;
  }

 private:
  CellType type_;
  bool fits_ = true;
  bool all_counts_ = true;
  sql::NumberProfile numbers_;
};

class Writer final : public TableWriter {
 public:
  Writer(std::vector<std::string> header, const std::vector<CellType>& types)
      : header_(std::move(header)), profiles_(types.begin(), types.end()) {
    std::vector<std::string> keys;
    std::vector<CellType> spooled;
    for (const ColumnProfile& profile : profiles_) {
      keys.push_back(fmt::format("c{}", keys.size()));
      spooled.emplace_back(profile.is_json() ? CellType::kJson : CellType::kText);
    }
    formatter_.emplace(keys, spooled);
  }

  absl::Status Open(const std::string& path, mode_t mode) {
    AKIN_RETURN_IF_ERROR(file_.Open(path, mode));
    // A missing program should show before any row is matched.
    TemporaryFile no_rows;
    return Convert(no_rows, [](std::string_view /*bytes*/) { return absl::OkStatus(); });
  }

  absl::Status Write(std::span<const std::string_view> row) override {
    for (size_t i = 0; i < row.size(); ++i) profiles_[i].Add(row[i]);
    line_.clear();
    formatter_->Append(row, line_);
    return rows_.Write(line_);
  }

  absl::Status Prepare() override {
    if (!prepared_) prepared_ = Convert(rows_, std::bind_front(&OutputFile::Write, &file_));
    AKIN_RETURN_IF_ERROR(*prepared_);
    return file_.Prepare();
  }

  absl::Status Commit() override {
    AKIN_RETURN_IF_ERROR(Prepare());
    return file_.Commit();
  }

 private:
  std::string Query() const {
    std::vector<std::string> values;
    std::vector<std::string> columns;
    for (size_t i = 0; i < header_.size(); ++i) {
      // A bare c0 could mean a column of the result that has that name.
      const std::string cell = fmt::format("t.c{}", i);
      const bool is_json = profiles_[i].is_json();
      values.push_back(fmt::format("{} \"{}\"",
                                   is_json ? cell : FromText(cell, profiles_[i].Type()),
                                   absl::StrReplaceAll(header_[i], {{"\"", "\"\""}})));
      columns.push_back(fmt::format("c{}:'{}'", i, is_json ? "JSON" : "VARCHAR"));
    }
    return fmt::format(
        "SELECT {} FROM read_json({}, format = 'newline_delimited', columns = {{{}}}) t",
        absl::StrJoin(values, ","), kInput, absl::StrJoin(columns, ","));
  }

  absl::Status Convert(TemporaryFile& rows,
                       const std::function<absl::Status(std::string_view)>& write) const {
    AKIN_RETURN_IF_ERROR(rows.Rewind());
    const auto duckdb =
        DuckDb::Start(fileno(rows.get()), Query(), "FORMAT parquet, COMPRESSION zstd");
    if (!duckdb.ok()) return At(file_.name(), duckdb.status());
    while (true) {
      const absl::StatusOr<std::string_view> bytes = (*duckdb)->Read();
      if (!bytes.ok()) {
        return Invalid(
            "{}: {} Check that each value still fits the type that its column was read with, or "
            "write .jsonl.",
            file_.name(), std::string(bytes.status().message()));
      }
      if (bytes->empty()) return absl::OkStatus();
      AKIN_RETURN_IF_ERROR(write(*bytes));
    }
  }

  const std::vector<std::string> header_;
  std::vector<ColumnProfile> profiles_;
  std::optional<jsonl::Formatter> formatter_;
  std::string line_;
  TemporaryFile rows_;
  OutputFile file_;
  std::optional<absl::Status> prepared_;
};

}  // namespace
}  // namespace parquet

absl::StatusOr<std::unique_ptr<TableWriter>> OpenParquetWriter(
    const std::string& path, const std::vector<std::string>& header, const WriteOptions& options) {
  if (options.separator || !options.encoding.empty()) {
    return Invalid("{} is Parquet. Leave out --output-encoding and --output-separator.", path);
  }
  std::set<std::string> seen;
  for (const std::string& name : header) {
    const bool usable = !name.empty() && name.find('\0') == std::string::npos;
    if (usable && seen.insert(absl::AsciiStrToLower(name)).second) continue;
    return Invalid(
        "{}: a column cannot be named \"{}\". Give each a name that differs in more than case.",
        path, name);
  }
  auto writer = std::make_unique<parquet::Writer>(header, options.types);
  AKIN_RETURN_IF_ERROR(writer->Open(path, options.mode));
  return writer;
}

}  // namespace akin
