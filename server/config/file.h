// The file of `akin serve --config`. See docs/operations.md.

#ifndef AKIN_SERVER_CONFIG_FILE_H_
#define AKIN_SERVER_CONFIG_FILE_H_

#include <string>

#include "absl/status/status.h"
#include "server/config/options.h"

namespace akin {

// Sets what the file gives, with its secrets read and its paths taken from its own folder. An error
// names the line, and quotes no source.
absl::Status ReadConfig(const std::string& file, ServerOptions& options);

}  // namespace akin

#endif  // AKIN_SERVER_CONFIG_FILE_H_
