// Runs the akin program as a user would, in a folder of its own.

#ifndef AKIN_TESTS_E2E_PROCESS_H_
#define AKIN_TESTS_E2E_PROCESS_H_

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tests/support.h"

namespace akin {

// The full paths of the akin program, and of a file of the project such as "examples/orders.csv".
std::string ProgramPath();
std::string SourcePath(const std::string& file);

class CommandTest : public testing::Test {
 protected:
  struct Outcome {
    int code = 0;
    std::string out;
    std::string err;
  };

  // Writes firms.csv and orders.csv.
  CommandTest();

  // The arguments pass through a shell.
  Outcome Try(const std::string& arguments) const;
  // Expects success, and gives the standard output.
  std::string Akin(const std::string& arguments) const;
  // Expects a failure with no output and one line of error, and gives that line.
  std::string Refusal(const std::string& arguments) const;

  Scratch folder_;
};

// How to start a program.
struct Launch {
  // They pass through no shell.
  std::vector<std::string> arguments;
  // Each is NAME=VALUE, and is added to the test's own.
  std::vector<std::string> environment;
  // For setrlimit(), such as {RLIMIT_FSIZE, 1 << 20}.
  std::map<int, rlim_t> limits;
  // Where it runs. Default: where the test does.
  std::string folder;
  // Whom it runs as, in the folder "/". Only root can give one.
  std::optional<uid_t> user;
};

// The akin program, in the background. It is killed with this object, or if the test crashes.
// Create it on a thread that outlives it.
class Process {
 public:
  explicit Process(const Launch& launch);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }
  bool Running();

  // All that it has written so far, to standard output and to standard error.
  std::string out() const { return streams_.Read("out"); }
  std::string log() const { return streams_.Read("err"); }

  // Waits until the log has `text`. False if the program ends first, or takes far too long.
  bool AwaitLog(const std::string& text);

  // Both give the status from waitpid(), which is 0 for success.
  int Wait();
  int Stop(int signal);

 protected:
  // Whether the test has seen it end.
  bool stopped() const { return status_.has_value(); }

 private:
  Scratch streams_;
  pid_t pid_ = 0;
  std::optional<int> status_;
};

// `akin serve`, on a free loopback port unless the arguments have --listen. To come back on the
// same port, give {.arguments = {"--listen", old.address()}}.
class ServerProcess : public Process {
 public:
  enum class Until : uint8_t { kListening, kReady };

  explicit ServerProcess(const std::string& data_dir, const Launch& launch = {},
                         Until until = Until::kReady);
  // Expects a clean stop, if it still runs.
  ~ServerProcess();

  const std::string& address() const { return address_; }

 private:
  std::string address_;
};

// Polls `condition`. False if it has not come true within a generous time.
bool Eventually(const std::function<bool()>& condition);

}  // namespace akin

#endif  // AKIN_TESTS_E2E_PROCESS_H_
