// The services of proto/akin/v1. They check requests, call the engine and write replies.

#ifndef AKIN_SERVER_GRPC_ADAPTERS_H_
#define AKIN_SERVER_GRPC_ADAPTERS_H_

#include <memory>

#include "grpcpp/impl/service_type.h"
#include "server/service/api_service.h"

namespace akin {

std::unique_ptr<grpc::Service> NewMatchingService(Gate& gate);
std::unique_ptr<grpc::Service> NewAdminService(Gate& gate);

}  // namespace akin

#endif  // AKIN_SERVER_GRPC_ADAPTERS_H_
