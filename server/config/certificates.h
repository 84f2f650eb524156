// The server's certificates, which can be renewed while it runs.

#ifndef AKIN_SERVER_CONFIG_CERTIFICATES_H_
#define AKIN_SERVER_CONFIG_CERTIFICATES_H_

#include <memory>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"
#include "server/config/options.h"

namespace akin {

// What the TlsFiles hold.
struct Pems {
  std::string certificate;
  std::string key;
  std::string client_ca;

  bool operator==(const Pems&) const = default;
};

// Safe to use from any number of threads.
class Certificates {
 public:
  // Null if there are no files, which means plain text.
  static absl::StatusOr<std::unique_ptr<Certificates>> Load(const TlsFiles& files);

  // For a new connection: what the files hold now, unless that is unusable, as in the middle of a
  // renewal. It is then what they last held that was good. The pointer changes only if that does.
  std::shared_ptr<const Pems> Present();

 private:
  Certificates(TlsFiles files, const Pems& first);

  const TlsFiles files_;
  std::mutex mutex_;
  Pems seen_;
  std::shared_ptr<const Pems> good_;
};

// Says why a renewal was not taken.
void LogKeptCertificates(const absl::Status& why);

}  // namespace akin

#endif  // AKIN_SERVER_CONFIG_CERTIFICATES_H_
