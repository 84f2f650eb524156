// Gives a client: of a server, or of the service inside this process.

#ifndef AKIN_CLEANSE_RUN_SERVICE_H_
#define AKIN_CLEANSE_RUN_SERVICE_H_

#include <cstdint>
#include <functional>

#include "absl/status/status.h"

namespace akin {

class Client;

namespace cleanse {

// What a piece of work does with stored indexes. Only kCreated makes a missing data directory.
enum class Stored : uint8_t { kUnused, kRead, kChanged, kCreated };

class Service {
 public:
  virtual ~Service() = default;

  // Whether calls carry a token or a certificate, which may limit them to matching.
  virtual bool has_credentials() const = 0;

  virtual absl::Status Use(Stored stored,
                           const std::function<absl::Status(const Client&)>& job) const = 0;
};

}  // namespace cleanse
}  // namespace akin

#endif  // AKIN_CLEANSE_RUN_SERVICE_H_
