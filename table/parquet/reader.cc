#include <sys/stat.h>

#include <cstdio>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "table/jsonl/scanner.h"
#include "table/parquet/duckdb.h"
#include "table/parquet/parquet.h"
#include "table/parquet/types.h"

namespace akin {
namespace parquet {
namespace {

// Rows come from DuckDB as JSON Lines, which tells NULL from empty text.
class Reader final : public TableReader {
 public:
  explicit Reader(const std::string& path) : TableReader({.name = path}) {}

  absl::Status Start() {
    file_.reset(std::fopen(name().c_str(), "re"));
    struct stat facts{};
    if (file_ == nullptr || fstat(fileno(file_.get()), &facts) != 0) {
      return SystemError("read", name());
    }
    if (!S_ISREG(facts.st_mode)) {
      return Invalid("{} is a folder or a pipe. Give one Parquet file.", name());
    }
    AKIN_RETURN_IF_ERROR(Describe());
    std::vector<std::string> cells;
    cells.reserve(types_.size());
    for (const CellType& type : types_) {
      const size_t number = cells.size() + 1;
      cells.push_back(
          fmt::format("{} c{}", ToText(fmt::format("#{}", number), type.parquet), number));
    }
    return Ask(fmt::format("SELECT {} FROM read_parquet({})", absl::StrJoin(cells, ","), kInput));
  }

  absl::StatusOr<bool> Next() override {
    AKIN_ASSIGN_OR_RETURN(const bool found, Fetch(header_.size()));
    rows_ += found;
    return found;
  }

  const std::vector<std::string>& header() const override { return header_; }
  std::optional<CellType> type(size_t column) const override { return types_[column]; }
  std::span<const std::string_view> row() const override { return row_; }
  std::string Place(uint64_t row) const override { return fmt::format("{}, row {}", name(), row); }
  std::optional<double> fraction_read() const override {
    return total_rows_ == 0 ? 1 : static_cast<double>(rows_) / static_cast<double>(total_rows_);
  }

 private:
  absl::Status Describe() {
    AKIN_RETURN_IF_ERROR(Ask(fmt::format(
        "SELECT column_name, column_type, (SELECT num_rows FROM parquet_file_metadata({0})) total "
        "FROM (DESCRIBE FROM read_parquet({0}))",
        kInput)));
    while (true) {
      AKIN_ASSIGN_OR_RETURN(const bool found, Fetch(3));
      if (!found) return absl::OkStatus();
      header_.emplace_back(row_[0]);
      types_.push_back(CellTypeOf(row_[1]));
      if (!absl::SimpleAtoi(std::string(row_[2]), &total_rows_)) total_rows_ = 0;
    }
  }

  absl::Status Ask(const std::string& query) {
    auto duckdb = DuckDb::Start(fileno(file_.get()), query, "FORMAT json");
    if (!duckdb.ok()) return At(name(), duckdb.status());
    scanner_.emplace(*std::move(duckdb));
    return absl::OkStatus();
  }

  // Puts the next row of the answer in `row_`.
  absl::StatusOr<bool> Fetch(size_t width) {
    const absl::StatusOr<bool> found = scanner_->Next();
    if (found.ok() && !*found) return false;
    if (found.ok() && scanner_->members().size() == width) {
      row_.clear();
      for (const jsonl::Member& member : scanner_->members()) row_.push_back(member.text);
      return true;
    }
    return Invalid(
        "{}: {} Check that the file is Parquet, is not cut off or encrypted, and has no huge "
        "values.",
        header_.empty() ? name() : Place(rows_ + 1), std::string(found.status().message()));
  }

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  std::vector<std::string> header_;
  std::vector<CellType> types_;
  uint64_t total_rows_ = 0;
  std::optional<jsonl::Scanner> scanner_;
  std::vector<std::string_view> row_;
  uint64_t rows_ = 0;
};

}  // namespace
}  // namespace parquet

absl::StatusOr<std::unique_ptr<TableReader>> OpenParquetReader(const std::string& path,
                                                               const ReadOptions& options) {
  if (!options.encoding.empty() || options.separator || options.skip_rows || options.no_header) {
    return Invalid(
        "{0} is Parquet. Leave out {1}encoding, {1}separator, {1}skip-rows and {1}no-header.", path,
        options.flag_prefix);
  }
  auto reader = std::make_unique<parquet::Reader>(path);
  AKIN_RETURN_IF_ERROR(reader->Start());
  return reader;
}

}  // namespace akin
