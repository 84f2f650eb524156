// The page of the console. Its source is in src/, and the build embeds what Vite makes of that.

#ifndef AKIN_SERVER_CONSOLE_PAGE_H_
#define AKIN_SERVER_CONSOLE_PAGE_H_

#include <vector>

#include "server/http/core/route.h"

namespace akin::console {

// "/", and the files that it loads.
std::vector<http::Route> PageRoutes();

}  // namespace akin::console

#endif  // AKIN_SERVER_CONSOLE_PAGE_H_
