#include "client/cli/connection.h"

#include "base/status.h"
#include "server/server.h"

namespace akin::cli {

Connection::Connection(Command command) {
  command.Bind({"--server", "HOST:PORT", "The server to use. Default: one inside this process."},
               server_);
  command.Bind({"--data-dir", "DIR", "Without --server: where the stored indexes are."}, data_dir_);
}

void Connection::OfferThreads(Command command) {
  command.Bind({"--threads", "NUMBER", "Without --server: the most threads to use."}, threads_);
}

absl::Status Connection::Use(Stored stored,
                             const std::function<absl::Status(const Client&)>& job) const {
  if (server_.empty()) {
    AKIN_ASSIGN_OR_RETURN(const auto embedded,
                          Server::Start({.data_dir = stored == Stored::kUnused ? "" : data_dir_,
                                         .read_only = stored != Stored::kChanged,
                                         .threads = threads_}));
    return job(Client(embedded->InProcessChannel()));
  }
  if (!data_dir_.empty() || threads_ != 0) {
    return Invalid("{} is the server's own setting. Give it to `akin serve`, not with --server.",
                   data_dir_.empty() ? "--threads" : "--data-dir");
  }
  absl::Status result = job(Client::Connect(server_));
  if (!absl::IsUnavailable(result)) return result;
  return Error(result.code(), "cannot reach {} ({}). Is `akin serve` running there?", server_,
               std::string(result.message()));
}

}  // namespace akin::cli
