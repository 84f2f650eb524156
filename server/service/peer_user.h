// Finds out which user of this machine is at the other end of a loopback connection.

#ifndef AKIN_SERVER_SERVICE_PEER_USER_H_
#define AKIN_SERVER_SERVICE_PEER_USER_H_

#include <sys/types.h>

#include "absl/status/statusor.h"
#include "base/endpoint.h"

namespace akin {

// The owner of the TCP socket at `peer` that is connected to `server`, as the kernel tells it. It
// fails once that socket is closed. The host of `peer` is an address; that of `server` may also be
// "localhost".
absl::StatusOr<uid_t> FindPeerUser(const Endpoint& peer, const Endpoint& server);

}  // namespace akin

#endif  // AKIN_SERVER_SERVICE_PEER_USER_H_
