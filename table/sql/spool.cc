#include "table/sql/spool.h"

#include <algorithm>

#include "base/null.h"
#include "base/status.h"

namespace akin::sql {
namespace {

constexpr int32_t kNullSize = -1;

}  // namespace

absl::Status Spool::Write(Row row) {
  text_.clear();
  for (size_t i = 0; i < row.size(); ++i) {
    sizes_[i] = IsNull(row[i]) ? kNullSize : static_cast<int32_t>(row[i].size());
    text_ += row[i];
  }
  AKIN_RETURN_IF_ERROR(
      file_.Write({reinterpret_cast<const char*>(sizes_.data()), sizes_.size() * sizeof(int32_t)}));
  ++rows_;
  return file_.Write(text_);
}

RowFeed Spool::Replay() {
  return [this, read = uint64_t{0}]() mutable -> absl::StatusOr<Row> {
    if (read == rows_) return Row();
    if (read++ == 0) AKIN_RETURN_IF_ERROR(file_.Rewind());
    return Read();
  };
}

absl::StatusOr<Row> Spool::Read() {
  if (std::fread(sizes_.data(), sizeof(int32_t), sizes_.size(), file_.get()) != sizes_.size()) {
    return TemporaryFile::Trouble();
  }
  size_t total = 0;
  for (const int32_t size : sizes_) total += std::max(size, 0);
  text_.resize(total);
  if (std::fread(text_.data(), 1, total, file_.get()) != total) return TemporaryFile::Trouble();
  std::string_view rest = text_;
  for (size_t i = 0; i < row_.size(); ++i) {
    row_[i] = sizes_[i] == kNullSize ? kNull : rest.substr(0, sizes_[i]);
    rest.remove_prefix(row_[i].size());
  }
  return Row(row_);
}

}  // namespace akin::sql
