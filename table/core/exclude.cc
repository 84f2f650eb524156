#include "table/core/exclude.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/names.h"
#include "base/status.h"

namespace akin {
namespace {

class NarrowReader final : public TableReader {
 public:
  NarrowReader(std::unique_ptr<TableReader> wide, std::vector<size_t> kept)
      : TableReader(wide->origin()), wide_(std::move(wide)), kept_(std::move(kept)) {
    for (const size_t column : kept_) header_.push_back(wide_->header()[column]);
  }

  absl::StatusOr<bool> Next() override {
    AKIN_ASSIGN_OR_RETURN(const bool more, wide_->Next());
    if (!more) return false;
    row_.clear();
    for (const size_t column : kept_) row_.push_back(wide_->row()[column]);
    return true;
  }

  const std::vector<std::string>& header() const override { return header_; }
  std::optional<CellType> type(size_t column) const override { return wide_->type(kept_[column]); }
  std::span<const std::string_view> row() const override { return row_; }
  std::string Place(uint64_t row) const override { return wide_->Place(row); }
  std::optional<double> fraction_read() const override { return wide_->fraction_read(); }

 private:
  const std::unique_ptr<TableReader> wide_;
  const std::vector<size_t> kept_;
  std::vector<std::string> header_;
  std::vector<std::string_view> row_;
};

}  // namespace

absl::StatusOr<std::vector<size_t>> KeptColumns(const std::string& table,
                                                const std::vector<std::string>& header,
                                                const std::vector<std::string>& excluded) {
  std::set<std::u32string> keys;
  for (const std::string& name : excluded) {
    if (std::ranges::count(header, *keys.insert(NameKey(name)).first, NameKey) > 0) continue;
    // The columns are not listed: in a file that lacks its header, they are a row's values.
    return Invalid("{} has no column \"{}\" to exclude.{} Check the name, and the table's header.",
                   table, name, Suggestion(header, name));
  }
  std::vector<size_t> kept;
  for (size_t column = 0; column < header.size(); ++column) {
    if (!keys.contains(NameKey(header[column]))) kept.push_back(column);
  }
  if (kept.empty()) return Invalid("every column of {} is excluded. Keep at least one.", table);
  return kept;
}

absl::StatusOr<std::unique_ptr<TableReader>> Exclude(std::unique_ptr<TableReader> reader,
                                                     const std::vector<std::string>& excluded) {
  if (excluded.empty()) return reader;
  AKIN_ASSIGN_OR_RETURN(auto kept, KeptColumns(reader->name(), reader->header(), excluded));
  return std::make_unique<NarrowReader>(std::move(reader), std::move(kept));
}

}  // namespace akin
