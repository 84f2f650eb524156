#include "server/service/peer_user.h"

#include <arpa/inet.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <string>

#include "absl/cleanup/cleanup.h"
#include "base/status.h"

namespace akin {
namespace {

// The messages of sock_diag(7).
struct SocketQuery {
  nlmsghdr header;
  inet_diag_req_v2 body;
};

struct SocketReply {
  nlmsghdr header;
  inet_diag_msg body;
};

bool ParseAddress(int family, std::string host, void* address) {
  if (host == "localhost") host = family == AF_INET6 ? "::1" : "127.0.0.1";
  if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
  return inet_pton(family, host.c_str(), address) == 1;
}

}  // namespace

absl::StatusOr<uid_t> FindPeerUser(const Endpoint& peer, const Endpoint& server) {
  const uint8_t family = peer.host.starts_with('[') ? AF_INET6 : AF_INET;
  SocketQuery query{.header = {.nlmsg_len = sizeof(SocketQuery),
                               .nlmsg_type = SOCK_DIAG_BY_FAMILY,
                               .nlmsg_flags = NLM_F_REQUEST},
                    .body = {.sdiag_family = family,
                             .sdiag_protocol = IPPROTO_TCP,
                             .id = {.idiag_sport = htons(peer.port),
                                    .idiag_dport = htons(server.port),
                                    .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}}}};
  if (!ParseAddress(family, peer.host, query.body.id.idiag_src) ||
      !ParseAddress(family, server.host, query.body.id.idiag_dst)) {
    return Invalid("{} and {} are not addresses of one kind.", peer.ToString(), server.ToString());
  }

  const int kernel = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
  if (kernel < 0) return SystemError("open", "a netlink socket");
  const absl::Cleanup closer = [&] { close(kernel); };
  SocketReply reply{};
  // The kernel has answered by the time that send() returns.
  if (send(kernel, &query, sizeof query, 0) < 0 ||
      recv(kernel, &reply, sizeof reply, MSG_DONTWAIT) < 0) {
    return SystemError("use", "a netlink socket");
  }
  // A socket that has been closed is reported as root's, whoever owned it.
  if (reply.header.nlmsg_type != SOCK_DIAG_BY_FAMILY || reply.body.idiag_state != TCP_ESTABLISHED ||
      reply.body.idiag_inode == 0) {
    return Error(absl::StatusCode::kNotFound, "the kernel shows no open connection from {}.",
                 peer.ToString());
  }
  return reply.body.idiag_uid;
}

}  // namespace akin
