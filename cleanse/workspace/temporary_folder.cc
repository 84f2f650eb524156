#include "cleanse/workspace/temporary_folder.h"

#include <cstdlib>
#include <system_error>

#include "base/status.h"

namespace akin::workspace {

absl::StatusOr<std::unique_ptr<TemporaryFolder>> TemporaryFolder::Create() {
  std::error_code error;
  const std::filesystem::path parent = std::filesystem::temp_directory_path(error);
  if (error) return SystemError("use", "the folder that $TMPDIR names", error.value());
  std::string path = std::filesystem::absolute(parent) / "akin-console-XXXXXX";
  if (mkdtemp(path.data()) == nullptr) return SystemError("make a folder in", parent.native());
  return std::unique_ptr<TemporaryFolder>(new TemporaryFolder(path));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace akin::workspace
