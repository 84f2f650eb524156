// Shows a client's token with each of its calls.

#ifndef AKIN_PROTO_AUTHORIZATION_H_
#define AKIN_PROTO_AUTHORIZATION_H_

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "grpcpp/client_context.h"
#include "grpcpp/support/client_interceptor.h"

namespace akin {

// What a channel needs to send this value of the `authorization` header, unless it is empty. gRPC's
// own call credentials refuse plain text, even to loopback or inside a mesh.
inline auto AuthorizationInterceptors(std::string header) {
  namespace hooks = grpc::experimental;
  class Factory final : public hooks::ClientInterceptorFactoryInterface {
   public:
    explicit Factory(std::string value) : value_(std::move(value)) {}

    hooks::Interceptor* CreateClientInterceptor(hooks::ClientRpcInfo* call) override {
      call->client_context()->AddMetadata("authorization", value_);
      return nullptr;
    }

   private:
    const std::string value_;
  };
  std::vector<std::unique_ptr<hooks::ClientInterceptorFactoryInterface>> factories;
  if (!header.empty()) factories.push_back(std::make_unique<Factory>(std::move(header)));
  return factories;
}

}  // namespace akin

#endif  // AKIN_PROTO_AUTHORIZATION_H_
