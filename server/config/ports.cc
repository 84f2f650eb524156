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
         !options.tokens.review.empty() || !options.tls.client_ca.empty();
}

absl::Status RequireSecurity(const std::optional<Endpoint>& port, const ServerOptions& options) {
  if (!port || port->IsLoopback()) return absl::OkStatus();
  const bool encrypted = !options.tls.certificate.empty();
  const bool authenticated = Authenticates(options);
  if (options.trust_network || (encrypted && authenticated)) return absl::OkStatus();
  return Invalid(
      "{} is beyond loopback, where the server needs {}{}{}. If a mesh provides both TLS and "
      "authentication, give --trust-network.",
      port->ToString(), encrypted ? "" : "TLS (--tls-cert and --tls-key)",
      encrypted || authenticated ? "" : " and ",
      authenticated ? "" : "authentication (--matching-tokens, --admin-tokens or --tls-client-ca)");
}

}  // namespace

absl::StatusOr<Ports> PlanPorts(const ServerOptions& options) {
  Ports ports;
  AKIN_ASSIGN_OR_RETURN(ports.service, ParsePort("--listen", options.listen));
  AKIN_ASSIGN_OR_RETURN(ports.http, ParsePort("--http", options.http.listen));
  AKIN_ASSIGN_OR_RETURN(ports.health, ParsePort("--health-listen", options.health_listen));
  AKIN_ASSIGN_OR_RETURN(ports.metrics, ParsePort("--metrics-listen", options.metrics_listen));
  AKIN_RETURN_IF_ERROR(RequireSecurity(ports.service, options));
  AKIN_RETURN_IF_ERROR(RequireSecurity(ports.http, options));
  ports.own_user_only = ports.listens() && !Authenticates(options) && !options.trust_network;
  return ports;
}

}  // namespace akin
