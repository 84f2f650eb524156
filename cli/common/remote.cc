#include "cli/common/remote.h"

#include <cstdlib>

#include "absl/strings/numbers.h"
#include "base/status.h"

namespace akin::cli {
namespace {

absl::Status Fill(bool& option, const char* variable) {
  const std::string text = FromEnvironment(variable);
  if (option || text.empty() || absl::SimpleAtob(text, &option)) return absl::OkStatus();
  return Invalid("{}: give 1 or 0, not \"{}\".", variable, text);
}

void Fill(std::string& option, const char* variable) {
  if (option.empty()) option = FromEnvironment(variable);
}

}  // namespace

Remote::Remote(Parameters& command, const std::string& server_help) {
  const auto bind = [&](const char* name, const char* value, const std::string& help, auto& to) {
    command.Bind({name, value, help, /*required=*/false, "With a server"}, to);
  };
  bind("--server", "HOST:PORT", server_help, server_);
  bind("--tls", "", "Uses TLS, and trusts the system's authorities.", options_.tls);
  bind("--tls-ca", "FILE", "Uses TLS, and trusts only these certificates.", options_.ca_file);
  bind("--tls-cert", "FILE", "This client's certificate, for mutual TLS.",
       options_.certificate_file);
  bind("--tls-key", "FILE", "Its private key.", options_.key_file);
  bind("--tls-server-name", "NAME", "The name in the server's certificate, if it is not HOST.",
       options_.server_name);
  bind("--token-file", "FILE", "Holds the bearer token. Or put the token in $AKIN_TOKEN.",
       options_.token_file);
  bind("--trust-network", "", "A mesh provides TLS, so send the token without it.",
       options_.trust_network);
  bind("--timeout", "SECONDS", "The longest that a call may take.", timeout_);
}

std::string Remote::address() const {
  return server_.empty() ? FromEnvironment("AKIN_SERVER") : server_;
}

bool Remote::customised() const {
  return options_.UsesTls() || !options_.token_file.empty() || options_.trust_network ||
         !timeout_.empty();
}

absl::StatusOr<ConnectOptions> Remote::options() const {
  ConnectOptions options = options_;
  AKIN_RETURN_IF_ERROR(Fill(options.tls, "AKIN_TLS"));
  AKIN_RETURN_IF_ERROR(Fill(options.trust_network, "AKIN_TRUST_NETWORK"));
  Fill(options.ca_file, "AKIN_TLS_CA");
  Fill(options.certificate_file, "AKIN_TLS_CERT");
  Fill(options.key_file, "AKIN_TLS_KEY");
  Fill(options.server_name, "AKIN_TLS_SERVER_NAME");
  Fill(options.token_file, "AKIN_TOKEN_FILE");
  if (options.token_file.empty()) Fill(options.token, "AKIN_TOKEN");
  if (!timeout_.empty()) {
    AKIN_ASSIGN_OR_RETURN(options.timeout, ParseSeconds("--timeout", timeout_));
  }
  return options;
}

std::string FromEnvironment(const char* variable) {
  const char* const value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

absl::StatusOr<std::chrono::milliseconds> ParseSeconds(std::string_view flag,
                                                       const std::string& text) {
  if (double seconds = 0; absl::SimpleAtod(text, &seconds) && seconds > 0 && seconds <= 1e7) {
    return std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
  }
  return Invalid("{}: give a number of seconds above 0, not \"{}\".", flag, text);
}

}  // namespace akin::cli
