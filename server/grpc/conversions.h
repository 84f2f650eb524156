// Between gRPC's types and those of the service layer.

#ifndef AKIN_SERVER_GRPC_CONVERSIONS_H_
#define AKIN_SERVER_GRPC_CONVERSIONS_H_

#include <map>
#include <optional>

#include "absl/status/status.h"
#include "base/endpoint.h"
#include "grpcpp/server_context.h"
#include "server/service/caller.h"

namespace akin {

using GrpcHeaders = std::multimap<grpc::string_ref, grpc::string_ref>;

// `endpoint` is where the server listens, if it does. The result refers to it and to `context`.
Caller ToCaller(grpc::ServerContextBase& context, const GrpcHeaders& headers,
                const std::optional<Endpoint>& endpoint);

// Shortens a message that a client would refuse.
grpc::Status ToGrpc(const absl::Status& status);

}  // namespace akin

#endif  // AKIN_SERVER_GRPC_CONVERSIONS_H_
