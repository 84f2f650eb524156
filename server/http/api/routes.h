// The routes of the API. See docs/http.md.

#ifndef AKIN_SERVER_HTTP_API_ROUTES_H_
#define AKIN_SERVER_HTTP_API_ROUTES_H_

#include <vector>

#include "server/config/options.h"
#include "server/http/core/route.h"

namespace akin {
class ApiService;
}  // namespace akin

namespace akin::http {

// Those under /v1 and /reconcile, and /openapi.json. The arguments must outlive them.
std::vector<Route> ApiRoutes(ApiService& api, const Tokens& tokens, const HttpOptions& options);

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_API_ROUTES_H_
