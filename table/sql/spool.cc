#include "table/sql/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/null.h"
#include "base/status.h"

namespace akin::sql {
namespace {

constexpr int32_t kNullSize = -1;

std::string Folder() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

absl::Status Trouble() { return SystemError("keep rows in $TMPDIR, which is", Folder()); }

}  // namespace

absl::Status Spool::Write(Row row) {
  if (file_ == nullptr) {
    std::string path = fmt::format("{}/akin-XXXXXX", Folder());
    const int descriptor = mkostemp(path.data(), O_CLOEXEC);
    if (descriptor < 0) return Trouble();
    unlink(path.c_str());
    file_.reset(fdopen(descriptor, "w+"));
  }
  text_.clear();
  for (size_t i = 0; i < row.size(); ++i) {
    sizes_[i] = IsNull(row[i]) ? kNullSize : static_cast<int32_t>(row[i].size());
    text_ += row[i];
  }
  std::fwrite(sizes_.data(), sizeof(int32_t), sizes_.size(), file_.get());
  std::fwrite(text_.data(), 1, text_.size(), file_.get());
  ++rows_;
  return std::ferror(file_.get()) == 0 ? absl::OkStatus() : Trouble();
}

RowFeed Spool::Replay() {
  return [this, read = uint64_t{0}]() mutable -> absl::StatusOr<Row> {
    if (read == rows_) return Row();
    if (read++ == 0 && std::fseek(file_.get(), 0, SEEK_SET) != 0) return Trouble();
    return Read();
  };
}

absl::StatusOr<Row> Spool::Read() {
  if (std::fread(sizes_.data(), sizeof(int32_t), sizes_.size(), file_.get()) != sizes_.size()) {
    return Trouble();
  }
  size_t total = 0;
  for (const int32_t size : sizes_) total += std::max(size, 0);
  text_.resize(total);
  if (std::fread(text_.data(), 1, total, file_.get()) != total) return Trouble();
  std::string_view rest = text_;
  for (size_t i = 0; i < row_.size(); ++i) {
    row_[i] = sizes_[i] == kNullSize ? kNull : rest.substr(0, sizes_[i]);
    rest.remove_prefix(row_[i].size());
  }
  return Row(row_);
}

}  // namespace akin::sql
