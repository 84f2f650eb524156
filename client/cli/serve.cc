#include <csignal>

#include "base/status.h"
#include "client/cli/commands.h"
#include "server/server.h"

namespace akin::cli {
namespace {

class Serve {
 public:
  explicit Serve(Command command) {
    command.Bind({"--data-dir", "DIR", "Where the stored indexes are.", /*required=*/true},
                 options_.data_dir);
    command.Bind({"--listen", "HOST:PORT", "Port 0 is any free one. Default: " + options_.listen},
                 options_.listen);
    command.Bind({"--trust-network", "",
                  "Allows --listen beyond loopback, though calls are neither encrypted nor\n"
                  "authenticated."},
                 options_.trust_network);
    command.Bind({"--threads", "NUMBER", "The most for one call. Default: one for each core."},
                 options_.threads);
  }

  absl::Status Run() const {
    if (options_.listen.empty()) return Invalid("--listen: give HOST:PORT.");
    // Blocked before any thread starts, so that only sigwait() takes them.
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGINT);
    sigaddset(&stop, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stop, nullptr);

    AKIN_ASSIGN_OR_RETURN(const auto server, Server::Start(options_));
    for (const absl::Status& problem : server->problems()) Tell(std::string(problem.message()));
    Tell("listening on " + server->address());
    int received = 0;
    sigwait(&stop, &received);
    Tell("stopping");
    return absl::OkStatus();
  }

 private:
  ServerOptions options_{.listen = "127.0.0.1:7411"};
};

}  // namespace

void AddServe(Command parent) {
  parent.Add<Serve>(
      {"serve",
       "Run the gRPC service, until SIGTERM or Ctrl-C.",
       {"akin serve --data-dir data", "akin serve --data-dir data --listen [::1]:0"}});
}

}  // namespace akin::cli
