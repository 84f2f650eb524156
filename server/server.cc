#include "server/server.h"

#include <arpa/inet.h>

#include <atomic>
#include <chrono>
#include <future>

#include "absl/strings/numbers.h"
#include "akin/v1/admin.grpc.pb.h"
#include "akin/v1/matching.grpc.pb.h"
#include "grpc/health/v1/health.pb.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/grpcpp.h"
#include "grpcpp/support/server_interceptor.h"
#include "server/services.h"

namespace akin {
namespace {

namespace hooks = grpc::experimental;

// Long enough for the end of a reply to leave before its connection is cut.
constexpr std::chrono::milliseconds kLinger{50};

// Counts the calls to our own services. gRPC keeps a call's interceptor until its status is sent.
class CallCounter final : public hooks::ServerInterceptorFactoryInterface {
 public:
  explicit CallCounter(std::atomic<int>& running) : running_(running) {}

  hooks::Interceptor* CreateServerInterceptor(hooks::ServerRpcInfo* call) override {
    return std::string_view(call->method()).starts_with("/akin.") ? new Call(running_) : nullptr;
  }

 private:
  struct Call final : hooks::Interceptor {
    explicit Call(std::atomic<int>& count) : running(count) { ++running; }
    ~Call() override { --running; }
    void Intercept(hooks::InterceptorBatchMethods* batch) override { batch->Proceed(); }

    std::atomic<int>& running;
  };

  std::atomic<int>& running_;
};

bool IsLoopback(const std::string& host) {
  in_addr address{};
  return host == "localhost" || host == "[::1]" ||
         (inet_pton(AF_INET, host.c_str(), &address) == 1 &&
          ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

// Gives the host of an address that the server may listen on.
absl::StatusOr<std::string> ListeningHost(const ServerOptions& options) {
  const size_t colon = options.listen.rfind(':');
  uint32_t port = 0;
  if (colon == std::string::npos || !absl::SimpleAtoi(options.listen.substr(colon + 1), &port) ||
      port > UINT16_MAX) {
    return Invalid("cannot listen on \"{}\". Give HOST:PORT.", options.listen);
  }
  std::string host = options.listen.substr(0, colon);
  if (options.trust_network || IsLoopback(host)) return host;
  return Invalid(
      "on {}, anyone who can reach this machine could read and drop the indexes. Listen on "
      "127.0.0.1, or give --trust-network if something else guards the port.",
      options.listen);
}

}  // namespace

struct Server::Parts {
  std::chrono::seconds grace;
  std::atomic<int> running_calls = 0;
  std::unique_ptr<Store> store;
  std::unique_ptr<grpc::Service> matching;
  std::unique_ptr<grpc::Service> admin;
  std::unique_ptr<grpc::Server> server;
};

Server::Server() : parts_(std::make_unique<Parts>()) {}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options) {
  std::unique_ptr<Server> self(new Server);
  Parts& parts = *self->parts_;
  parts.grace = options.grace;
  const bool listens = !options.listen.empty();
  std::string host;
  if (listens) {
    AKIN_ASSIGN_OR_RETURN(host, ListeningHost(options));
  }
  if (!options.data_dir.empty()) {
    const auto access = options.read_only ? Store::Access::kRead : Store::Access::kWrite;
    AKIN_ASSIGN_OR_RETURN(parts.store, Store::Open(options.data_dir, access));
  }
  if (listens && parts.store != nullptr) {
    for (const std::string& name : parts.store->Names()) {
      const absl::Status loaded = parts.store->Get(name, {.threads = options.threads}).status();
      if (!loaded.ok()) self->problems_.push_back(loaded);
    }
  }
  const Resources resources{parts.store.get(), options.threads};
  parts.matching = NewMatchingService(resources);
  parts.admin = NewAdminService(resources);

  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  google::protobuf::LinkMessageReflection<grpc::health::v1::HealthCheckRequest>();
  grpc::ServerBuilder builder;
  builder.RegisterService(parts.matching.get());
  builder.RegisterService(parts.admin.get());
  builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
  // By default a second server would silently share the port.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  std::vector<std::unique_ptr<hooks::ServerInterceptorFactoryInterface>> counters;
  counters.push_back(std::make_unique<CallCounter>(parts.running_calls));
  builder.experimental().SetInterceptorCreators(std::move(counters));
  int port = 0;
  if (listens) builder.AddListeningPort(options.listen, grpc::InsecureServerCredentials(), &port);
  parts.server = builder.BuildAndStart();
  if (parts.server == nullptr) {
    return Error(absl::StatusCode::kUnavailable,
                 "cannot listen on {}. If another program does, give another --listen address.",
                 options.listen);
  }
  for (const char* service :
       {v1::MatchingService::service_full_name(), v1::AdminService::service_full_name()}) {
    parts.server->GetHealthCheckService()->SetServingStatus(service, true);
  }
  if (listens) self->address_ = fmt::format("{}:{}", host, port);
  return self;
}

Server::~Server() {
  if (parts_->server == nullptr) return;
  parts_->server->GetHealthCheckService()->Shutdown();
  const auto deadline = std::chrono::system_clock::now() + parts_->grace;
  const auto stopped = std::async(std::launch::async, [&] { parts_->server->Shutdown(deadline); });
  // Shutdown() waits for every client to answer a ping, which one with no call may not read for
  // seconds. So once no call runs, the connections are cut.
  for (bool was_idle = false; stopped.wait_for(kLinger) != std::future_status::ready;) {
    const bool idle = parts_->running_calls == 0;
    if (idle && was_idle) grpc_server_cancel_all_calls(parts_->server->c_server());
    was_idle = idle;
  }
}

std::shared_ptr<grpc::Channel> Server::InProcessChannel() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);  // One answer is never split, however large.
  return parts_->server->InProcessChannel(arguments);
}

}  // namespace akin
