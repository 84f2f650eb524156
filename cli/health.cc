#include <chrono>
#include <iostream>
#include <thread>

#include "base/status.h"
#include "cli/commands.h"
#include "cli/common/remote.h"
#include "client/calls.h"
#include "grpc/health/v1/health.pb.h"
#include "grpcpp/channel.h"
#include "grpcpp/generic/generic_stub.h"
#include "grpcpp/impl/codegen/proto_utils.h"
#include "server/config/options.h"

namespace akin::cli {
namespace {

using grpc::health::v1::HealthCheckRequest;
using grpc::health::v1::HealthCheckResponse;
using Clock = std::chrono::system_clock;

absl::StatusOr<bool> IsServing(const std::shared_ptr<grpc::Channel>& channel) {
  channel->WaitForConnected(Clock::now() + std::chrono::seconds(1));
  grpc::TemplatedGenericStub<HealthCheckRequest, HealthCheckResponse> stub(channel);
  grpc::CompletionQueue queue;
  grpc::ClientContext call;
  HealthCheckResponse response;
  grpc::Status status;
  const auto reply = stub.PrepareUnaryCall(&call, "/grpc.health.v1.Health/Check", {}, &queue);
  reply->StartCall();
  reply->Finish(&response, &status, &status);
  void* tag = nullptr;
  bool done = false;
  queue.Next(&tag, &done);
  AKIN_RETURN_IF_ERROR(FromGrpc(status));
  return response.status() == HealthCheckResponse::SERVING;
}

class Health {
 public:
  explicit Health(Command command)
      : remote_(command, fmt::format("Default: $AKIN_SERVER, or {}.", kDefaultAddress)) {
    command.Bind({"--wait", "SECONDS", "Keeps asking for this long, until it is SERVING."}, wait_);
    command.Bind({"--plain", "",
                  "No TLS and no token, whatever the environment says. For\n"
                  "a --health-listen port."},
                 plain_);
  }

  absl::Status Run() const {
    const std::string address = remote_.address().empty() ? kDefaultAddress : remote_.address();
    AKIN_ASSIGN_OR_RETURN(ConnectOptions options, remote_.options());
    if (plain_) options = {.timeout = options.timeout};
    options.token = options.token_file = "";  // Health needs none.
    options.timeout = options.timeout.value_or(std::chrono::seconds(10));
    Clock::time_point last = Clock::now();
    if (!wait_.empty()) {
      AKIN_ASSIGN_OR_RETURN(const auto wait, ParseSeconds("--wait", wait_));
      last += wait;
    }
    AKIN_ASSIGN_OR_RETURN(const Channels channels, OpenChannels(address, options));
    absl::StatusOr<bool> serving = IsServing(channels.single);
    while (!serving.value_or(false) && Clock::now() < last) {
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
      serving = IsServing(channels.single);
    }
    if (!serving.ok()) return Unreachable(address, options, serving.status());
    if (!*serving) return NotReady(address);
    std::cout << "SERVING\n";
    return absl::OkStatus();
  }

 private:
  Remote remote_;
  std::string wait_;
  bool plain_ = false;
};

}  // namespace

void AddHealth(Command parent) {
  parent.Add<Health>({"health",
                      "Ask a server whether it is ready. The exit code is 0 only if it is.",
                      {"akin health --wait 60", "akin health --server akin:7411 --tls-ca ca.crt"}});
}

}  // namespace akin::cli
