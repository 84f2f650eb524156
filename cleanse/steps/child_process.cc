#include "cleanse/steps/child_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdlib>
#include <tuple>

namespace akin::cleanse {
namespace {

constexpr int kKillAllSignal = SIGTERM;
constexpr int kEndInputSignal = SIGUSR1;

// The functions from here to Supervise() run after a fork() in a process with threads, so they
// must not allocate.

void Send(int pipe, int value) { std::ignore = write(pipe, &value, sizeof value); }

[[noreturn]] void Execute(const ChildProcess::Command& command, char** argv,
                          const sigset_t& signal_mask, int error_pipe) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGXFSZ, SIG_DFL);
  if (dup2(command.input, STDIN_FILENO) >= 0 && dup2(command.output, STDOUT_FILENO) >= 0 &&
      chdir(command.folder.c_str()) == 0) {
    sigprocmask(SIG_SETMASK, &signal_mask, nullptr);
    execv(command.path.c_str(), argv);
  }
  Send(error_pipe, errno);
  _exit(EXIT_FAILURE);
}

// Gives whether it killed any. Their own children then become ours.
bool KillChildren() {
  std::array<char, 4096> list{};
  const int file = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
  const ssize_t size = read(file, list.data(), list.size());
  close(file);
  std::array<pid_t, 256> killed{};
  size_t count = 0;
  const char* const end = list.data() + std::max<ssize_t>(size, 0);
  for (const char* at = list.data(); at < end && count < killed.size();) {
    pid_t child = 0;
    at = std::from_chars(at, end, child).ptr + 1;
    if (child > 0 && kill(child, SIGKILL) == 0) killed[count++] = child;
  }
  for (size_t i = 0; i < count; ++i) waitpid(killed[i], nullptr, 0);
  return count > 0;
}

// All signals are blocked.
[[noreturn]] void Supervise(pid_t program, int status_pipe, int input_writer) {
  constexpr int kStatus = 0;
  constexpr int kInput = 1;
  dup2(status_pipe, kStatus);
  dup2(input_writer, kInput);
  closefrom(kInput + 1);
  sigset_t awaited;
  sigemptyset(&awaited);
  for (const int signal : {SIGCHLD, kEndInputSignal, kKillAllSignal}) sigaddset(&awaited, signal);
  for (int signal = 0; sigwait(&awaited, &signal) == 0 && signal != kKillAllSignal;) {
    if (signal == kEndInputSignal) close(kInput);
    int status = 0;
    for (pid_t child = 0; (child = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (child == program) Send(kStatus, status);
    }
  }
  while (KillChildren()) continue;
  _exit(EXIT_SUCCESS);
}

}  // namespace

ChildProcess::~ChildProcess() {
  Kill();
  if (supervisor_ > 0) TEMP_FAILURE_RETRY(waitpid(supervisor_, nullptr, 0));
  if (status_pipe_ >= 0) close(status_pipe_);
}

int ChildProcess::Start(Command command) {
  std::vector<char*> argv(command.arguments.size() + 1);
  std::ranges::transform(command.arguments, argv.begin(),
                         [](std::string& text) { return text.data(); });
  std::array<int, 2> errors{};
  std::array<int, 2> status{};
  if (pipe2(errors.data(), O_CLOEXEC) != 0 || pipe2(status.data(), O_CLOEXEC) != 0) return errno;
  status_pipe_ = status[0];
  sigset_t all;
  sigset_t usual;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &usual);
  const pid_t akin = getpid();
  supervisor_ = fork();
  if (supervisor_ == 0) {
    prctl(PR_SET_PDEATHSIG, kKillAllSignal);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (getppid() != akin) _exit(EXIT_FAILURE);
    const pid_t program = fork();
    if (program == 0) Execute(command, argv.data(), usual, errors[1]);
    if (program < 0) Send(errors[1], errno);
    Supervise(program, status[1], command.input_writer);
  }
  int error = supervisor_ < 0 ? errno : 0;
  pthread_sigmask(SIG_SETMASK, &usual, nullptr);
  close(status[1]);
  close(errors[1]);
  TEMP_FAILURE_RETRY(read(errors[0], &error, sizeof error));
  close(errors[0]);
  return error;
}

void ChildProcess::EndInput() const { Signal(kEndInputSignal); }

int ChildProcess::Wait() const {
  int status = W_EXITCODE(0, SIGKILL);  // The supervisor sends none for a program that it kills.
  TEMP_FAILURE_RETRY(read(status_pipe_, &status, sizeof status));
  return status;
}

void ChildProcess::Detach() const { Signal(SIGKILL); }

void ChildProcess::Kill() const {
  Signal(kKillAllSignal);
  siginfo_t end{};
  if (supervisor_ > 0) TEMP_FAILURE_RETRY(waitid(P_PID, supervisor_, &end, WEXITED | WNOWAIT));
}

void ChildProcess::Signal(int signal) const {
  if (supervisor_ > 0) kill(supervisor_, signal);
}

}  // namespace akin::cleanse
