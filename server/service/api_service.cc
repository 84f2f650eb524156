#include "server/service/api_service.h"

#include <algorithm>
#include <chrono>
#include <string>

#include "absl/cleanup/cleanup.h"
#include "base/status.h"

namespace akin {

grpc::Status Gate::Serve(grpc::ServerContext& context, CallKind kind,
                         absl::FunctionRef<absl::Status(Call&)> handle) {
  Call call(context, resources_);
  absl::Status status =
      Authorize(context.client_metadata(), kind == CallKind::kAdmin ? Right::kAdmin : Right::kMatching);
  if (status.ok()) status = Enter(kind, call);
  if (!status.ok()) return ToGrpc(status);
  const absl::Cleanup leave = [&] { Leave(kind, call); };

  const bool loaded = loaded_;
  status = handle(call);
  if (absl::IsNotFound(status) && !loaded && kind != CallKind::kAdmin) {
    status = absl::UnavailableError("the server is still building its indexes. Try again soon.");
  } else if (!status.ok() && context.IsCancelled()) {
    // Nobody hears this but the metrics and the log, which should not blame the request.
    status = context.deadline() <= std::chrono::system_clock::now()
                 ? absl::DeadlineExceededError("the deadline has passed.")
                 : absl::CancelledError("the call was cancelled.");
  }
  return ToGrpc(status);
}

absl::Status Gate::Authorize(const Headers& headers, Right right) const {
  const auto header = headers.find("authorization");
  if (header == headers.end()) return tokens_.Authorize("", right);
  return tokens_.Authorize({header->second.data(), header->second.size()}, right);
}

size_t Gate::Running(CallKind kind) {
  const std::scoped_lock lock(mutex_);
  return CallsIn(kind).size();
}

absl::Status Gate::Enter(CallKind kind, Call& call) {
  const ServerLimits& limits = resources_.limits;
  const bool bulk = kind == CallKind::kBulk;
  const size_t room = bulk ? limits.streams : limits.calls;
  const std::scoped_lock lock(mutex_);
  std::vector<Call*>& calls = CallsIn(kind);
  if (calls.size() >= room) {
    const auto idlest = std::ranges::min_element(calls, {}, &Call::WaitingSince);
    if ((*idlest)->WaitingSince() > Call::Clock::now() - limits.idle) {
      return Error(absl::StatusCode::kUnavailable,
                   "the server is busy: it has reached its {} of {}. Try again soon.",
                   bulk ? "--max-streams" : "--max-calls", room);
    }
    Abort((*idlest)->context().c_call(),
          absl::UnavailableError("the stream was idle while the server was busy. Start it again."));
    calls.erase(idlest);
  }
  calls.push_back(&call);
  return absl::OkStatus();
}

void Gate::Leave(CallKind kind, Call& call) {
  const std::scoped_lock lock(mutex_);
  std::erase(CallsIn(kind), &call);
}

}  // namespace akin
