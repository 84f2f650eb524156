#include "cli/console.h"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <iostream>
#include <iterator>
#include <string>

#include "base/status.h"
#include "cleanse/workspace/routes.h"
#include "cli/commands.h"
#include "cli/common/remote.h"
#include "cli/serve.h"
#include "server/console/page.h"

namespace akin::cli {
namespace {

// By the XDG Base Directory Specification, so that the indexes are there from any folder.
absl::StatusOr<std::string> UsersDataDir() {
  if (const std::string data = FromEnvironment("XDG_DATA_HOME"); !data.empty()) {
    return data + "/akin";
  }
  const std::string home = FromEnvironment("HOME");
  if (home.empty()) return Invalid("$HOME is not set, so give --data-dir DIR for the indexes.");
  return home + "/.local/share/akin";
}

class Console {
 public:
  explicit Console(Command command) {
    command.Bind(
        {"--data-dir", "DIR", "Where the stored indexes are. Default: ~/.local/share/akin."},
        data_dir_);
    command.Bind({"--port", "NUMBER", fmt::format("Or 0 for any free one. Default: {}.", port_)},
                 port_);
  }

  absl::Status Run() {
    if (data_dir_.empty()) {
      AKIN_ASSIGN_OR_RETURN(data_dir_, UsersDataDir());
    }
    ServerOptions options{.data_dir = data_dir_};
    options.http.listen = fmt::format("127.0.0.1:{}", port_);
    options.grace = std::chrono::seconds(0);  // Nobody could collect the result of a run.
    options.log_level = Level::kError;
    return ServeUntilStopped(options, ConsoleRoutes, [&](const Server& server) {
      std::cout << server.http_url() << "/\n" << std::flush;
      Tell(fmt::format("open that address in a browser. The indexes are in {}. Ctrl-C stops it.",
                       data_dir_));
    });
  }

 private:
  std::string data_dir_;
  // It is fixed because a browser keeps a page's settings by its port.
  int port_ = 7414;
};

}  // namespace

std::vector<http::Route> ConsoleRoutes(const ServerOptions& options) {
  std::vector<http::Route> routes = workspace::Routes(
      options.listen.empty()
          ? workspace::Option{"--data-dir", std::filesystem::absolute(options.data_dir).string()}
          : workspace::Option{"--server", options.listen});
  std::ranges::move(console::PageRoutes(), std::back_inserter(routes));
  return routes;
}

void AddConsole(Command parent) {
  parent.Add<Console>({"console",
                       "Cleanse, review and manage indexes in a browser, on this machine.",
                       {"akin console", "akin console --data-dir data --port 8080"}});
}

}  // namespace akin::cli
