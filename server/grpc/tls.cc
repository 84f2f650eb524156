#include "server/grpc/tls.h"

#include <openssl/err.h>
#include <openssl/pem.h>

#include <mutex>
#include <string>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "base/secrets.h"
#include "base/status.h"
#include "grpc/grpc_security.h"
#include "grpcpp/security/server_credentials.h"
#include "server/telemetry/log.h"

namespace akin {
namespace {

// What the TlsFiles hold.
struct Pems {
  std::string certificate;
  std::string key;
  std::string client_ca;

  bool operator==(const Pems&) const = default;
};

template <typename T>
std::shared_ptr<T> Decode(const std::string& pem, T* (*read)(BIO*, T**, pem_password_cb*, void*),
                          void (*release)(T*)) {
  const std::shared_ptr<BIO> input(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())),
                                   BIO_free);
  const auto no_passphrase = [](char*, int, int, void*) { return -1; };  // Or OpenSSL would prompt.
  return {read(input.get(), nullptr, no_passphrase, nullptr), release};
}

// gRPC would only say that it cannot listen, and it aborts on an empty file.
absl::Status Check(const Pems& pems, const TlsFiles& files) {
  const absl::Cleanup forget = ERR_clear_error;
  const auto certificate = Decode(pems.certificate, PEM_read_bio_X509, X509_free);
  if (certificate == nullptr) return Invalid("{} holds no PEM certificate.", files.certificate);
  if (X509_cmp_current_time(X509_get0_notAfter(certificate.get())) < 0) {
    return Invalid("the certificate in {} has expired. Renew it.", files.certificate);
  }
  const auto key = Decode(pems.key, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (key == nullptr) return Invalid("{} holds no PEM key without a passphrase.", files.key);
  if (X509_check_private_key(certificate.get(), key.get()) != 1) {
    return Invalid("{} is not the key of the first certificate in {}.", files.key,
                   files.certificate);
  }
  if (!files.client_ca.empty() && Decode(pems.client_ca, PEM_read_bio_X509, X509_free) == nullptr) {
    return Invalid("{} holds no PEM certificate.", files.client_ca);
  }
  return absl::OkStatus();
}

absl::StatusOr<Pems> Read(const TlsFiles& files) {
  Pems pems;
  AKIN_ASSIGN_OR_RETURN(pems.certificate, ReadSmallFile(files.certificate));
  AKIN_ASSIGN_OR_RETURN(pems.key, ReadSmallFile(files.key));
  if (!files.client_ca.empty()) {
    AKIN_ASSIGN_OR_RETURN(pems.client_ca, ReadSmallFile(files.client_ca));
  }
  return pems;
}

// gRPC's own file watcher takes whatever it finds, and then fails every handshake. Its core can
// ask before each one instead, which the C++ API does not pass on.
class RenewedCredentials final : public grpc::ServerCredentials {
 public:
  RenewedCredentials(TlsFiles files, Pems first)
      : files_(std::move(files)), seen_(std::move(first)) {}

  void SetAuthMetadataProcessor(const std::shared_ptr<grpc::AuthMetadataProcessor>&) override {}

 private:
  int AddPortToServer(const std::string& address, grpc_server* server) override {
    const auto fetch = [](void* self, grpc_ssl_server_certificate_config** config) {
      *config = static_cast<RenewedCredentials*>(self)->NewConfig();
      return *config == nullptr ? GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_UNCHANGED
                                : GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW;
    };
    const auto demand = files_.client_ca.empty()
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
    if (std::exchange(started_, true) && !Renew()) return nullptr;
    const grpc_ssl_pem_key_cert_pair pair{seen_.key.c_str(), seen_.certificate.c_str()};
    // gRPC insists on an authority even if it is to ask clients for nothing.
    const std::string& authority = files_.client_ca.empty() ? seen_.certificate : seen_.client_ca;
    return grpc_ssl_server_certificate_config_create(authority.c_str(), &pair, 1);
  }

  // Whether the files have changed, and are good.
  bool Renew() {
    const absl::StatusOr<Pems> read = Read(files_);
    if (Pems now = read.value_or(Pems()); std::exchange(seen_, now) == now) return false;
    const absl::Status status = read.ok() ? Check(seen_, files_) : read.status();
    if (status.ok()) {
      Log(Level::kInfo, "certificates renewed");
    } else {
      Log(Level::kError, "keeping the old certificates",
          {{"error", std::string(status.message())}});
    }
    return status.ok();
  }

  const TlsFiles files_;
  std::mutex mutex_;
  Pems seen_;
  bool started_ = false;
};

}  // namespace

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> ServerCredentials(const TlsFiles& files) {
  if (files.certificate.empty() && files.key.empty() && files.client_ca.empty()) {
    return grpc::InsecureServerCredentials();
  }
  if (files.certificate.empty() || files.key.empty()) {
    return Invalid("TLS needs both --tls-cert and --tls-key.");
  }
  AKIN_ASSIGN_OR_RETURN(Pems pems, Read(files));
  AKIN_RETURN_IF_ERROR(Check(pems, files));
  return std::make_shared<RenewedCredentials>(files, std::move(pems));
}

}  // namespace akin
