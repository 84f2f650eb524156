#include <csignal>
#include <map>

#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "cli/commands.h"
#include "cli/common/remote.h"
#include "server/config/file.h"
#include "server/config/settings.h"
#include "server/server.h"
#include "server/telemetry/log.h"

namespace akin::cli {
namespace {

std::string FlagOf(const Setting& setting) {
  return fmt::format("--{}", absl::StrReplaceAll(setting.name, {{"_", "-"}}));
}

class Serve {
 public:
  explicit Serve(Command command) {
    command.Bind({"--config", "FILE",
                  "YAML, with any of these options as keys, and with named sources\n"
                  "and declared indexes. A flag wins. Default: $AKIN_CONFIG."},
                 config_);
    for (const Setting& setting : settings_) {
      const Command::Parameter parameter{FlagOf(setting), setting.value, setting.help};
      if (setting.value.empty()) {
        command.Bind(parameter, given_[setting.name].on);
      } else {
        command.Bind(parameter, given_[setting.name].values, /*single=*/true);
      }
    }
  }

  absl::Status Run() {
    AKIN_RETURN_IF_ERROR(Configure());
    std::signal(SIGPIPE, SIG_IGN);  // A server outlives the reader of its log.
    // Blocked before any thread starts, so that only sigwait() takes them.
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGINT);
    sigaddset(&stop, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stop, nullptr);

    StartLog(options_.log_level);
    AKIN_ASSIGN_OR_RETURN(const auto server, Server::Start(options_));
    int received = 0;
    sigwait(&stop, &received);
    return absl::OkStatus();
  }

 private:
  struct Given {
    bool on = false;
    std::vector<std::string> values;
  };

  absl::Status Configure() {
    if (config_.empty()) config_ = FromEnvironment("AKIN_CONFIG");
    if (!config_.empty()) AKIN_RETURN_IF_ERROR(ReadConfig(config_, options_));
    for (const Setting& setting : settings_) {
      const Given& given = given_[setting.name];
      if (!given.on && given.values.empty()) continue;
      AKIN_RETURN_IF_ERROR(At(FlagOf(setting), setting.set(given.on ? "true" : given.values[0])));
    }
    if (!options_.data_dir.empty()) return absl::OkStatus();
    return Invalid("the indexes need a place. Give --data-dir DIR, or data_dir in --config.");
  }

  ServerOptions options_{.listen = kDefaultAddress};
  const std::vector<Setting> settings_ = SettingsOf(options_);
  std::string config_;
  std::map<std::string, Given> given_;
};

}  // namespace

void AddServe(Command parent) {
  parent.Add<Serve>({"serve",
                     "Run the gRPC service, until SIGTERM or Ctrl-C.",
                     {"akin serve --data-dir data", "akin serve --config /etc/akin/akin.yaml"}});
}

}  // namespace akin::cli
