// The API of proto/akin/v1, for any transport. Every call's rights, limits, metrics and log line
// are handled here, so that no method or transport can leave one out.

#ifndef AKIN_SERVER_SERVICE_API_SERVICE_H_
#define AKIN_SERVER_SERVICE_API_SERVICE_H_

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <type_traits>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "server/service/call.h"
#include "server/service/handlers.h"
#include "server/service/tokens.h"

namespace akin {

// Each kind has its own limit on running calls, so that bulk work cannot crowd out quick lookups,
// nor either of them the operator.
enum class CallKind : uint8_t { kLookup, kBulk, kAdmin };

// How a method is admitted.
struct CallPolicy {
  CallKind kind;
  Right right;
};

template <typename T, typename... Types>
inline constexpr bool kIsOneOf = (std::is_same_v<T, Types> || ...);

template <typename Request>
constexpr CallPolicy PolicyOfCall() {
  if (kIsOneOf<Request, v1::LookupRequest, v1::SuggestRequest>) {
    return {CallKind::kLookup, Right::kMatching};
  }
  if (kIsOneOf<Request, v1::StreamLookupRequest, v1::GroupRequest>) {
    return {CallKind::kBulk, Right::kMatching};
  }
  if (kIsOneOf<Request, v1::GetEntityRequest>) return {CallKind::kLookup, Right::kReview};
  if (kIsOneOf<Request, v1::ListEntitiesRequest, v1::ListEventsRequest, v1::ListQuestionsRequest,
               v1::DecideRequest, v1::ListDecisionsRequest>) {
    return {CallKind::kBulk, Right::kReview};
  }
  if (kIsOneOf<Request, v1::GetIndexRequest, v1::ListIndexesRequest>) {
    return {CallKind::kAdmin, Right::kReview};
  }
  return {CallKind::kAdmin, Right::kAdmin};
}

// Safe to use from any number of threads.
class ApiService {
 public:
  // With `own_user_only`, only processes of this user or of root may call.
  ApiService(const Resources& resources, Tokens& tokens, bool own_user_only)
      : resources_(resources), tokens_(tokens), own_user_only_(own_user_only) {}

  // These two run the method that takes `Request`, if the caller has the right and there is room.
  // Nothing queues: a call that finds no room fails at once with UNAVAILABLE, which clients retry.
  template <typename Request, typename Response>
  absl::Status Serve(const Caller& caller, const Request& request, Response& response) {
    return ServeWith<Request>(caller, [&](Call& call) { return Handle(call, request, response); });
  }

  // For a method that streams in either direction.
  template <typename Request, typename Response>
  absl::Status ServeStream(const Caller& caller,
                           typename MessageStream<Request, Response>::Reader read,
                           typename MessageStream<Request, Response>::Writer write) {
    return ServeWith<Request>(caller, [&](Call& call) {
      MessageStream<Request, Response> stream(call, read, write);
      return Handle(call, stream);
    });
  }

  // Admits a call as the method that takes `Request`, for a transport that must read the index
  // before it can make the request. `handle` then calls Handle().
  template <typename Request>
  absl::Status ServeWith(const Caller& caller, absl::FunctionRef<absl::Status(Call&)> handle) {
    return Run(caller, Request::descriptor()->name(), PolicyOfCall<Request>(), handle);
  }

  // The highest that the caller has.
  absl::StatusOr<Right> RightOf(const Caller& caller) const;
  // For what a transport serves by itself, such as reflection.
  absl::Status Authorize(const Caller& caller, Right right) const;

  // Until this is called, an index that is missing may be one that is still being built.
  void SetLoaded() { loaded_ = true; }

  size_t Running(CallKind kind);

 private:
  using Handler = absl::FunctionRef<absl::Status(Call&)>;

  absl::Status Run(const Caller& caller, const std::string& request_type, CallPolicy policy,
                   Handler handle);
  absl::Status CheckAndHandle(const Caller& caller, CallPolicy policy, Handler handle);
  absl::Status Admit(CallKind kind, Call& call);
  void Release(CallKind kind, Call& call);
  std::vector<Call*>& CallsOf(CallKind kind) { return calls_[static_cast<size_t>(kind)]; }

  const Resources resources_;
  Tokens& tokens_;
  const bool own_user_only_;
  std::atomic<bool> loaded_ = false;
  std::mutex mutex_;
  std::array<std::vector<Call*>, 3> calls_;
};

}  // namespace akin

#endif  // AKIN_SERVER_SERVICE_API_SERVICE_H_
