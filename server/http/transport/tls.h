// The server's side of HTTPS.

#ifndef AKIN_SERVER_HTTP_TRANSPORT_TLS_H_
#define AKIN_SERVER_HTTP_TRANSPORT_TLS_H_

#include <openssl/types.h>

#include <memory>
#include <mutex>

#include "absl/status/statusor.h"
#include "server/config/certificates.h"

namespace akin::http {

// Safe to use from any number of threads.
class TlsSessions {
 public:
  explicit TlsSessions(Certificates& certificates) : certificates_(certificates) {}

  // The server's end of a new connection, with the present certificates.
  absl::StatusOr<std::shared_ptr<SSL>> New();

 private:
  Certificates& certificates_;
  std::mutex mutex_;
  std::shared_ptr<const Pems> pems_;
  std::shared_ptr<SSL_CTX> context_;
};

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_TRANSPORT_TLS_H_
