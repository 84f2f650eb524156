#include "server/grpc/interceptors.h"

#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "grpcpp/support/server_interceptor.h"
#include "server/grpc/conversions.h"

namespace akin {
namespace {

namespace hooks = grpc::experimental;

// gRPC keeps it until the call's status has been sent.
class RunningCallCounter final : public hooks::Interceptor {
 public:
  explicit RunningCallCounter(std::atomic<int>& running) : running_(running) { ++running_; }
  ~RunningCallCounter() override { --running_; }

  void Intercept(hooks::InterceptorBatchMethods* batch) override { batch->Proceed(); }

 private:
  std::atomic<int>& running_;
};

class RightsCheck final : public hooks::Interceptor {
 public:
  RightsCheck(grpc::ServerContextBase& context, const ApiService* api,
              const std::optional<Endpoint>& endpoint)
      : context_(context), api_(api), endpoint_(endpoint) {}

  void Intercept(hooks::InterceptorBatchMethods* batch) override {
    if (batch->QueryInterceptionHookPoint(
            hooks::InterceptionHookPoints::POST_RECV_INITIAL_METADATA)) {
      const Caller caller = ToCaller(context_, *batch->GetRecvInitialMetadata(), endpoint_);
      const absl::Status allowed =
          api_ == nullptr
              ? absl::UnimplementedError("this port serves only health. Use the --listen port.")
              : api_->Authorize(caller, Right::kMatching);
      if (!allowed.ok()) caller.abort(allowed);
    }
    batch->Proceed();
  }

 private:
  grpc::ServerContextBase& context_;
  const ApiService* const api_;
  const std::optional<Endpoint>& endpoint_;
};

}  // namespace

class Interceptors::Factory final : public hooks::ServerInterceptorFactoryInterface {
 public:
  explicit Factory(Interceptors& owner) : owner_(owner) {}

  hooks::Interceptor* CreateServerInterceptor(hooks::ServerRpcInfo* call) override {
    owner_.open_.wait();
    const std::string_view path = call->method();
    if (path.starts_with("/grpc.health.v1.Health/")) return nullptr;
    if (owner_.api_ != nullptr && path.starts_with("/akin.v1.")) {
      return new RunningCallCounter(owner_.running_);
    }
    return new RightsCheck(*call->server_context(), owner_.api_, owner_.endpoint_);
  }

 private:
  Interceptors& owner_;
};

void Interceptors::Attach(grpc::ServerBuilder& builder) {
  std::vector<std::unique_ptr<hooks::ServerInterceptorFactoryInterface>> factories;
  factories.push_back(std::make_unique<Factory>(*this));
  builder.experimental().SetInterceptorCreators(std::move(factories));
}

}  // namespace akin
