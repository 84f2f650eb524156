// Where a server may listen.

#ifndef AKIN_SERVER_CONFIG_PORTS_H_
#define AKIN_SERVER_CONFIG_PORTS_H_

#include <optional>

#include "absl/status/statusor.h"
#include "base/endpoint.h"
#include "server/config/options.h"

namespace akin {

struct Ports {
  // Whether other processes can call.
  bool listens() const { return service || http; }

  std::optional<Endpoint> service;
  std::optional<Endpoint> http;
  std::optional<Endpoint> health;
  std::optional<Endpoint> metrics;
  // The service is on loopback and nothing authenticates callers, so it must refuse other users.
  bool own_user_only = false;
};

// Refuses to open the service beyond loopback unless it has TLS and authentication.
absl::StatusOr<Ports> PlanPorts(const ServerOptions& options);

}  // namespace akin

#endif  // AKIN_SERVER_CONFIG_PORTS_H_
