// Checks each request, and hands it to its route.

#ifndef AKIN_SERVER_HTTP_CORE_ROUTER_H_
#define AKIN_SERVER_HTTP_CORE_ROUTER_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/http/core/route.h"
#include "server/http/core/site_policy.h"

namespace akin {
class ApiService;
class Metrics;
}  // namespace akin

namespace akin::http {

// Safe to use from any number of threads.
class Router {
 public:
  // For Request::open_channel. It takes the value of an `authorization` header.
  using ChannelOpener = std::function<std::shared_ptr<grpc::Channel>(const std::string&)>;

  // The first route that fits a request takes it.
  Router(std::vector<Route> routes, const HttpOptions& options, const ApiService& api,
         Metrics& metrics, ChannelOpener open_channel);

  // The transport sends the error.
  absl::Status Serve(Exchange& exchange) const;

 private:
  // Null for OPTIONS, which the headers answer.
  absl::StatusOr<const Route*> Find(Exchange& exchange) const;
  absl::StatusOr<const Route*> Admit(Exchange& exchange) const;

  const std::vector<Route> routes_;
  const SitePolicy sites_;
  const ApiService& api_;
  Metrics& metrics_;
  const ChannelOpener open_channel_;
};

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_CORE_ROUTER_H_
