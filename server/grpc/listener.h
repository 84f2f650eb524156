// One gRPC server: its port, its health and its way of stopping.

#ifndef AKIN_SERVER_GRPC_LISTENER_H_
#define AKIN_SERVER_GRPC_LISTENER_H_

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "base/endpoint.h"
#include "server/grpc/interceptors.h"

namespace grpc {
class Channel;
class Server;
class ServerCredentials;
class Service;
}  // namespace grpc

namespace akin {

class Listener {
 public:
  // See Interceptors. `grace` is for the calls that still run when it is destroyed.
  Listener(Metrics* metrics, Interceptors::Guard guard, std::chrono::seconds grace);
  // It does not wait for idle connections, nor for those who watch its health.
  ~Listener();

  // Serves health and `services`, at first as NOT_SERVING. Sets the port that `endpoint` got. With
  // no endpoint, only InProcessChannel() reaches it.
  absl::Status Start(std::optional<Endpoint>& endpoint,
                     std::shared_ptr<grpc::ServerCredentials> credentials,
                     std::vector<std::unique_ptr<grpc::Service>> services);

  // For the whole server and for each of akin's services. "liveness" is always SERVING.
  void SetServing(bool serving);

  std::shared_ptr<grpc::Channel> InProcessChannel();

 private:
  const std::chrono::seconds grace_;
  Interceptors interceptors_;
  std::shared_ptr<grpc::ServerCredentials> credentials_;
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace akin

#endif  // AKIN_SERVER_GRPC_LISTENER_H_
