// How a client reaches its servers.

#ifndef AKIN_CLIENT_CONNECT_H_
#define AKIN_CLIENT_CONNECT_H_

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace akin {

struct ConnectOptions {
  // Any of the next four implies it.
  bool tls = false;
  // In PEM: who may have signed the server's certificate. Default: the system's authorities.
  std::string ca_file;
  // In PEM, for mutual TLS.
  std::string certificate_file;
  std::string key_file;
  // The name in the server's certificate. Default: the first host of the address.
  std::string server_name;

  // The bearer token, or else a file whose first token it is. A file is read once.
  std::string token;
  std::string token_file;
  // Without this, a token goes in plain text only to loopback.
  bool trust_network = false;

  // The longest that any one call may take, its retries included. Default: no limit.
  std::optional<std::chrono::milliseconds> timeout;
  // How long a bulk call keeps trying once its server has died or turned it away.
  std::chrono::milliseconds patience = std::chrono::seconds(20);

  bool UsesTls() const;
};

// Both send the token, and repeat the calls that the API marks as safe to repeat.
struct Channels {
  // Takes turns over the replicas that are SERVING.
  std::shared_ptr<grpc::Channel> balanced;
  // Stays with the first replica that answers, ready or not.
  std::shared_ptr<grpc::Channel> single;
};

// `address` is HOST:PORT, or several with commas between. Every address of a name is a replica. A
// lone name is resolved again when a replica goes, and those of a list only now.
absl::StatusOr<Channels> OpenChannels(const std::string& address, const ConnectOptions& options);

// FAILED_PRECONDITION if `address` is a list, or a name with several addresses. A name with one
// address in IPv4 and one in IPv6 counts as one server, and so does an empty `address`.
absl::Status RequireOneServer(const std::string& address);
// The same, in words for a call about entities or decisions.
absl::Status RequireEntityServer(const std::string& address);

// The errors for a server that does not answer, and for one that is NOT_SERVING.
absl::Status Unreachable(const std::string& address, const ConnectOptions& options,
                         const absl::Status& cause);
absl::Status NotReady(const std::string& address);

}  // namespace akin

#endif  // AKIN_CLIENT_CONNECT_H_
