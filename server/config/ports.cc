#include "server/config/ports.h"

#include <string>
#include <string_view>

#include "base/status.h"

namespace akin {
namespace {

absl::StatusOr<std::optional<Endpoint>> ParsePort(std::string_view flag,
                                                  const std::string& address) {
  if (address.empty()) return std::nullopt;
  const bool bare = address.find(':') == std::string::npos;
  if (auto endpoint = Endpoint::Parse(bare ? "127.0.0.1:" + address : address)) return endpoint;
  return Invalid("{}: cannot listen on \"{}\". Give HOST:PORT, or PORT for loopback.", flag,
                 address);
}

bool Authenticates(const ServerOptions& options) {
  return !options.tokens.matching.empty() || !options.tokens.admin.empty() ||
         !options.tls.client_ca.empty();
}

absl::Status RequireSecurity(const ServerOptions& options) {
  const bool encrypted = !options.tls.certificate.empty();
  const bool authenticated = Authenticates(options);
  if (options.trust_network || (encrypted && authenticated)) return absl::OkStatus();
  return Invalid(
      "{} is beyond loopback, where the server needs {}{}{}. If a mesh provides both TLS and "
      "authentication, give --trust-network.",
      options.listen, encrypted ? "" : "TLS (--tls-cert and --tls-key)",
      encrypted || authenticated ? "" : " and ",
      authenticated ? "" : "authentication (--matching-tokens, --admin-tokens or --tls-client-ca)");
}

}  // namespace

absl::StatusOr<Ports> PlanPorts(const ServerOptions& options) {
  Ports ports;
  AKIN_ASSIGN_OR_RETURN(ports.service, ParsePort("--listen", options.listen));
  AKIN_ASSIGN_OR_RETURN(ports.health, ParsePort("--health-listen", options.health_listen));
  AKIN_ASSIGN_OR_RETURN(ports.metrics, ParsePort("--metrics-listen", options.metrics_listen));
  if (ports.service && !ports.service->IsLoopback()) AKIN_RETURN_IF_ERROR(RequireSecurity(options));
  ports.own_user_only = ports.service && !Authenticates(options) && !options.trust_network;
  return ports;
}

}  // namespace akin
