// The one road to the service: a client, of a server or of the service inside this process.

#ifndef AKIN_CLIENT_CLI_CONNECTION_H_
#define AKIN_CLIENT_CLI_CONNECTION_H_

#include <cstdint>
#include <functional>
#include <string>

#include "absl/status/status.h"
#include "client/cli/command.h"
#include "client/cli/remote.h"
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

  // Whether Use() starts the service inside this process.
  bool embedded() const { return address().empty(); }

  absl::Status Use(Stored stored, const std::function<absl::Status(const Client&)>& job) const;

 private:
  // A --data-dir that is given beats a server that only the environment names.
  std::string address() const { return data_dir_.empty() ? remote_.address() : remote_.given(); }

  Remote remote_;
  std::string data_dir_;
  int threads_ = 0;
};

}  // namespace akin::cli

#endif  // AKIN_CLIENT_CLI_CONNECTION_H_
