#include "server/http/transport/tls.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <string>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "base/out_of_memory.h"
#include "base/status.h"

namespace akin::http {
namespace {

std::shared_ptr<BIO> OpenPem(const std::string& pem) {
  return {BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free};
}

std::vector<std::shared_ptr<X509>> ReadCertificates(const std::string& pem) {
  const std::shared_ptr<BIO> input = OpenPem(pem);
  std::vector<std::shared_ptr<X509>> certificates;
  while (X509* const next = PEM_read_bio_X509(input.get(), nullptr, nullptr, nullptr)) {
    certificates.emplace_back(next, X509_free);
  }
  return certificates;
}

bool UseIdentity(SSL_CTX* context, const Pems& pems) {
  const auto chain = ReadCertificates(pems.certificate);
  if (chain.empty() || SSL_CTX_use_certificate(context, chain[0].get()) != 1) return false;
  for (size_t i = 1; i < chain.size(); ++i) {
    if (SSL_CTX_add1_chain_cert(context, chain[i].get()) != 1) return false;
  }
  const std::shared_ptr<EVP_PKEY> key(
      PEM_read_bio_PrivateKey(OpenPem(pems.key).get(), nullptr, nullptr, nullptr), EVP_PKEY_free);
  return SSL_CTX_use_PrivateKey(context, key.get()) == 1;
}

bool DemandClientCertificate(SSL_CTX* context, const std::string& authorities) {
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  for (const auto& authority : ReadCertificates(authorities)) {
    if (X509_STORE_add_cert(SSL_CTX_get_cert_store(context), authority.get()) != 1 ||
        SSL_CTX_add_client_CA(context, authority.get()) != 1) {
      return false;
    }
  }
  // Without one, OpenSSL fails a verified client that tries to resume its session.
  const unsigned char session_context = 0;
  return SSL_CTX_set_session_id_context(context, &session_context, 1) == 1;
}

absl::StatusOr<std::shared_ptr<SSL_CTX>> NewContext(const Pems& pems) {
  const absl::Cleanup forget = ERR_clear_error;
  std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  if (context == nullptr) return OutOfMemoryError();
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION | SSL_OP_IGNORE_UNEXPECTED_EOF);
  SSL_CTX_set_mode(context.get(), SSL_MODE_ENABLE_PARTIAL_WRITE);
  if (UseIdentity(context.get(), pems) &&
      (pems.client_ca.empty() || DemandClientCertificate(context.get(), pems.client_ca))) {
    return context;
  }
  const char* const reason = ERR_reason_error_string(ERR_peek_last_error());
  return Invalid("OpenSSL refuses the certificates for HTTPS: {}. Make new ones.",
                 reason == nullptr ? "it gives no reason" : reason);
}

}  // namespace

absl::StatusOr<std::shared_ptr<SSL>> TlsSessions::New() {
  const std::scoped_lock lock(mutex_);
  if (auto present = certificates_.Present(); std::exchange(pems_, present) != present) {
    const absl::StatusOr<std::shared_ptr<SSL_CTX>> renewed = NewContext(*present);
    if (renewed.ok()) {
      context_ = *renewed;
    } else if (context_ == nullptr) {
      return renewed.status();
    } else {
      LogKeptCertificates(renewed.status());
    }
  }
  std::shared_ptr<SSL> session(SSL_new(context_.get()), SSL_free);
  if (session == nullptr) return OutOfMemoryError();
  SSL_set_accept_state(session.get());
  return session;
}

}  // namespace akin::http
