#include <openssl/crypto.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <string_view>
#include <tuple>

#include "absl/synchronization/mutex.h"
#include "base/atomic_file.h"
#include "base/out_of_memory.h"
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

// Reports a lack of memory that nothing could turn into an error. It allocates nothing.
[[noreturn]] void ExitOutOfMemory() {
  akin::AtomicFile::DiscardAll();
  akin::cleanse::EraseProgress();
  for (const std::string_view part :
       {std::string_view("akin: "), akin::kOutOfMemoryMessage, std::string_view("\n")}) {
    std::ignore = write(STDERR_FILENO, part.data(), part.size());
  }
  _exit(EXIT_FAILURE);
}

void ReportLackOfMemory() {
  static const std::terminate_handler kStandard = std::set_terminate([] {
    if (akin::IsOutOfMemory(std::current_exception())) ExitOutOfMemory();
    errno = 0;  // The abort that follows has another cause.
    kStandard();
  });
  // gRPC's core calls abort() when malloc() fails.
  std::signal(SIGABRT, [](int signal) {
    if (errno == ENOMEM) ExitOutOfMemory();
    Interrupt(signal);
  });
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
  ReportLackOfMemory();
  std::signal(SIGXFSZ, SIG_IGN);  // The write then fails, and gets its message.

  using akin::cli::Command;
  const auto declare = [](Command akin) {
    AddLookup(akin);
    AddGroup(akin);
    AddExplain(akin);
    AddSuggest(akin);
    AddEvaluate(akin);
    AddCleanse(akin);
    AddIndex(akin);
    AddListings(akin);
    AddDecide(akin);
    AddConsole(akin);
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
