// The one way from a method to the server's resources, so that none can forget to check its caller.

#ifndef AKIN_SERVER_SERVICE_API_SERVICE_H_
#define AKIN_SERVER_SERVICE_API_SERVICE_H_

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "server/service/call.h"
#include "server/service/tokens.h"

namespace akin {

// Each has room of its own, so that bulk work cannot crowd out quick lookups, nor either of them
// the operator. kAdmin takes the admin right, and the others the matching one.
enum class CallKind : uint8_t { kLookup, kBulk, kAdmin };

// Safe to use from any number of threads.
class Gate {
 public:
  Gate(const Resources& resources, Tokens& tokens) : resources_(resources), tokens_(tokens) {}

  // Runs `handle` if the caller has the right and the lane has room. Nothing queues: a call that
  // finds no room fails at once with UNAVAILABLE, which clients retry.
  grpc::Status Serve(grpc::ServerContext& context, CallKind kind,
                     absl::FunctionRef<absl::Status(Call&)> handle);

  absl::Status Authorize(const Headers& headers, Right right) const;

  // Until then, an index that is missing may be one that is still being built.
  void SetLoaded() { loaded_ = true; }

  size_t Running(CallKind kind);

 private:
  absl::Status Enter(CallKind kind, Call& call);
  void Leave(CallKind kind, Call& call);
  std::vector<Call*>& CallsIn(CallKind kind) { return calls_[static_cast<size_t>(kind)]; }

  const Resources resources_;
  Tokens& tokens_;
  std::atomic<bool> loaded_ = false;
  std::mutex mutex_;
  std::array<std::vector<Call*>, 3> calls_;
};

}  // namespace akin

#endif  // AKIN_SERVER_SERVICE_API_SERVICE_H_
