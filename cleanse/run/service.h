// The way to a client. Only the command knows whether it leads to a server or into this process.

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

  virtual absl::Status Use(Stored stored,
                           const std::function<absl::Status(const Client&)>& job) const = 0;
};

}  // namespace cleanse
}  // namespace akin

#endif  // AKIN_CLEANSE_RUN_SERVICE_H_
