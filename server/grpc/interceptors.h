// What happens around every call of a gRPC server, whichever service takes it.

#ifndef AKIN_SERVER_GRPC_INTERCEPTORS_H_
#define AKIN_SERVER_GRPC_INTERCEPTORS_H_

#include <atomic>
#include <latch>
#include <optional>

#include "base/endpoint.h"
#include "grpcpp/server_builder.h"
#include "server/service/api_service.h"

namespace akin {

// Counts the running calls of akin's own services, whose rights ApiService checks. Health is open
// to all. Any other call, such as one for reflection, needs the matching right. This must outlive
// the server.
class Interceptors {
 public:
  // With no `api`, the server has only health, and every other call is refused.
  Interceptors(const ApiService* api, const std::optional<Endpoint>& endpoint)
      : api_(api), endpoint_(endpoint) {}

  void Attach(grpc::ServerBuilder& builder);

  // Calls wait for this, since a new gRPC server reports itself healthy until told otherwise.
  void Open() { open_.count_down(); }

  // Whether every call to akin's own services has sent its status.
  bool idle() const { return running_ == 0; }

 private:
  class Factory;

  const ApiService* const api_;
  const std::optional<Endpoint>& endpoint_;
  std::latch open_{1};
  std::atomic<int> running_ = 0;
};

}  // namespace akin

#endif  // AKIN_SERVER_GRPC_INTERCEPTORS_H_
