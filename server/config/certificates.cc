#include "server/config/certificates.h"

#include <openssl/err.h>
#include <openssl/pem.h>

#include <utility>

#include "absl/cleanup/cleanup.h"
#include "base/secrets.h"
#include "base/status.h"
#include "server/telemetry/log.h"

namespace akin {
namespace {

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

}  // namespace

Certificates::Certificates(TlsFiles files, const Pems& first)
    : files_(std::move(files)), seen_(first), good_(std::make_shared<Pems>(first)) {}

absl::StatusOr<std::unique_ptr<Certificates>> Certificates::Load(const TlsFiles& files) {
  if (files.certificate.empty() && files.key.empty() && files.client_ca.empty()) return nullptr;
  if (files.certificate.empty() || files.key.empty()) {
    return Invalid("TLS needs both --tls-cert and --tls-key.");
  }
  AKIN_ASSIGN_OR_RETURN(const Pems pems, Read(files));
  AKIN_RETURN_IF_ERROR(Check(pems, files));
  return std::unique_ptr<Certificates>(new Certificates(files, pems));
}

std::shared_ptr<const Pems> Certificates::Present() {
  const std::scoped_lock lock(mutex_);
  const absl::StatusOr<Pems> read = Read(files_);
  if (const Pems now = read.value_or(Pems()); std::exchange(seen_, now) == now) return good_;
  if (const absl::Status status = read.ok() ? Check(seen_, files_) : read.status(); status.ok()) {
    good_ = std::make_shared<Pems>(seen_);
    Log(Level::kInfo, "certificates renewed");
  } else {
    LogKeptCertificates(status);
  }
  return good_;
}

void LogKeptCertificates(const absl::Status& why) {
  Log(Level::kError, "keeping the old certificates", {{"error", std::string(why.message())}});
}

}  // namespace akin
