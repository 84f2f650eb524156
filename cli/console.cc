#include "cli/console.h"

#include <sys/utsname.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <iostream>
#include <iterator>
#include <optional>
#include <string>

#include "absl/strings/str_replace.h"
#include "base/endpoint.h"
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

// What a command needs to reach the indexes of this server, besides any credentials.
workspace::Options OptionsToReach(const ServerOptions& server) {
  std::optional<Endpoint> address = Endpoint::Parse(server.listen);
  if (!address) return {{"--data-dir", std::filesystem::absolute(server.data_dir).string()}};
  if (address->host == "0.0.0.0" || address->host == "[::]") {
    utsname machine{};
    uname(&machine);
    address->host = machine.nodename;
  }
  workspace::Options options = {{"--server", address->ToString()}};
  if (!server.tls.certificate.empty()) options.push_back({"--tls"});
  return options;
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
    options.http.listen = "127.0.0.1:" + port_;
    if (!Endpoint::Parse(options.http.listen)) {
      return Invalid("--port: give a number from 0 to 65535, not \"{}\".", port_);
    }
    options.grace = std::chrono::seconds(0);  // Nobody could collect the result of a run.
    options.log_level = Level::kError;
    const absl::Status served =
        ServeUntilStopped(options, ConsoleRoutes, [&](const Server& server) {
          std::cout << server.http_url() << "/\n" << std::flush;
          Tell(
              fmt::format("open that address in a browser. The indexes are in {}. Ctrl-C stops it.",
                          data_dir_));
        });
    return {served.code(),
            absl::StrReplaceAll(served.message(),
                                {{"--http: ", "--port: "}, {"another address", "another port"}})};
  }

 private:
  std::string data_dir_;
  // It is fixed because a browser keeps a page's settings by its port.
  std::string port_ = "7414";
};

}  // namespace

std::vector<http::Route> ConsoleRoutes(const ServerOptions& options) {
  std::vector<http::Route> routes = workspace::Routes(OptionsToReach(options));
  std::ranges::move(console::PageRoutes(), std::back_inserter(routes));
  return routes;
}

void AddConsole(Command parent) {
  parent.Add<Console>({"console",
                       "Cleanse, review and manage indexes in a browser, on this machine.",
                       {"akin console", "akin console --data-dir data --port 8080"}});
}

}  // namespace akin::cli
