// The routes under /console/, through which the page of the console works on files. They are no
// part of the API: only the page of the same build calls them.

#ifndef AKIN_CLEANSE_WORKSPACE_ROUTES_H_
#define AKIN_CLEANSE_WORKSPACE_ROUTES_H_

#include <vector>

#include "cleanse/workspace/arguments.h"
#include "server/http/core/route.h"

namespace akin::workspace {

// The routes share one workspace, which is emptied when the last of them is destroyed. `where` is
// how a command would reach this server's indexes: --server or --data-dir.
std::vector<http::Route> Routes(Options where);

}  // namespace akin::workspace

#endif  // AKIN_CLEANSE_WORKSPACE_ROUTES_H_
