// What an HTTP server serves. Give further routes to Server::Start().

#ifndef AKIN_SERVER_HTTP_CORE_ROUTE_H_
#define AKIN_SERVER_HTTP_CORE_ROUTE_H_

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "server/http/core/exchange.h"
#include "server/service/tokens.h"

namespace akin::http {

inline constexpr uint64_t kAnySize = std::numeric_limits<uint64_t>::max();

// The handler runs on the connection's own thread, once Host, Origin, the local user and the
// token have been checked. It may block.
//
// An error that it returns is sent as JSON, with the fitting status. If the response has begun, the
// error is the last of its JSON Lines, and any other type of response is cut off. A handler that
// sends nothing gives 204.
struct Route {
  // A route for GET also answers HEAD.
  std::string method;
  // Such as "/v1/indexes/{name}/lookup". A placeholder stands for one segment.
  std::string path;
  // With none, neither the token nor the local user is checked: the handler must leave that to
  // ApiService, or serve nobody's data.
  std::optional<Right> right = Right::kAdmin;
  uint64_t max_body_bytes = 0;
  std::function<absl::Status(Exchange&)> handle;
};

// Serves a file of the program's own to anyone, under a content security policy that allows
// scripts, styles, fonts, images and connections from this server alone, and nothing inline. The
// views must outlive the server.
Route StaticFile(std::string path, std::string_view content_type, std::string_view bytes);

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_CORE_ROUTE_H_
