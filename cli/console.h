// Joins the console's page to its workspace, for `akin console` and for `akin serve --http`.

#ifndef AKIN_CLI_CONSOLE_H_
#define AKIN_CLI_CONSOLE_H_

#include <vector>

#include "server/config/options.h"
#include "server/http/core/route.h"

namespace akin::cli {

std::vector<http::Route> ConsoleRoutes(const ServerOptions& options);

}  // namespace akin::cli

#endif  // AKIN_CLI_CONSOLE_H_
