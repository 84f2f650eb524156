// Runs a server in the foreground.

#ifndef AKIN_CLI_SERVE_H_
#define AKIN_CLI_SERVE_H_

#include <functional>
#include <vector>

#include "absl/status/statusor.h"
#include "server/server.h"

namespace akin::cli {

// Makes the routes that HTTP serves besides the API. It may start threads.
using RouteMaker = std::function<absl::StatusOr<std::vector<http::Route>>(const ServerOptions&)>;

// Starts the log and the server, and returns after SIGTERM or Ctrl-C. Call it before any thread
// starts.
absl::Status ServeUntilStopped(const ServerOptions& options, const RouteMaker& make_routes,
                               const std::function<void(const Server&)>& on_started = nullptr);

}  // namespace akin::cli

#endif  // AKIN_CLI_SERVE_H_
