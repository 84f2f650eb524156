#include "server/http/core/router.h"

#include <algorithm>
#include <exception>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/out_of_memory.h"
#include "base/status.h"
#include "server/http/core/text.h"
#include "server/service/api_service.h"
#include "server/telemetry/log.h"
#include "server/telemetry/metrics.h"

namespace akin::http {
namespace {

// Removes the first segment of `path`, and gives it with the slash before it.
std::string_view TakeSegment(std::string_view& path) {
  const std::string_view segment = path.substr(0, path.find('/', 1));
  path.remove_prefix(segment.size());
  return segment;
}

// The values of the placeholders, not yet decoded, if `path` fits.
std::optional<Fields> MatchPath(std::string_view pattern, std::string_view path) {
  Fields values;
  while (!pattern.empty() && !path.empty()) {
    const std::string_view wanted = TakeSegment(pattern);
    const std::string_view given = TakeSegment(path);
    if (wanted.starts_with("/{") && given.size() > 1) {
      values.emplace_back(wanted.substr(2, wanted.size() - 3), given.substr(1));
    } else if (wanted != given) {
      return std::nullopt;
    }
  }
  if (!pattern.empty() || !(path.empty() || path == "/")) return std::nullopt;
  return values;
}

// No request may end the server, whatever a library throws at it.
absl::Status RunHandler(const Route& route, Exchange& exchange) {
  try {
    return CatchOutOfMemory([&] { return route.handle(exchange); });
  } catch (const std::exception&) {
    Log(Level::kError, "an HTTP handler failed", {{"route", route.path}});
    return absl::InternalError("the request met a fault in akin. Please report it.");
  }
}

}  // namespace

Router::Router(std::vector<Route> routes, const HttpOptions& options, const ApiService& api,
               Metrics& metrics, ChannelOpener open_channel)
    : routes_(std::move(routes)),
      sites_(options),
      api_(api),
      metrics_(metrics),
      open_channel_(std::move(open_channel)) {}

absl::StatusOr<const Route*> Router::Find(Exchange& exchange) const {
  Request& request = exchange.request;
  const std::string_view path =
      std::string_view(request.target).substr(0, request.target.find('?'));
  const std::string method = request.method == "HEAD" ? "GET" : request.method;
  std::vector<std::string> methods;
  for (const Route& route : routes_) {
    std::optional<Fields> values = MatchPath(route.path, path);
    if (!values) continue;
    if (route.method == method) {
      request.path = *std::move(values);
      return &route;
    }
    methods.push_back(route.method);
  }
  if (methods.empty()) {
    return absl::NotFoundError("there is nothing at this path. /openapi.json lists the routes.");
  }
  exchange.SetHeader("Allow", absl::StrJoin(methods, ", "));
  if (method == "OPTIONS") return nullptr;
  exchange.status = 405;
  return Error(absl::StatusCode::kUnimplemented, "this path takes only {}.",
               absl::StrJoin(methods, " and "));
}

absl::StatusOr<const Route*> Router::Admit(Exchange& exchange) const {
  Request& request = exchange.request;
  AKIN_RETURN_IF_ERROR(sites_.Check(exchange));
  AKIN_ASSIGN_OR_RETURN(const Route* const route, Find(exchange));
  if (route == nullptr) return route;
  if (route->right) AKIN_RETURN_IF_ERROR(api_.Authorize(request.caller, *route->right));

  for (auto& [name, value] : request.path) {
    const absl::StatusOr<std::string> decoded = PercentDecode(value);
    AKIN_RETURN_IF_ERROR(At("the path", decoded.status()));
    value = *decoded;
  }
  if (const size_t mark = request.target.find('?'); mark != std::string::npos) {
    absl::StatusOr<Fields> query = ParseForm(std::string_view(request.target).substr(mark + 1));
    AKIN_RETURN_IF_ERROR(At("the query", query.status()));
    request.query = *std::move(query);
  }
  exchange.max_body_bytes = route->max_body_bytes;
  request.open_channel = [this, authorization = request.caller.authorization] {
    return open_channel_(authorization);
  };
  return route;
}

absl::Status Router::Serve(Exchange& exchange) const {
  exchange.response_headers = {
      {"Cache-Control", "no-store"},
      {"Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'"},
      {"Cross-Origin-Resource-Policy", "same-origin"},
      {"Referrer-Policy", "same-origin"},
      {"X-Content-Type-Options", "nosniff"}};
  const absl::StatusOr<const Route*> route = Admit(exchange);
  if (route.ok()) return *route == nullptr ? absl::OkStatus() : RunHandler(**route, exchange);

  // ApiService counts and logs the requests that get as far as a call.
  const absl::Status& refusal = route.status();
  metrics_.CountCall("HttpRefusal", refusal.code(), 0);
  const bool denied = absl::IsPermissionDenied(refusal) || absl::IsUnauthenticated(refusal);
  Log(denied ? Level::kWarning : Level::kDebug, "an HTTP request was refused",
      {{"code", absl::StatusCodeToString(refusal.code())},
       {"peer", exchange.request.caller.peer},
       {"error", std::string(refusal.message())}});
  return refusal;
}

}  // namespace akin::http
