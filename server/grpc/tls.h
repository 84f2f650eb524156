// The server's side of TLS.

#ifndef AKIN_SERVER_GRPC_TLS_H_
#define AKIN_SERVER_GRPC_TLS_H_

#include <memory>

#include "server/config/certificates.h"

namespace grpc {
class ServerCredentials;
}  // namespace grpc

namespace akin {

// Plain text if there are no certificates. They and the result must outlive the server.
std::shared_ptr<grpc::ServerCredentials> ServerCredentials(Certificates* certificates);

}  // namespace akin

#endif  // AKIN_SERVER_GRPC_TLS_H_
