// What happens around every call of a gRPC server, whichever service takes it.

#ifndef AKIN_SERVER_GRPC_INTERCEPTORS_H_
#define AKIN_SERVER_GRPC_INTERCEPTORS_H_

#include <atomic>
#include <functional>
#include <latch>
#include <map>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "server/service/call.h"
#include "server/telemetry/metrics.h"

namespace grpc {
class ServerBuilder;
}  // namespace grpc

namespace akin {

// Counts, times and logs the calls of akin's own services, which pass the gate themselves. Health
// is open to all. Any other call, such as one for reflection, is refused unless `guard` allows it.
// It must outlive the server.
class Interceptors {
 public:
  using Guard = std::function<absl::Status(const Headers&)>;

  // With no `metrics`, the server has none of akin's services.
  Interceptors(Metrics* metrics, Guard guard);

  void Attach(grpc::ServerBuilder& builder);

  // Calls wait for this. A new gRPC server says that it is healthy until it can be told otherwise.
  void Open() { open_.count_down(); }

  // Whether every call to akin's own services has sent its status.
  bool idle() const { return running_ == 0; }

 private:
  class Factory;
  class OwnCall;

  Metrics* const metrics_;
  const Guard guard_;
  // From a method's path to its name.
  std::map<std::string, std::string, std::less<>> methods_;
  std::latch open_{1};
  std::atomic<int> running_ = 0;
};

}  // namespace akin

#endif  // AKIN_SERVER_GRPC_INTERCEPTORS_H_
