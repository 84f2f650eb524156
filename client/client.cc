#include "client/client.h"

#include <algorithm>
#include <chrono>

#include "base/status.h"
#include "client/calls.h"
#include "client/resume.h"
#include "grpcpp/channel.h"

namespace akin {

using Clock = std::chrono::system_clock;

struct Client::Link {
  Link(const Channels& channels, std::string address, const ConnectOptions& options)
      : channels(channels),
        address(std::move(address)),
        options(options),
        stub(channels.balanced) {}

  Route RouteUntil(Deadline deadline, const std::stop_token& stop) {
    if (options.timeout) deadline = std::min(deadline, Clock::now() + *options.timeout);
    return {stub, *channels.balanced, deadline, options.patience, stop};
  }

  absl::Status CheckCanAsk(const v1::LookupOptions& lookup) const {
    return lookup.keep_reviews() ? RequireEntityServer(address) : absl::OkStatus();
  }

  const Channels channels;
  // Empty if the channel is the caller's.
  const std::string address;
  const ConnectOptions options;
  v1::MatchingService::Stub stub;
};

absl::StatusOr<Client> Client::Connect(const std::string& address, const ConnectOptions& options) {
  AKIN_ASSIGN_OR_RETURN(const Channels channels, OpenChannels(address, options));
  // On a busy machine, gRPC's first attempt can fail although the server listens, and a call that
  // is made meanwhile fails with it. So there is time for a few more before any call.
  channels.balanced->GetState(/*try_to_connect=*/true);
  channels.single->WaitForConnected(Clock::now() + std::chrono::seconds(1));
  return Client(std::make_shared<Link>(channels, address, options));
}

Client::Client(const std::shared_ptr<grpc::Channel>& channel)
    : Client(std::make_shared<Link>(Channels{channel, channel}, "",
                                    ConnectOptions{.patience = std::chrono::seconds(0)})) {}

Client::Client(std::shared_ptr<Link> link)
    : link_(std::move(link)),
      admin_(link_->channels.single, link_->address),
      entities_(link_->channels.single, link_->address) {}

absl::StatusOr<v1::LookupResponse> Client::Lookup(const v1::LookupRequest& request,
                                                  Deadline deadline) const {
  AKIN_RETURN_IF_ERROR(link_->CheckCanAsk(request.options()));
  return Call(link_->stub, &v1::MatchingService::Stub::Lookup, request, deadline);
}

absl::StatusOr<v1::SuggestResponse> Client::Suggest(const v1::SuggestRequest& request,
                                                    Deadline deadline) const {
  return Call(link_->stub, &v1::MatchingService::Stub::Suggest, request, deadline);
}

absl::Status Client::Lookup(const BulkLookup& lookup, Deadline deadline) const {
  AKIN_RETURN_IF_ERROR(link_->CheckCanAsk(lookup.start.options()));
  return RunBulkLookup(link_->RouteUntil(deadline, stop_), lookup);
}

absl::Status Client::Group(const v1::GroupRequest::Start& start, const RowSource& rows,
                           const GroupSinks& sinks, Deadline deadline) const {
  return RunBulkGroup(link_->RouteUntil(deadline, stop_), start, rows, sinks);
}

Client Client::CancelledBy(std::stop_token stop) const {
  Client copy = *this;
  copy.stop_ = std::move(stop);
  return copy;
}

absl::Status Client::Diagnose(const absl::Status& failure) const {
  const std::string& address = link_->address;
  if (!absl::IsUnavailable(failure) || address.empty()) return failure;
  if (!link_->channels.single->WaitForConnected(Clock::now() + std::chrono::milliseconds(200))) {
    return Unreachable(address, link_->options, failure);
  }
  if (link_->channels.balanced->GetState(false) != GRPC_CHANNEL_TRANSIENT_FAILURE) return failure;
  return NotReady(address);
}

}  // namespace akin
