// The one road to the service: a client, of a server or of the service inside this process.

#ifndef AKIN_CLIENT_CLI_CONNECTION_H_
#define AKIN_CLIENT_CLI_CONNECTION_H_

#include <cstdint>
#include <functional>
#include <string>

#include "absl/status/status.h"
#include "client/cli/command.h"
#include "client/client.h"

namespace akin::cli {

// What a command does with stored indexes.
enum class Stored : uint8_t { kUnused, kRead, kChanged };

// --server and --data-dir.
class Connection {
 public:
  explicit Connection(Command command);

  // Adds --threads, for a command whose request has no such option.
  void OfferThreads(Command command);

  absl::Status Use(Stored stored, const std::function<absl::Status(const Client&)>& job) const;

 private:
  std::string server_;
  std::string data_dir_;
  int threads_ = 0;
};

}  // namespace akin::cli

#endif  // AKIN_CLIENT_CLI_CONNECTION_H_
