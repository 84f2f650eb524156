// Gives the commands a client: of a server, or of the service inside this process.

#ifndef AKIN_CLI_COMMON_CONNECTION_H_
#define AKIN_CLI_COMMON_CONNECTION_H_

#include <functional>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "cleanse/run/service.h"
#include "cli/common/command.h"
#include "cli/common/remote.h"
#include "client/client.h"

namespace akin {
class Server;
}  // namespace akin

namespace akin::cli {

// --server and --data-dir.
class Connection final : public Service {
 public:
  explicit Connection(Parameters& command);
  // For a step of a job: what it does not say is as in `defaults`.
  Connection(Parameters& step, const Connection& defaults) : Connection(step) { *this = defaults; }

  // For the defaults of a job. A data directory that one service changes is closed to any other, so
  // the steps share that service, and it lasts as long as they do.
  void ShareWriters();

  // Adds --threads, for a command whose request has no such option.
  void OfferThreads(Command command);

  // Whether Use() starts the service inside this process.
  bool embedded() const { return address().empty(); }

  bool has_credentials() const override;

  absl::Status Use(Stored stored,
                   const std::function<absl::Status(const Client&)>& job) const override;

 private:
  struct Writers;

  absl::StatusOr<std::shared_ptr<Server>> StartEmbedded(Stored stored) const;

  // A --data-dir that is given beats a server that only the environment names.
  std::string address() const { return data_dir_.empty() ? remote_.address() : remote_.given(); }

  Remote remote_;
  std::string data_dir_;
  int threads_ = 0;
  std::shared_ptr<Writers> writers_;
};

}  // namespace akin::cli

#endif  // AKIN_CLI_COMMON_CONNECTION_H_
