// The file of `akin serve --config`. See docs/operations.md.

#ifndef AKIN_SERVER_CONFIG_FILE_H_
#define AKIN_SERVER_CONFIG_FILE_H_

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "base/yaml/node.h"
#include "server/config/options.h"

namespace akin {

// The node of an empty file is not given(). An error names the line, and quotes no password.
absl::StatusOr<yaml::Node> LoadConfig(const std::string& file);

// Reads the keys `sources` and `indexes`, with their secrets. Paths are taken from `folder`. The
// other keys are the flags of `akin serve`.
absl::Status ReadSourcesAndIndexes(const yaml::Node& root, const std::filesystem::path& folder,
                                   ServerOptions& options);

}  // namespace akin

#endif  // AKIN_SERVER_CONFIG_FILE_H_
