#include "table/append.h"

#include <optional>
#include <set>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/names.h"
#include "base/status.h"
#include "table/core/file_lock.h"
#include "table/core/output_file.h"
#include "table/csv/csv.h"
#include "table/jsonl/jsonl.h"
#include "table/sql/spool.h"
#include "table/xlsx/xlsx.h"

namespace akin {
namespace {

using Row = std::span<const std::string_view>;

class ReorderingWriter final : public TableWriter {
 public:
  ReorderingWriter(std::unique_ptr<TableWriter> file, std::vector<size_t> order)
      : file_(std::move(file)), order_(std::move(order)), row_(order_.size()) {}

  absl::Status Write(Row row) override {
    for (size_t i = 0; i < order_.size(); ++i) row_[i] = row[order_[i]];
    return file_->Write(row_);
  }

  absl::Status Prepare() override { return file_->Prepare(); }
  absl::Status Commit() override { return file_->Commit(); }

 private:
  const std::unique_ptr<TableWriter> file_;
  const std::vector<size_t> order_;
  std::vector<std::string_view> row_;
};

class LockingAppender final : public TableWriter {
 public:
  LockingAppender(std::string path, mode_t mode, size_t width, WriterFactory open)
      : path_(std::move(path)), mode_(mode), open_(std::move(open)), spool_(width) {}

  absl::Status Write(Row row) override { return spool_.Write(row); }

  absl::Status Prepare() override {
    if (!prepared_) prepared_ = WriteUnderLock();
    AKIN_RETURN_IF_ERROR(*prepared_);
    if (!lock_.FileHasChanged()) return absl::OkStatus();
    return Error(absl::StatusCode::kAborted,
                 "{} was changed while rows were being added to it. Run this again.", path_);
  }

  absl::Status Commit() override {
    AKIN_RETURN_IF_ERROR(Prepare());
    AKIN_RETURN_IF_ERROR(file_->Commit());
    UnmarkOutput(path_);
    lock_.Release();
    return absl::OkStatus();
  }

 private:
  absl::Status WriteUnderLock() {
    AKIN_RETURN_IF_ERROR(lock_.Acquire(path_, mode_));
    AKIN_ASSIGN_OR_RETURN(file_, open_());
    const sql::RowFeed rows = spool_.Replay();
    while (true) {
      AKIN_ASSIGN_OR_RETURN(const Row row, rows());
      if (row.empty()) return file_->Prepare();
      AKIN_RETURN_IF_ERROR(file_->Write(row));
    }
  }

  const std::string path_;
  const mode_t mode_;
  const WriterFactory open_;
  sql::Spool spool_;
  FileLock lock_;
  std::unique_ptr<TableWriter> file_;
  std::optional<absl::Status> prepared_;
};

}  // namespace

std::unique_ptr<TableWriter> AppendInTurn(std::string path, mode_t mode, size_t width,
                                          WriterFactory open) {
  return std::make_unique<LockingAppender>(std::move(path), mode, width, std::move(open));
}

absl::StatusOr<std::vector<size_t>> MatchColumns(const TableReader& old,
                                                 const std::vector<std::string>& header) {
  std::vector<size_t> order;
  for (const std::string& name : old.header()) {
    if (const std::optional<size_t> position = FindName(header, name)) order.push_back(*position);
  }
  if (old.header().size() == header.size() &&
      std::set(order.begin(), order.end()).size() == header.size()) {
    return order;
  }
  return Invalid(
      "cannot append to {}: its columns are {}, but the new rows have {}. Make them agree, or "
      "write another file.",
      old.name(), absl::StrJoin(old.header(), ", "), absl::StrJoin(header, ", "));
}

absl::Status CheckSameColumns(const TableReader& old, const std::vector<std::string>& header) {
  return old.header().empty() ? absl::OkStatus() : MatchColumns(old, header).status();
}

absl::StatusOr<std::unique_ptr<TableWriter>> AppendToCsv(const std::string& path, TableReader& old,
                                                         const std::vector<std::string>& header) {
  AKIN_ASSIGN_OR_RETURN(const auto order, MatchColumns(old, header));
  // A quote that is never closed would swallow the new rows.
  AKIN_RETURN_IF_ERROR(ForEachRow(old, [](Row) { return absl::OkStatus(); }));
  AKIN_ASSIGN_OR_RETURN(auto file, ContinueCsv(path, old.origin()));
  return std::make_unique<ReorderingWriter>(std::move(file), order);
}

absl::StatusOr<std::unique_ptr<TableWriter>> AppendToJsonLines(
    const std::string& path, const TableReader& old, const std::vector<std::string>& header,
    const WriteOptions& options) {
  AKIN_RETURN_IF_ERROR(CheckSameColumns(old, header));
  if (old.origin().encoding != "UTF-8") {
    return Invalid("cannot append to {}: it is not UTF-8. Convert it, or write another file.",
                   path);
  }
  // A key in another letter case would be another column.
  std::vector<std::string> keys = header;
  for (const std::string& key : old.header()) keys[*FindName(header, key)] = key;
  return OpenJsonLinesWriter(path, keys, options);
}

absl::StatusOr<std::unique_ptr<TableWriter>> AppendToXlsx(const std::string& path, TableReader& old,
                                                          const std::vector<std::string>& header,
                                                          WriteOptions options) {
  AKIN_ASSIGN_OR_RETURN(const std::string sheet, SheetToContinue(path));
  AKIN_ASSIGN_OR_RETURN(const auto order, MatchColumns(old, header));
  const std::vector<CellType> types = std::exchange(options.types, {});
  for (const size_t position : order) options.types.push_back(types[position]);
  AKIN_ASSIGN_OR_RETURN(auto file, OpenXlsxWriter(path, sheet, options));
  AKIN_RETURN_IF_ERROR(
      file->Write(std::vector<std::string_view>(old.header().begin(), old.header().end())));
  AKIN_RETURN_IF_ERROR(ForEachRow(old, [&](Row row) { return file->Write(row); }));
  return std::make_unique<ReorderingWriter>(std::move(file), order);
}

}  // namespace akin
