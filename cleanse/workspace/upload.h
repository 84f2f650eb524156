// A file that a user has given to the console.

#ifndef AKIN_CLEANSE_WORKSPACE_UPLOAD_H_
#define AKIN_CLEANSE_WORKSPACE_UPLOAD_H_

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "cleanse/workspace/quota.h"
#include "cleanse/workspace/temporary_folder.h"

namespace akin::workspace {

using FileHandle = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

// Its bytes are in a file that has no name, so they go with the process, even if that is killed.
// Readers reach them through a link in a private folder. It never changes once it is received.
class Upload {
 public:
  // Gives the next bytes, or none at the end.
  using ByteSource = std::function<absl::StatusOr<std::string_view>()>;

  // `name` is the user's for the file. Its ending says what the format is.
  static absl::StatusOr<std::shared_ptr<Upload>> Receive(const std::string& name,
                                                         const ByteSource& source,
                                                         Reservation space);

  const std::string& name() const { return name_; }
  uint64_t bytes() const { return space_.bytes(); }
  // Of a workbook: the visible ones that have cells.
  const std::vector<std::string>& sheets() const { return sheets_; }

  // What OpenReader() takes. `sheet` is one of sheets(), or empty.
  absl::StatusOr<std::string> Table(const std::string& sheet) const;

  // Puts the user's name for the file wherever `text` has the server's.
  std::string Rename(std::string_view text) const;
  absl::Status Rename(const absl::Status& status) const;

 private:
  Upload(std::string name, Reservation space) : name_(std::move(name)), space_(std::move(space)) {}

  absl::Status Store(const ByteSource& source);
  absl::Status ListSheets();

  const std::string name_;
  Reservation space_;
  std::unique_ptr<TemporaryFolder> folder_;
  FileHandle file_{nullptr, std::fclose};
  std::string link_;
  std::vector<std::string> sheets_;
};

}  // namespace akin::workspace

#endif  // AKIN_CLEANSE_WORKSPACE_UPLOAD_H_
