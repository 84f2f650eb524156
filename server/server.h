// The akin service, on a port or inside the process that uses it.

#ifndef AKIN_SERVER_SERVER_H_
#define AKIN_SERVER_SERVER_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/config/options.h"
#include "server/http/core/route.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace akin {

class Server {
 public:
  // A server that listens answers at once, loads its indexes in the background, and then turns
  // SERVING. Any other loads each index when it is used. HTTP serves `routes` besides the API.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options,
                                                       std::vector<http::Route> routes = {});

  // Turns NOT_SERVING, drains, takes no new calls, gives running ones their grace, and then cancels
  // them.
  ~Server();

  // HOST:PORT, with the port that it got.
  std::string address() const;
  // Such as "http://127.0.0.1:7414". Empty if it serves no HTTP.
  std::string http_url() const;

  // For a server that does not listen. One that does checks these calls like any others, and cannot
  // tell their user.
  std::shared_ptr<grpc::Channel> InProcessChannel();

 private:
  class Impl;

  explicit Server(const ServerOptions& options);

  std::unique_ptr<Impl> impl_;
};

}  // namespace akin

#endif  // AKIN_SERVER_SERVER_H_
