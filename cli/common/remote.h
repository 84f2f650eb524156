// The options that say which server to call, and how.

#ifndef AKIN_CLI_COMMON_REMOTE_H_
#define AKIN_CLI_COMMON_REMOTE_H_

#include <chrono>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "cli/common/command.h"
#include "client/connect.h"

namespace akin::cli {

// Where an option is not given, an environment variable may be: AKIN_TLS_CA for --tls-ca.
class Remote {
 public:
  Remote(Parameters& command, const std::string& server_help);

  // --server itself.
  const std::string& given() const { return server_; }
  // Empty if the environment names no server either.
  std::string address() const;

  // Whether any option but --server was given.
  bool customised() const;

  absl::StatusOr<ConnectOptions> options() const;

 private:
  std::string server_;
  std::string timeout_;
  ConnectOptions options_;
};

// Empty if it is not set.
std::string FromEnvironment(const char* variable);

absl::StatusOr<std::chrono::milliseconds> ParseSeconds(std::string_view flag,
                                                       const std::string& text);

}  // namespace akin::cli

#endif  // AKIN_CLI_COMMON_REMOTE_H_
