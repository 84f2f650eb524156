#include <openssl/crypto.h>

#include <csignal>
#include <cstdlib>

#include "absl/synchronization/mutex.h"
#include "base/atomic_file.h"
#include "cli/commands.h"
#include "cli/index/index.h"
#include "google/protobuf/stubs/logging.h"

namespace {

// Ends at once, whatever the threads are waiting for, and by the same signal, so that a shell
// knows.
void Interrupt(int signal) {
  akin::AtomicFile::DiscardAll();
  akin::cleanse::EraseProgress();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

int main(int argc, char** argv) {
  // OpenSSL would free its state at exit, under those of gRPC's threads that are still ending.
  OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);
  // Debian builds Abseil with this check, which then runs at each of gRPC's locks.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  // A failure gets one message, ours. Setting GRPC_VERBOSITY brings gRPC's own log back.
  setenv("GRPC_VERBOSITY", "NONE", /*replace=*/0);
  const google::protobuf::LogSilencer quiet;
  for (const int signal : {SIGHUP, SIGINT, SIGPIPE, SIGTERM}) {
    if (std::signal(signal, Interrupt) == SIG_IGN) std::signal(signal, SIG_IGN);  // As by nohup.
  }
  std::signal(SIGXFSZ, SIG_IGN);  // The write then fails, and gets its message.

  using akin::cli::Command;
  const auto declare = [](Command akin) {
    AddLookup(akin);
    AddGroup(akin);
    AddExplain(akin);
    AddEvaluate(akin);
    AddCleanse(akin);
    AddIndex(akin);
    AddServe(akin);
    AddHealth(akin);
  };
  return Command::Main(
      {"akin",
       "Fuzzy lookup and fuzzy grouping for messy rows.",
       {"akin lookup orders.csv --reference customers.csv --on name,address",
        "akin group customers.csv --on name,address -o grouped.csv", "akin lookup --help"}},
      declare, argc, argv);
}
