// The akin service, on a port or inside the process that uses it.

#ifndef AKIN_SERVER_SERVER_H_
#define AKIN_SERVER_SERVER_H_

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace akin {

// Of one message.
inline constexpr int kMaxRequestBytes = 16 << 20;

struct ServerOptions {
  // Where the stored indexes are. Empty: there are only temporary ones, and no disk is touched.
  std::string data_dir;
  // Refuses changes to the indexes, and so can share `data_dir` with other readers.
  bool read_only = false;
  // HOST:PORT, where port 0 is any free one. Empty: only InProcessChannel() reaches the service.
  std::string listen;
  // Calls are neither encrypted nor authenticated, so without this, HOST must be a loopback one.
  bool trust_network = false;
  // The most threads that one call uses. 0 means one for each core.
  int threads = 0;
  // How long running calls get to finish when the server stops.
  std::chrono::seconds grace{10};
};

class Server {
 public:
  // A server that listens loads its indexes first; any other loads each when it is used.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options);

  // Takes no new calls, gives running ones their grace, and then cancels them. It does not wait
  // for idle connections, nor for those who watch its health.
  ~Server();

  // HOST:PORT, with the port that it got.
  const std::string& address() const { return address_; }

  // One for each index that did not load. The other indexes serve.
  const std::vector<absl::Status>& problems() const { return problems_; }

  std::shared_ptr<grpc::Channel> InProcessChannel();

 private:
  struct Parts;

  Server();

  std::unique_ptr<Parts> parts_;
  std::string address_;
  std::vector<absl::Status> problems_;
};

}  // namespace akin

#endif  // AKIN_SERVER_SERVER_H_
