// What a transport, such as gRPC, tells the service about one call.

#ifndef AKIN_SERVER_SERVICE_CALLER_H_
#define AKIN_SERVER_SERVICE_CALLER_H_

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <string>

#include "absl/status/statusor.h"

namespace akin {

// The defaults suit a call from inside the process.
struct Caller {
  // The value of the `authorization` header. Empty if there is none.
  std::string authorization;
  // The client's address, for the log.
  std::string peer;
  // The user who owns the client's end of a loopback connection. See FindPeerUser().
  std::function<absl::StatusOr<uid_t>()> local_user;
  // The name in the client's verified certificate. Empty if it showed none.
  std::function<std::string()> certified_name = [] { return std::string(); };
  std::chrono::system_clock::time_point deadline = std::chrono::system_clock::time_point::max();
  // Whether the client has gone, or the deadline has passed. It may be slow.
  std::function<bool()> cancelled = [] { return false; };
  // Ends the call from another thread: its reads and writes fail, and the client gets the status.
  std::function<void(const absl::Status&)> abort = [](const absl::Status& /*status*/) {};
};

// That in the caller's certificate, or else its user's on this machine. Empty if neither is known.
std::string NameOfCaller(const Caller& caller);

}  // namespace akin

#endif  // AKIN_SERVER_SERVICE_CALLER_H_
