#include "server/grpc/tls.h"

#include <mutex>
#include <string>
#include <utility>

#include "grpc/grpc_security.h"
#include "grpcpp/security/server_credentials.h"

namespace akin {
namespace {

// gRPC's own file watcher takes whatever it finds, and then fails every handshake. Its core can
// ask before each one instead, which the C++ API does not pass on.
class RenewedCredentials final : public grpc::ServerCredentials {
 public:
  explicit RenewedCredentials(Certificates& certificates) : certificates_(certificates) {}

  void SetAuthMetadataProcessor(const std::shared_ptr<grpc::AuthMetadataProcessor>&) override {}

 private:
  int AddPortToServer(const std::string& address, grpc_server* server) override {
    const auto fetch = [](void* self, grpc_ssl_server_certificate_config** config) {
      *config = static_cast<RenewedCredentials*>(self)->NewConfig();
      return *config == nullptr ? GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_UNCHANGED
                                : GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW;
    };
    const auto demand = certificates_.Present()->client_ca.empty()
                            ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                            : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY;
    const std::shared_ptr<grpc_server_credentials> credentials(
        grpc_ssl_server_credentials_create_with_options(
            grpc_ssl_server_credentials_create_options_using_config_fetcher(demand, fetch, this)),
        grpc_server_credentials_release);
    return grpc_server_add_http2_port(server, address.c_str(), credentials.get());
  }

  // Null if gRPC should keep what it has.
  grpc_ssl_server_certificate_config* NewConfig() {
    const std::scoped_lock lock(mutex_);
    const std::shared_ptr<const Pems> pems = certificates_.Present();
    if (std::exchange(in_use_, pems) == pems) return nullptr;
    const grpc_ssl_pem_key_cert_pair pair{pems->key.c_str(), pems->certificate.c_str()};
    // gRPC insists on an authority even if it is to ask clients for nothing.
    const std::string& authority = pems->client_ca.empty() ? pems->certificate : pems->client_ca;
    return grpc_ssl_server_certificate_config_create(authority.c_str(), &pair, 1);
  }

  Certificates& certificates_;
  std::mutex mutex_;
  std::shared_ptr<const Pems> in_use_;
};

}  // namespace

std::shared_ptr<grpc::ServerCredentials> ServerCredentials(Certificates* certificates) {
  if (certificates == nullptr) return grpc::InsecureServerCredentials();
  return std::make_shared<RenewedCredentials>(*certificates);
}

}  // namespace akin
