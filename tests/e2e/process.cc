#include "tests/e2e/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "fmt/core.h"

namespace akin {

std::string ProgramPath() { return AKIN_PROGRAM; }
std::string SourcePath(const std::string& file) { return AKIN_SOURCE_DIR "/" + file; }

CommandTest::CommandTest() {
  folder_.Write(
      "firms.csv",
      "id,name,city\n1,Tern Freight,Leeds\n2,\"Heron, Tools\",York\n3,푸른솔 상회,서울\n");
  folder_.Write("orders.csv", "order,name,town\n007,TERN FREIGHT,Leeds\n008,zzzz,qqqq\n");
}

CommandTest::Outcome CommandTest::Try(const std::string& arguments) const {
  const Scratch streams;
  const int status =
      std::system(fmt::format("cd '{}' && '{}' </dev/null {} >'{}' 2>'{}'", folder_.Path(),
                              AKIN_PROGRAM, arguments, streams.Path("out"), streams.Path("err"))
                      .c_str());
  return {WEXITSTATUS(status), streams.Read("out"), streams.Read("err")};
}

std::string CommandTest::Akin(const std::string& arguments) const {
  const Outcome outcome = Try(arguments);
  EXPECT_EQ(outcome.code, 0) << arguments << "\n" << outcome.err;
  return outcome.out;
}

std::string CommandTest::Refusal(const std::string& arguments) const {
  const Outcome outcome = Try(arguments);
  EXPECT_THAT(outcome.code, testing::AnyOf(1, 2)) << arguments;
  EXPECT_EQ(outcome.out, "") << arguments;
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  return outcome.err;
}

ServerProcess::ServerProcess(const std::string& data_dir) {
  std::array<int, 2> ends{};
  EXPECT_EQ(pipe2(ends.data(), O_CLOEXEC), 0);
  pid_ = fork();
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // A test that crashes leaves no server behind.
    dup2(ends[1], STDERR_FILENO);
    execl(AKIN_PROGRAM, "akin", "serve", "--data-dir", data_dir.c_str(), "--listen", "127.0.0.1:0",
          nullptr);
    _exit(EXIT_FAILURE);
  }
  close(ends[1]);
  errors_ = fdopen(ends[0], "r");
  constexpr std::string_view kReady = "akin: listening on ";
  for (std::array<char, 1024> text{}; std::fgets(text.data(), text.size(), errors_) != nullptr;) {
    const std::string line = text.data();
    if (line.starts_with(kReady)) {
      address_ = line.substr(kReady.size(), line.size() - kReady.size() - 1);
      return;
    }
    log_ += line;
  }
  ADD_FAILURE() << "The server did not start: " << log_;
}

ServerProcess::~ServerProcess() {
  if (pid_ > 0) {
    EXPECT_EQ(Stop(SIGTERM), 0);
  }
  std::fclose(errors_);
}

int ServerProcess::Stop(int signal) {
  int status = -1;
  if (pid_ > 0 && kill(pid_, signal) == 0) waitpid(pid_, &status, 0);
  pid_ = 0;
  return status;
}

}  // namespace akin
