#include "server/grpc/interceptors.h"

#include <chrono>
#include <cmath>
#include <memory>
#include <string_view>
#include <vector>

#include "akin/v1/admin.pb.h"
#include "akin/v1/matching.pb.h"
#include "grpcpp/server_builder.h"
#include "grpcpp/support/server_interceptor.h"
#include "server/telemetry/log.h"

namespace akin {
namespace {

namespace hooks = grpc::experimental;
using absl::StatusCode;
using Hook = hooks::InterceptionHookPoints;

Level LevelOf(const std::string& method, StatusCode code) {
  switch (code) {
    case StatusCode::kUnknown:
    case StatusCode::kInternal:
    case StatusCode::kDataLoss:
      return Level::kError;
    case StatusCode::kUnauthenticated:
    case StatusCode::kPermissionDenied:
    case StatusCode::kResourceExhausted:
    case StatusCode::kUnavailable:
      return Level::kWarning;
    default:
      return method == "Lookup" ? Level::kDebug : Level::kInfo;  // There are thousands a second.
  }
}

class OtherCall final : public hooks::Interceptor {
 public:
  OtherCall(grpc::ServerContextBase& context, const Interceptors::Guard& guard)
      : context_(context), guard_(guard) {}

  void Intercept(hooks::InterceptorBatchMethods* batch) override {
    if (batch->QueryInterceptionHookPoint(Hook::POST_RECV_INITIAL_METADATA)) {
      const absl::Status allowed = guard_(*batch->GetRecvInitialMetadata());
      if (!allowed.ok()) Abort(context_.c_call(), allowed);
    }
    batch->Proceed();
  }

 private:
  grpc::ServerContextBase& context_;
  const Interceptors::Guard& guard_;
};

}  // namespace

// gRPC keeps it until the status has been sent.
class Interceptors::OwnCall final : public hooks::Interceptor {
 public:
  OwnCall(Interceptors& owner, const std::string& method, const grpc::ServerContextBase& context)
      : interceptors_(owner), method_(method), context_(context) {
    ++interceptors_.running_;
  }
  ~OwnCall() override { --interceptors_.running_; }

  void Intercept(hooks::InterceptorBatchMethods* batch) override {
    if (batch->QueryInterceptionHookPoint(Hook::PRE_SEND_STATUS)) Record(batch->GetSendStatus());
    batch->Proceed();
  }

 private:
  void Record(const grpc::Status& status) const {
    const double seconds = std::chrono::duration<double>(Call::Clock::now() - start_).count();
    const auto code = static_cast<StatusCode>(status.error_code());
    interceptors_.metrics_->CountCall(method_, code, seconds);
    const Level level = LevelOf(method_, code);
    if (!Logs(level)) return;
    LogFields fields = {{"method", method_},
                        {"code", absl::StatusCodeToString(code)},
                        {"ms", std::round(seconds * 1e5) / 100},
                        {"peer", context_.peer()}};
    // The other errors are the caller's to mend, and may quote its request.
    if (level >= Level::kWarning) fields.emplace_back("error", status.error_message());
    Log(level, "call", fields);
  }

  Interceptors& interceptors_;
  const std::string& method_;
  const grpc::ServerContextBase& context_;
  const Call::Clock::time_point start_ = Call::Clock::now();
};

class Interceptors::Factory final : public hooks::ServerInterceptorFactoryInterface {
 public:
  explicit Factory(Interceptors& owner) : interceptors_(owner) {}

  hooks::Interceptor* CreateServerInterceptor(hooks::ServerRpcInfo* call) override {
    interceptors_.open_.wait();
    const std::string_view path = call->method();
    if (const auto own = interceptors_.methods_.find(path); own != interceptors_.methods_.end()) {
      return new OwnCall(interceptors_, own->second, *call->server_context());
    }
    if (path.starts_with("/grpc.health.v1.Health/")) return nullptr;
    return new OtherCall(*call->server_context(), interceptors_.guard_);
  }

 private:
  Interceptors& interceptors_;
};

Interceptors::Interceptors(Metrics* metrics, Guard guard) : metrics_(metrics), guard_(std::move(guard)) {
  if (metrics == nullptr) return;
  for (const auto* message : {v1::LookupRequest::descriptor(), v1::Index::descriptor()}) {
    const google::protobuf::ServiceDescriptor& service = *message->file()->service(0);
    for (int i = 0; i < service.method_count(); ++i) {
      const std::string& name = service.method(i)->name();
      methods_[fmt::format("/{}/{}", service.full_name(), name)] = name;
    }
  }
}

void Interceptors::Attach(grpc::ServerBuilder& builder) {
  std::vector<std::unique_ptr<hooks::ServerInterceptorFactoryInterface>> factories;
  factories.push_back(std::make_unique<Factory>(*this));
  builder.experimental().SetInterceptorCreators(std::move(factories));
}

}  // namespace akin
