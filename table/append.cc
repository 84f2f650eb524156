#include "table/append.h"

#include <filesystem>
#include <set>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/names.h"
#include "base/status.h"
#include "table/csv/csv.h"
#include "table/xlsx/xlsx.h"

namespace akin {
namespace {

using Row = std::span<const std::string_view>;

class Appender final : public TableWriter {
 public:
  Appender(std::string path, std::vector<size_t> order)
      : path_(std::move(path)), order_(std::move(order)), row_(order_.size()), stamp_(Stamp()) {}

  void WriteTo(std::unique_ptr<TableWriter> file) { file_ = std::move(file); }

  absl::Status Write(Row row) override {
    for (size_t i = 0; i < order_.size(); ++i) row_[i] = row[order_[i]];
    return file_->Write(row_);
  }

  absl::Status Prepare() override {
    AKIN_RETURN_IF_ERROR(file_->Prepare());
    if (Stamp() == stamp_) return absl::OkStatus();
    return Error(absl::StatusCode::kAborted,
                 "{} was changed while rows were being added to it. Run this again.", path_);
  }

  absl::Status Commit() override {
    AKIN_RETURN_IF_ERROR(Prepare());
    return file_->Commit();
  }

 private:
  using FileStamp = std::pair<std::filesystem::file_time_type, uintmax_t>;

  FileStamp Stamp() const {
    std::error_code gone;
    return {std::filesystem::last_write_time(path_, gone), std::filesystem::file_size(path_, gone)};
  }

  const std::string path_;
  const std::vector<size_t> order_;
  std::vector<std::string_view> row_;
  const FileStamp stamp_;
  std::unique_ptr<TableWriter> file_;
};

// For each column of the file, its position in `header`.
absl::StatusOr<std::vector<size_t>> Order(const TableReader& old,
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

}  // namespace

absl::StatusOr<std::unique_ptr<TableWriter>> AppendToCsv(const std::string& path, TableReader& old,
                                                         const std::vector<std::string>& header) {
  AKIN_ASSIGN_OR_RETURN(auto order, Order(old, header));
  auto appender = std::make_unique<Appender>(path, std::move(order));
  // A quote that is never closed would swallow the new rows.
  AKIN_RETURN_IF_ERROR(ForEachRow(old, [](Row) { return absl::OkStatus(); }));
  AKIN_ASSIGN_OR_RETURN(auto file, ContinueCsv(path, old.origin()));
  appender->WriteTo(std::move(file));
  return appender;
}

absl::StatusOr<std::unique_ptr<TableWriter>> AppendToXlsx(const std::string& path, TableReader& old,
                                                          const std::vector<std::string>& header,
                                                          WriteOptions options) {
  AKIN_ASSIGN_OR_RETURN(const std::string sheet, SheetToContinue(path));
  AKIN_ASSIGN_OR_RETURN(const auto order, Order(old, header));
  auto appender = std::make_unique<Appender>(path, order);
  const std::vector<CellType> types = std::exchange(options.types, {});
  for (const size_t position : order) options.types.push_back(types[position]);
  AKIN_ASSIGN_OR_RETURN(auto file, OpenXlsxWriter(path, sheet, options));
  AKIN_RETURN_IF_ERROR(
      file->Write(std::vector<std::string_view>(old.header().begin(), old.header().end())));
  AKIN_RETURN_IF_ERROR(ForEachRow(old, [&](Row row) { return file->Write(row); }));
  appender->WriteTo(std::move(file));
  return appender;
}

}  // namespace akin
