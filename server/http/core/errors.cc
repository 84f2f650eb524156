#include "server/http/core/errors.h"

#include "fmt/format.h"
#include "server/http/core/text.h"

namespace akin::http {

int HttpStatusOf(absl::StatusCode code) {
  using enum absl::StatusCode;
  switch (code) {
    case kInvalidArgument:
    case kFailedPrecondition:
    case kOutOfRange:
      return 400;
    case kUnauthenticated:
      return 401;
    case kPermissionDenied:
      return 403;
    case kNotFound:
      return 404;
    case kDeadlineExceeded:  // The only deadline is that for a slow client.
      return 408;
    case kAlreadyExists:
    case kAborted:
      return 409;
    case kResourceExhausted:  // It means too large. A server that is busy is UNAVAILABLE.
      return 413;
    case kUnimplemented:
      return 501;
    case kCancelled:  // A client that is still there to hear it was cancelled by the server's end.
    case kUnavailable:
      return 503;
    default:
      return 500;
  }
}

std::string ErrorJson(const absl::Status& error) {
  std::string message;
  AppendJsonString(std::string(error.message()), message);
  return fmt::format(R"({{"error":{{"code":"{}","message":{}}}}})"
                     "\n",
                     absl::StatusCodeToString(error.code()), message);
}

}  // namespace akin::http
