#include "cleanse/workspace/upload.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "table/file_format.h"
#include "table/xlsx/workbook.h"

namespace akin::workspace {
namespace {

constexpr size_t kMostNameBytes = 1024;
constexpr size_t kMostEndingBytes = 32;

// Such as ".csv.gz". It is all that the user's name for a file gives to its path.
std::string EndingOf(const std::string& name) {
  size_t start = name.size();
  while (start > 0 && name.size() - start < kMostEndingBytes &&
         (absl::ascii_isalnum(name[start - 1]) || name[start - 1] == '.')) {
    --start;
  }
  return name.substr(std::min(name.find('.', start), name.size()));
}

}  // namespace

absl::StatusOr<std::shared_ptr<Upload>> Upload::Receive(const std::string& name,
                                                        const ByteSource& source,
                                                        Reservation space) {
  if (name.empty() || name.size() > kMostNameBytes ||
      std::ranges::any_of(name, [](char c) { return c == '/' || absl::ascii_iscntrl(c); })) {
    return Invalid("name: give the file's name, without its folder or any control character.");
  }
  AKIN_RETURN_IF_ERROR(CheckCanRead(name));
  std::shared_ptr<Upload> upload(new Upload(name, std::move(space)));
  AKIN_RETURN_IF_ERROR(upload->Store(source));
  AKIN_RETURN_IF_ERROR(At(name, upload->ListSheets()));
  return upload;
}

absl::Status Upload::Store(const ByteSource& source) {
  AKIN_ASSIGN_OR_RETURN(folder_, TemporaryFolder::Create());
  link_ = folder_->PathOf("upload" + EndingOf(name_));
  file_.reset(std::fopen(link_.c_str(), "wbxe"));
  if (file_ == nullptr || unlink(link_.c_str()) != 0) return SystemError("store", name_);
  const std::string descriptor = fmt::format("/proc/{}/fd/{}", getpid(), fileno(file_.get()));
  if (symlink(descriptor.c_str(), link_.c_str()) != 0) return SystemError("store", name_);
  for (;;) {
    AKIN_ASSIGN_OR_RETURN(const std::string_view part, source());
    if (part.empty()) break;
    AKIN_RETURN_IF_ERROR(space_.Grow(part.size()));
    if (std::fwrite(part.data(), part.size(), 1, file_.get()) != 1) {
      return SystemError("store", name_);
    }
  }
  return std::fflush(file_.get()) == 0 ? absl::OkStatus() : SystemError("store", name_);
}

absl::Status Upload::ListSheets() {
  const FileFormat format = FormatOf(link_);
  if (format != FileFormat::kXlsx && format != FileFormat::kXlsm) return absl::OkStatus();
  AKIN_ASSIGN_OR_RETURN(const xlsx::Workbook workbook, xlsx::Workbook::Open(link_));
  for (const xlsx::Workbook::Sheet& sheet : workbook.sheets) {
    if (sheet.visible && !sheet.part.empty()) sheets_.push_back(sheet.name);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> Upload::Table(const std::string& sheet) const {
  if (sheet.empty()) return link_;
  if (std::ranges::count(sheets_, sheet) > 0) return link_ + "#" + sheet;
  return Invalid("{} has no sheet \"{}\". Choose another.", name_, sheet);
}

std::string Upload::Rename(std::string_view text) const {
  return absl::StrReplaceAll(std::string(text), {{link_, name_}});
}

absl::Status Upload::Rename(const absl::Status& status) const {
  return {status.code(), Rename(std::string(status.message()))};
}

}  // namespace akin::workspace
