// A folder under $TMPDIR that only this user can enter.

#ifndef AKIN_CLEANSE_WORKSPACE_TEMPORARY_FOLDER_H_
#define AKIN_CLEANSE_WORKSPACE_TEMPORARY_FOLDER_H_

#include <filesystem>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/statusor.h"

namespace akin::workspace {

// It goes, with all that is in it, when this is destroyed.
class TemporaryFolder {
 public:
  static absl::StatusOr<std::unique_ptr<TemporaryFolder>> Create();

  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::string PathOf(const std::string& name) const { return path_ / name; }

 private:
  explicit TemporaryFolder(std::filesystem::path path) : path_(std::move(path)) {}

  const std::filesystem::path path_;
};

}  // namespace akin::workspace

#endif  // AKIN_CLEANSE_WORKSPACE_TEMPORARY_FOLDER_H_
