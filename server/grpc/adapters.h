// Connects gRPC's generated services to ApiService. They hold no logic of their own.

#ifndef AKIN_SERVER_GRPC_ADAPTERS_H_
#define AKIN_SERVER_GRPC_ADAPTERS_H_

#include <memory>
#include <optional>
#include <vector>

#include "base/endpoint.h"
#include "server/service/api_service.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace akin {

// `endpoint` is where the server listens, if it does. Both must outlive the result.
std::vector<std::unique_ptr<grpc::Service>> NewGrpcServices(
    ApiService& api, const std::optional<Endpoint>& endpoint);

}  // namespace akin

#endif  // AKIN_SERVER_GRPC_ADAPTERS_H_
