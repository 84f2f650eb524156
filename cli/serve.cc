#include "cli/serve.h"

#include <csignal>
#include <filesystem>
#include <optional>

#include "base/status.h"
#include "cleanse/job/settings.h"
#include "cli/commands.h"
#include "cli/common/remote.h"
#include "cli/console.h"
#include "cli/serve_settings.h"
#include "server/config/file.h"
#include "server/server.h"
#include "server/telemetry/log.h"

namespace akin::cli {
namespace {

class Serve {
 public:
  explicit Serve(Command command) : session_(command.session()) {
    command.Bind({"--config", "FILE",
                  "YAML, with any of these options as keys, and with named sources\n"
                  "and declared indexes. A flag wins. Default: $AKIN_CONFIG."},
                 config_);
    flags_.emplace(command, options_);
  }

  absl::Status Run() {
    AKIN_RETURN_IF_ERROR(Configure());
    return ServeUntilStopped(options_, ConsoleRoutes);
  }

 private:
  absl::Status ReadConfig() {
    AKIN_ASSIGN_OR_RETURN(const yaml::Node root, LoadConfig(config_));
    if (!root.given()) return absl::OkStatus();
    const std::filesystem::path folder = std::filesystem::absolute(config_).parent_path();
    cleanse::Settings keys(session_, folder);
    ServeSettings settings(keys, options_);
    AKIN_RETURN_IF_ERROR(keys.Read(root, {"sources", "indexes"}));
    AKIN_RETURN_IF_ERROR(keys.Translate(settings.Apply()));
    return ReadSourcesAndIndexes(root, folder, options_);
  }

  absl::Status Configure() {
    if (config_.empty()) config_ = FromEnvironment("AKIN_CONFIG");
    if (!config_.empty()) AKIN_RETURN_IF_ERROR(ReadConfig());
    AKIN_RETURN_IF_ERROR(flags_->Apply());
    if (!options_.data_dir.empty()) return absl::OkStatus();
    return Invalid("the indexes need a place. Give --data-dir DIR, or data_dir in --config.");
  }

  Session& session_;
  ServerOptions options_{.listen = kDefaultAddress};
  std::string config_;
  std::optional<ServeSettings> flags_;
};

}  // namespace

absl::Status ServeUntilStopped(const ServerOptions& options, const RouteMaker& make_routes,
                               const std::function<void(const Server&)>& on_started) {
  std::signal(SIGPIPE, SIG_IGN);  // A server outlives the reader of its log.
  // Blocked before any thread starts, so that only sigwait() takes them.
  sigset_t stop;
  sigemptyset(&stop);
  sigaddset(&stop, SIGINT);
  sigaddset(&stop, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stop, nullptr);

  StartLog(options.log_level);
  std::vector<http::Route> routes;
  if (make_routes && !options.http.listen.empty()) {
    AKIN_ASSIGN_OR_RETURN(routes, make_routes(options));
  }
  AKIN_ASSIGN_OR_RETURN(const auto server, Server::Start(options, std::move(routes)));
  if (on_started) on_started(*server);
  int received = 0;
  sigwait(&stop, &received);
  return absl::OkStatus();
}

void AddServe(Command parent) {
  parent.Add<Serve>({"serve",
                     "Run the service, until SIGTERM or Ctrl-C.",
                     {"akin serve --data-dir data --http 127.0.0.1:7414",
                      "akin serve --config /etc/akin/akin.yaml"}});
}

}  // namespace akin::cli
