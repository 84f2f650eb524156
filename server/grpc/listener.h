// One gRPC server: its port, its health and its shutdown. The header needs none of gRPC's.

#ifndef AKIN_SERVER_GRPC_LISTENER_H_
#define AKIN_SERVER_GRPC_LISTENER_H_

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "base/endpoint.h"

namespace grpc {
class Channel;
class Server;
class ServerCredentials;
class Service;
}  // namespace grpc

namespace akin {

class ApiService;
class Interceptors;

class Listener {
 public:
  // With no `api`, it serves only health. With no `endpoint`, only InProcessChannel() reaches it.
  // Both must outlive it. `grace` is for the calls that still run when it is destroyed.
  Listener(ApiService* api, std::optional<Endpoint>& endpoint, std::chrono::seconds grace);
  // It does not wait for idle connections, nor for clients that watch its health.
  ~Listener();

  // Starts as NOT_SERVING, and sets the port that the endpoint got.
  absl::Status Start(std::shared_ptr<grpc::ServerCredentials> credentials);

  // For the whole server and for each of akin's services. "liveness" is always SERVING.
  void SetServing(bool serving);

  // Its calls have this value of the `authorization` header, unless it is empty.
  std::shared_ptr<grpc::Channel> InProcessChannel(const std::string& authorization = "");

 private:
  std::optional<Endpoint>& endpoint_;
  const std::chrono::seconds grace_;
  const std::unique_ptr<Interceptors> interceptors_;
  std::shared_ptr<grpc::ServerCredentials> credentials_;
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace akin

#endif  // AKIN_SERVER_GRPC_LISTENER_H_
