// Runs the akin program as a user would, in a folder of its own.

#ifndef AKIN_TESTS_E2E_PROCESS_H_
#define AKIN_TESTS_E2E_PROCESS_H_

#include <gtest/gtest.h>
#include <sys/types.h>

#include <cstdio>
#include <string>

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

// `akin serve` on a free loopback port.
class ServerProcess {
 public:
  // Returns once it listens.
  explicit ServerProcess(const std::string& data_dir);
  ServerProcess(const ServerProcess&) = delete;
  ServerProcess& operator=(const ServerProcess&) = delete;
  ~ServerProcess();

  const std::string& address() const { return address_; }
  // What it said before it listened.
  const std::string& log() const { return log_; }

  // Gives the status from waitpid().
  int Stop(int signal);

 private:
  pid_t pid_ = 0;
  std::FILE* errors_ = nullptr;
  std::string address_;
  std::string log_;
};

}  // namespace akin

#endif  // AKIN_TESTS_E2E_PROCESS_H_
