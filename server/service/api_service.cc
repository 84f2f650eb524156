#include "server/service/api_service.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <string>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/strip.h"
#include "base/out_of_memory.h"
#include "base/status.h"
#include "server/telemetry/log.h"

namespace akin {
namespace {

Level LevelOf(CallKind kind, absl::StatusCode code) {
  switch (code) {
    case absl::StatusCode::kUnknown:
    case absl::StatusCode::kInternal:
    case absl::StatusCode::kDataLoss:
      return Level::kError;
    case absl::StatusCode::kUnauthenticated:
    case absl::StatusCode::kPermissionDenied:
    case absl::StatusCode::kResourceExhausted:
    case absl::StatusCode::kUnavailable:
      return Level::kWarning;
    default:
      // There are thousands of lookups a second.
      return kind == CallKind::kLookup ? Level::kDebug : Level::kInfo;
  }
}

absl::Status RequireOwnUser(const Caller& caller) {
  const absl::StatusOr<uid_t> user =
      caller.local_user ? caller.local_user() : absl::UnknownError("the call has no connection.");
  if (user.ok() && (*user == geteuid() || *user == 0)) return absl::OkStatus();
  return Error(absl::StatusCode::kPermissionDenied,
               "this server has no tokens, so it serves only the user who started it. {}To let "
               "others in, start it with --matching-tokens or --admin-tokens.",
               user.ok() ? ""
                         : fmt::format("It cannot tell who is calling: {} ",
                                       std::string(user.status().message())));
}

}  // namespace

absl::Status ApiService::Run(const Caller& caller, const std::string& request_type,
                             CallPolicy policy, Handler handle) {
  const Call::Clock::time_point start = Call::Clock::now();
  absl::Status status = CheckAndHandle(caller, policy, handle);
  const double seconds = std::chrono::duration<double>(Call::Clock::now() - start).count();

  const std::string method(absl::StripSuffix(request_type, "Request"));
  resources_.metrics->CountCall(method, status.code(), seconds);
  if (const Level level = LevelOf(policy.kind, status.code()); Logs(level)) {
    LogFields fields = {{"method", method},
                        {"code", absl::StatusCodeToString(status.code())},
                        {"ms", std::round(seconds * 1e5) / 100},
                        {"peer", caller.peer}};
    // The other errors are the caller's to fix, and may quote its request.
    if (level >= Level::kWarning) fields.emplace_back("error", std::string(status.message()));
    Log(level, "call", fields);
  }
  return status;
}

absl::Status ApiService::CheckAndHandle(const Caller& caller, CallPolicy policy, Handler handle) {
  const bool admin = policy.kind == CallKind::kAdmin;
  AKIN_ASSIGN_OR_RETURN(const Right held, RightOf(caller));
  AKIN_RETURN_IF_ERROR(CheckRight(held, policy.right));
  if (policy.right != Right::kMatching) AKIN_RETURN_IF_ERROR(resources_.RequireCatalog().status());
  Call call(caller, held, resources_);
  AKIN_RETURN_IF_ERROR(Admit(policy.kind, call));
  const absl::Cleanup release = [&] { Release(policy.kind, call); };

  const bool loaded = loaded_;
  absl::Status status = CatchOutOfMemory([&] { return handle(call); });
  if (absl::IsNotFound(status) && !loaded && !admin) {
    return absl::UnavailableError("the server is still building its indexes. Try again soon.");
  }
  if (!status.ok() && caller.cancelled()) {
    // Only the metrics and the log see this, and they should not blame the request.
    return caller.deadline <= std::chrono::system_clock::now()
               ? absl::DeadlineExceededError("the deadline has passed.")
               : absl::CancelledError("the call was cancelled.");
  }
  // UNAVAILABLE tells a client that the server is down, and here it is a database that is.
  if (admin && absl::IsUnavailable(status)) return absl::FailedPreconditionError(status.message());
  return status;
}

absl::StatusOr<Right> ApiService::RightOf(const Caller& caller) const {
  if (own_user_only_) AKIN_RETURN_IF_ERROR(RequireOwnUser(caller));
  return tokens_.RightOf(caller.authorization);
}

absl::Status ApiService::Authorize(const Caller& caller, Right right) const {
  AKIN_ASSIGN_OR_RETURN(const Right held, RightOf(caller));
  return CheckRight(held, right);
}

size_t ApiService::Running(CallKind kind) {
  const std::scoped_lock lock(mutex_);
  return CallsOf(kind).size();
}

absl::Status ApiService::Admit(CallKind kind, Call& call) {
  const ServerLimits& limits = resources_.limits;
  const bool bulk = kind == CallKind::kBulk;
  const size_t room = bulk ? limits.streams : limits.calls;
  const std::scoped_lock lock(mutex_);
  std::vector<Call*>& calls = CallsOf(kind);
  if (calls.size() >= room) {
    const auto idlest = std::ranges::min_element(calls, {}, &Call::WaitingSince);
    if ((*idlest)->WaitingSince() > Call::Clock::now() - limits.idle) {
      return Error(absl::StatusCode::kUnavailable,
                   "the server is busy: it has reached its {} of {}. Try again soon.",
                   bulk ? "--max-streams" : "--max-calls", room);
    }
    (*idlest)->caller().abort(
        absl::UnavailableError("the stream was idle while the server was busy. Start it again."));
    calls.erase(idlest);
  }
  calls.push_back(&call);
  return absl::OkStatus();
}

void ApiService::Release(CallKind kind, Call& call) {
  const std::scoped_lock lock(mutex_);
  std::erase(CallsOf(kind), &call);
}

}  // namespace akin
