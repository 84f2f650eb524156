#include "tests/e2e/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <thread>

#include "fmt/format.h"

namespace akin {
namespace {

std::vector<char*> Pointers(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

Launch Serving(const std::string& data_dir, Launch launch) {
  std::vector<std::string>& arguments = launch.arguments;
  if (std::ranges::count(arguments, "--listen") == 0) {
    arguments.insert(arguments.end(), {"--listen", "127.0.0.1:0"});
  }
  arguments.insert(arguments.begin(), {"serve", "--data-dir", data_dir});
  return launch;
}

}  // namespace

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

Process::Process(const Launch& launch) {
  // The child of a program with threads may not allocate, so all is made ready first.
  std::vector<std::string> arguments = launch.arguments;
  arguments.insert(arguments.begin(), AKIN_PROGRAM);
  std::vector<std::string> environment = launch.environment;
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  const std::vector<char*> argv = Pointers(arguments);
  const std::vector<char*> envp = Pointers(environment);
  const std::array<std::string, 3> streams = {"/dev/null", streams_.Write("out", ""),
                                              streams_.Write("err", "")};
  pid_ = fork();
  if (pid_ < 0) std::abort();  // To kill(), that id would mean every process.
  if (pid_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int stream = 0; stream < std::ssize(streams); ++stream) {
    dup2(open(streams[stream].c_str(), O_RDWR | O_APPEND | O_CLOEXEC), stream);
  }
  for (const auto& [resource, most] : launch.limits) {
    const rlimit limit{most, most};
    setrlimit(resource, &limit);
  }
  if (launch.user) {
    // That user may have no way through the folders above the program.
    const int program = open(AKIN_PROGRAM, O_RDONLY | O_CLOEXEC);
    if (chdir("/") == 0 && setuid(*launch.user) == 0) fexecve(program, argv.data(), envp.data());
  } else if (launch.folder.empty() || chdir(launch.folder.c_str()) == 0) {
    execve(AKIN_PROGRAM, argv.data(), envp.data());
  }
  _exit(EXIT_FAILURE);
}

Process::~Process() { Stop(SIGKILL); }

bool Process::Running() {
  if (int status = 0; !status_ && waitpid(pid_, &status, WNOHANG) == pid_) status_ = status;
  return !status_;
}

bool Process::AwaitLog(const std::string& text) {
  const auto logged = [&] { return log().find(text) != std::string::npos; };
  return Eventually([&] { return logged() || !Running(); }) && logged();
}

int Process::Wait() {
  if (int status = 0; !status_ && waitpid(pid_, &status, 0) == pid_) status_ = status;
  return status_.value_or(-1);
}

int Process::Stop(int signal) {
  if (!status_) kill(pid_, signal);
  return Wait();
}

ServerProcess::ServerProcess(const std::string& data_dir, const Launch& launch, Until until)
    : Process(Serving(data_dir, launch)) {
  const std::string listening = "listening on ";
  if (!AwaitLog(until == Until::kReady ? R"("message":"ready")" : listening)) {
    ADD_FAILURE() << "The server did not start: " << log();
    return;
  }
  const std::string said = log();
  const size_t start = said.find(listening) + listening.size();
  address_ = said.substr(start, said.find_first_of("\"\n", start) - start);
}

ServerProcess::~ServerProcess() {
  if (address_.empty() || stopped()) return;
  EXPECT_EQ(Stop(SIGTERM), 0) << log();
}

bool Eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

}  // namespace akin
