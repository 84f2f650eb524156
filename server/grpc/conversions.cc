#include "server/grpc/conversions.h"

#include <unistd.h>

#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "grpc/grpc.h"
#include "grpc/grpc_security_constants.h"
#include "server/service/peer_user.h"

namespace akin {
namespace {

// A status travels percent-encoded in metadata, of which a client accepts 8 KiB.
constexpr size_t kMaxMessageBytes = 2000;

bool ContinuesCharacter(char byte) { return (byte & 0xC0) == 0x80; }

// From "ipv4:127.0.0.1:5000" or "ipv6:%5B::1%5D:5000".
std::optional<Endpoint> ParsePeer(const std::string& uri) {
  return Endpoint::Parse(
      absl::StrReplaceAll(uri.substr(uri.find(':') + 1), {{"%5B", "["}, {"%5D", "]"}}));
}

}  // namespace

Caller ToCaller(grpc::ServerContextBase& context, const GrpcHeaders& headers,
                const std::optional<Endpoint>& endpoint) {
  Caller caller{.peer = context.peer(), .deadline = context.deadline()};
  if (const auto header = headers.find("authorization"); header != headers.end()) {
    caller.authorization.assign(header->second.data(), header->second.size());
  }
  caller.local_user = [&]() -> absl::StatusOr<uid_t> {
    if (!endpoint) return geteuid();  // Only this process can reach the server.
    const std::optional<Endpoint> peer = ParsePeer(context.peer());
    if (!peer) return Invalid("the call did not come over TCP.");
    return FindPeerUser(*peer, *endpoint);
  };
  caller.certified_name = [&]() -> std::string {
    const std::shared_ptr<const grpc::AuthContext> peer = context.auth_context();
    if (peer == nullptr) return "";
    const std::vector<grpc::string_ref> names =
        peer->FindPropertyValues(GRPC_X509_CN_PROPERTY_NAME);
    return names.empty() ? "" : std::string(names.front().data(), names.front().size());
  };
  caller.cancelled = [&] { return context.IsCancelled(); };
  caller.abort = [&](const absl::Status& status) {
    grpc_call_cancel_with_status(context.c_call(), static_cast<grpc_status_code>(status.code()),
                                 std::string(status.message()).c_str(), nullptr);
  };
  return caller;
}

grpc::Status ToGrpc(const absl::Status& status) {
  std::string message(status.message());
  if (message.size() > kMaxMessageBytes) {
    size_t end = kMaxMessageBytes;
    while (end > 0 && ContinuesCharacter(message[end])) --end;
    message.replace(end, std::string::npos, "...");
  }
  return {static_cast<grpc::StatusCode>(status.code()), message};
}

}  // namespace akin
