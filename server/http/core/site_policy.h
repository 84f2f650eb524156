// Keeps the pages of other sites from using a browser to reach the server.

#ifndef AKIN_SERVER_HTTP_CORE_SITE_POLICY_H_
#define AKIN_SERVER_HTTP_CORE_SITE_POLICY_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "server/config/options.h"
#include "server/http/core/exchange.h"

namespace akin::http {

class SitePolicy {
 public:
  explicit SitePolicy(const HttpOptions& options);

  // Checks Host, Origin and Sec-Fetch-Site, and sets the headers of CORS for an allowed origin.
  absl::Status Check(Exchange& exchange) const;

 private:
  absl::Status CheckHost(const std::string& authority, bool tls) const;

  const std::vector<std::string> origins_;
  std::vector<std::string> hosts_;
};

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_CORE_SITE_POLICY_H_
