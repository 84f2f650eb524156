// The server's side of TLS.

#ifndef AKIN_SERVER_GRPC_TLS_H_
#define AKIN_SERVER_GRPC_TLS_H_

#include <memory>

#include "absl/status/statusor.h"
#include "server/config/options.h"

namespace grpc {
class ServerCredentials;
}  // namespace grpc

namespace akin {

// Plain text if there are no files. Each new connection gets what the files hold by then, unless
// that is unusable, as in the middle of a renewal: it then gets what they last held that was good.
// The result must outlive the server.
absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> ServerCredentials(const TlsFiles& files);

}  // namespace akin

#endif  // AKIN_SERVER_GRPC_TLS_H_
