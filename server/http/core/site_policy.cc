#include "server/http/core/site_policy.h"

#include <arpa/inet.h>

#include <algorithm>
#include <string_view>

#include "absl/strings/ascii.h"
#include "base/endpoint.h"
#include "base/status.h"

namespace akin::http {
namespace {

std::string HostOf(const std::string& authority) {
  const std::optional<Endpoint> endpoint = Endpoint::Parse(authority);
  return absl::AsciiStrToLower(endpoint ? endpoint->host : authority);
}

bool IsIpAddress(const std::string& host) {
  in6_addr address{};
  if (!host.starts_with('[')) return inet_pton(AF_INET, host.c_str(), &address) == 1;
  return host.ends_with(']') &&
         inet_pton(AF_INET6, host.substr(1, host.size() - 2).c_str(), &address) == 1;
}

// A browser sends no Origin for a link, a frame, a script or an image. A link may lead to a page.
absl::Status CheckRequestWithoutOrigin(const Request& request) {
  const std::string_view site = ValueOf(request.headers, "sec-fetch-site");
  if (site != "cross-site" && site != "same-site") return absl::OkStatus();
  if (ValueOf(request.headers, "sec-fetch-mode") == "navigate" && request.method == "GET" &&
      !request.target.starts_with("/v1/")) {
    return absl::OkStatus();
  }
  return absl::PermissionDeniedError(
      "a page of another site asked for this. It must use CORS, from one of --http-origins.");
}

}  // namespace

SitePolicy::SitePolicy(const HttpOptions& options)
    : origins_(options.origins), hosts_{"localhost", HostOf(options.listen)} {
  for (const std::string& host : options.hosts) hosts_.push_back(HostOf(host));
}

// Another site can point its own name at this server, and its pages then pass for ours. It cannot
// do so with an address, nor where the browser checks the name against our certificate.
absl::Status SitePolicy::CheckHost(const std::string& authority, bool tls) const {
  if (authority.empty()) return Invalid("the request has no Host header. Send one.");
  const std::string host = HostOf(authority);
  if (tls || IsIpAddress(host) || std::ranges::count(hosts_, host) > 0) return absl::OkStatus();
  return Error(absl::StatusCode::kPermissionDenied,
               "the server does not go by the name \"{}\". Use its address, or add the name to "
               "--http-hosts.",
               host);
}

absl::Status SitePolicy::Check(Exchange& exchange) const {
  const Request& request = exchange.request;
  const std::string authority(ValueOf(request.headers, "host"));
  AKIN_RETURN_IF_ERROR(CheckHost(authority, request.tls));
  if (!origins_.empty()) exchange.SetHeader("Vary", "Origin");

  const std::string_view origin = ValueOf(request.headers, "origin");
  if (origin.empty()) return CheckRequestWithoutOrigin(request);
  // A proxy may have ended TLS.
  if (origin == "https://" + authority || (!request.tls && origin == "http://" + authority)) {
    return absl::OkStatus();
  }
  if (std::ranges::count(origins_, origin) == 0) {
    return Error(absl::StatusCode::kPermissionDenied,
                 "pages of {} may not call this server. If you trust them, add that to "
                 "--http-origins.",
                 origin);
  }
  exchange.SetHeader("Access-Control-Allow-Origin", origin);
  exchange.SetHeader("Access-Control-Expose-Headers", "Akin-Version");
  if (request.method == "OPTIONS") {
    exchange.SetHeader("Access-Control-Allow-Methods", "GET, POST, PUT, DELETE");
    exchange.SetHeader("Access-Control-Allow-Headers", "Authorization, Content-Type");
    exchange.SetHeader("Access-Control-Max-Age", "600");
  }
  return absl::OkStatus();
}

}  // namespace akin::http
