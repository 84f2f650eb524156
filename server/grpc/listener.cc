#include "server/grpc/listener.h"

#include <future>

#include "base/status.h"
#include "grpc/health/v1/health.pb.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/grpcpp.h"
#include "grpcpp/impl/service_type.h"
#include "proto/authorization.h"
#include "server/grpc/adapters.h"
#include "server/grpc/interceptors.h"

namespace akin {
namespace {

// Long enough for the end of a reply to leave before its connection is cut.
constexpr std::chrono::milliseconds kLinger{50};

void SetChannelArguments(grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
  // By default a second server would silently share the port.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Pings find the clients that have vanished, whose streams would hold their memory for hours.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 120'000);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // A client looks for new replicas only when a connection closes. Running calls are not cut.
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS, 300'000);
  // Clients may ping too, during a grouping that is silent for minutes.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
}

}  // namespace

Listener::Listener(ApiService* api, std::optional<Endpoint>& endpoint, std::chrono::seconds grace)
    : endpoint_(endpoint),
      grace_(grace),
      interceptors_(std::make_unique<Interceptors>(api, endpoint)) {
  if (api != nullptr) services_ = NewGrpcServices(*api, endpoint);
}

absl::Status Listener::Start(std::shared_ptr<grpc::ServerCredentials> credentials) {
  credentials_ = std::move(credentials);
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  google::protobuf::LinkMessageReflection<grpc::health::v1::HealthCheckRequest>();
  grpc::ServerBuilder builder;
  SetChannelArguments(builder);
  interceptors_->Attach(builder);
  for (const auto& service : services_) builder.RegisterService(service.get());
  int port = 0;
  if (endpoint_) builder.AddListeningPort(endpoint_->ToString(), credentials_, &port);
  server_ = builder.BuildAndStart();
  if (server_ == nullptr) {
    return Error(absl::StatusCode::kUnavailable,
                 "cannot listen on {}. If another program does, give another address.",
                 endpoint_.value_or(Endpoint()).ToString());
  }
  if (endpoint_) endpoint_->port = port;
  server_->GetHealthCheckService()->SetServingStatus("liveness", true);
  SetServing(false);
  interceptors_->Open();
  return absl::OkStatus();
}

Listener::~Listener() {
  if (server_ == nullptr) return;
  const auto deadline = std::chrono::system_clock::now() + grace_;
  const auto stopped = std::async(std::launch::async, [&] { server_->Shutdown(deadline); });
  // Shutdown() waits for every client to answer a ping, which one with no call may not read for
  // seconds. So once no call runs, the connections are cut.
  for (bool was_idle = false; stopped.wait_for(kLinger) != std::future_status::ready;) {
    const bool idle = interceptors_->idle();
    if (idle && was_idle) grpc_server_cancel_all_calls(server_->c_server());
    was_idle = idle;
  }
}

void Listener::SetServing(bool serving) {
  for (const char* service :
       {"", "akin.v1.MatchingService", "akin.v1.EntityService", "akin.v1.AdminService"}) {
    server_->GetHealthCheckService()->SetServingStatus(service, serving);
  }
}

std::shared_ptr<grpc::Channel> Listener::InProcessChannel(const std::string& authorization) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);  // One answer is never split, however large.
  return server_->experimental().InProcessChannelWithInterceptors(
      arguments, AuthorizationInterceptors(authorization));
}

}  // namespace akin
