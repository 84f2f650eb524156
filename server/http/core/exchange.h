// One HTTP request and its response, as a handler sees them. It names no HTTP library.

#ifndef AKIN_SERVER_HTTP_CORE_EXCHANGE_H_
#define AKIN_SERVER_HTTP_CORE_EXCHANGE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "server/service/caller.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace akin::http {

inline constexpr std::string_view kJson = "application/json";
inline constexpr std::string_view kJsonLines = "application/x-ndjson";

// Names with values, in their order. A name may be repeated.
using Fields = std::vector<std::pair<std::string, std::string>>;

// The first value of `name`. Empty if there is none.
std::string_view ValueOf(const Fields& fields, std::string_view name);

struct Request {
  std::string method;
  // The path and the query, as they were sent.
  std::string target;
  bool tls = false;
  // Their names are in lower case.
  Fields headers;
  // The values of the route's {placeholders}, and the query. Both are decoded, and valid UTF-8.
  Fields path;
  Fields query;
  // For ApiService. Its functions work only until the handler returns.
  Caller caller;
  // Opens an in-process channel for a Client, which may outlive the request. Each call on it is
  // checked against this request's token, and is limited, counted and logged like any other.
  std::function<std::shared_ptr<grpc::Channel>()> open_channel;
};

// One thread may read while another writes. A client that is too slow makes either fail.
class Exchange {
 public:
  virtual ~Exchange() = default;

  // The next bytes of the body, valid until the next call. Empty at its end. It fails if the body
  // is cut short, or passes the route's limit.
  virtual absl::StatusOr<std::string_view> Read() = 0;
  absl::StatusOr<std::string> ReadAll();

  // Replaces any header of that name, until the response begins. Control characters are dropped.
  void SetHeader(std::string_view name, std::string_view value);

  // Sends the whole response.
  virtual absl::Status Send(std::string_view content_type, std::string_view body) = 0;

  // In place of Send(): sends the next part of a response, which ends when the handler returns.
  virtual absl::Status Write(std::string_view content_type, std::string_view part) = 0;

  // Whether any of the response has been sent.
  virtual bool begun() const = 0;

  Request request;
  int status = 200;
  Fields response_headers;
  // Set from the route.
  uint64_t max_body_bytes = 0;
};

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_CORE_EXCHANGE_H_
