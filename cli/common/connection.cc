#include "cli/common/connection.h"

#include <unistd.h>

#include <filesystem>
#include <map>
#include <mutex>

#include "base/status.h"
#include "server/server.h"

namespace akin::cli {

struct Connection::Writers {
  std::mutex mutex;
  std::map<std::filesystem::path, std::shared_ptr<Server>> by_directory;
};

Connection::Connection(Parameters& command)
    : remote_(command,
              "The server, or its replicas with commas between.\n"
              "Default: $AKIN_SERVER, or else one inside this process.") {
  command.Bind({"--data-dir", "DIR", "Without --server: where the stored indexes are."}, data_dir_);
}

void Connection::ShareWriters() { writers_ = std::make_shared<Writers>(); }

void Connection::OfferThreads(Command command) {
  command.Bind({"--threads", "NUMBER", "Without --server: the most threads to use."}, threads_);
}

bool Connection::has_credentials() const {
  const absl::StatusOr<ConnectOptions> options = remote_.options();
  return !embedded() && options.ok() &&
         !(options->token.empty() && options->token_file.empty() &&
           options->certificate_file.empty());
}

absl::StatusOr<std::shared_ptr<Server>> Connection::StartEmbedded(Stored stored) const {
  if (stored == Stored::kChanged && !data_dir_.empty() && access(data_dir_.c_str(), F_OK) != 0) {
    return SystemError("open", data_dir_);
  }
  const ServerOptions options{.data_dir = stored == Stored::kUnused ? "" : data_dir_,
                              .read_only = stored <= Stored::kRead,
                              .threads = static_cast<size_t>(threads_),
                              .warn = [](const std::string& problem) {
                                EraseProgress();
                                Tell(problem);
                              }};
  if (writers_ == nullptr || options.read_only) return Server::Start(options);
  const std::scoped_lock lock(writers_->mutex);
  std::error_code reported_by_start;
  std::shared_ptr<Server>& server =
      writers_->by_directory[std::filesystem::canonical(data_dir_, reported_by_start)];
  if (server == nullptr) {
    AKIN_ASSIGN_OR_RETURN(server, Server::Start(options));
  }
  return server;
}

absl::Status Connection::Use(Stored stored,
                             const std::function<absl::Status(const Client&)>& job) const {
  if (embedded()) {
    if (remote_.customised()) return Invalid("TLS, tokens and --timeout need --server HOST:PORT.");
    AKIN_ASSIGN_OR_RETURN(const auto server, StartEmbedded(stored));
    return job(Client(server->InProcessChannel()));
  }
  if (!data_dir_.empty() || threads_ != 0) {
    return Invalid("{} is the server's own setting. Give it to `akin serve`, not with --server.",
                   data_dir_.empty() ? "--threads" : "--data-dir");
  }
  AKIN_ASSIGN_OR_RETURN(const ConnectOptions options, remote_.options());
  AKIN_ASSIGN_OR_RETURN(const Client client, Client::Connect(address(), options));
  const absl::Status result = job(client);
  if (!absl::IsDeadlineExceeded(result) || !options.timeout) return client.Diagnose(result);
  return Error(result.code(), "{} did not finish in time. Give a longer --timeout.", address());
}

}  // namespace akin::cli
