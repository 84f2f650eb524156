#include "cleanse/steps/program.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <thread>
#include <utility>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/names.h"
#include "base/status.h"
#include "table/open.h"

namespace akin::cleanse {
namespace {

namespace fs = std::filesystem;

constexpr int kPollMilliseconds = 5;

std::string PathOf(int pipe) { return fmt::format("/dev/fd/{}", pipe); }

// What has been written to a pipe and not read. Either end can ask.
int Unread(int pipe) {
  int bytes = 0;
  return ioctl(pipe, FIONREAD, &bytes) == 0 ? bytes : 0;
}

// Whether the other end of a pipe is closed, after a wait for that or for `events`.
bool IsOtherEndClosed(int pipe, int16_t events, int milliseconds) {
  pollfd watched{.fd = pipe, .events = events};
  TEMP_FAILURE_RETRY(poll(&watched, 1, milliseconds));
  return (watched.revents & (POLLERR | POLLHUP)) != 0;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Program>> Program::Find(std::vector<std::string> arguments,
                                                       const std::string& folder,
                                                       const std::string& encoding) {
  std::unique_ptr<Program> program(new Program);
  program->arguments_ = std::move(arguments);
  program->folder_ = folder;
  program->encoding_ = encoding;
  const std::string& name = program->name();
  const char* search = name.find('/') == std::string::npos ? std::getenv("PATH") : "";
  for (const absl::string_view place : absl::StrSplit(search == nullptr ? "" : search, ':')) {
    program->path_ = fs::path(folder) / std::string(place) / name;
    std::error_code absent;
    if (fs::is_regular_file(program->path_, absent) && access(program->path_.c_str(), X_OK) == 0) {
      return program;
    }
  }
  return Invalid(
      "there is no program \"{}\" that can be run. Give a list such as [python3, fix.py], or "
      "[./fix] for an executable file beside the job.",
      name.substr(0, name.find(' ')));  // Its arguments may hold a password.
}

Program::~Program() {
  Kill();
  for (const int pipe : {to_, from_}) {
    if (pipe >= 0) close(pipe);
  }
}

absl::Status Program::Start(Input input, Output output) {
  input_ = std::move(input);
  output_ = std::move(output);
  std::array<int, 2> in{};
  std::array<int, 2> out{};
  if (pipe2(in.data(), O_CLOEXEC) != 0 || pipe2(out.data(), O_CLOEXEC) != 0) {
    return SystemError("run", name());
  }
  to_ = in[1];
  from_ = out[0];
  const int error = process_.Start({.path = path_,
                                    .arguments = arguments_,
                                    .folder = folder_,
                                    .input = in[0],
                                    .input_writer = to_,
                                    .output = output_.take ? out[1] : STDOUT_FILENO});
  close(in[0]);
  close(out[1]);
  if (error != ENOEXEC && error != ENOENT) {
    return error == 0 ? absl::OkStatus() : SystemError("run", name(), error);
  }
  return Invalid("cannot run {0}: its #! line is missing or wrong. Try a list such as [sh, {0}].",
                 name());
}

absl::Status Program::Run() {
  absl::Status fed;
  std::jthread feeder([&] {
    sigset_t broken_pipe;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
    if (input_.rows) fed = Feed();
    if (!fed.ok() && !absl::IsAborted(fed)) Kill();
    close(std::exchange(to_, -1));
    process_.EndInput();
  });
  const absl::Status read = output_.take ? Read() : absl::OkStatus();
  // A program that has closed its output is exiting, and its exit status is the better error.
  const bool abandoned = !read.ok() && !IsOtherEndClosed(from_, 0, 0);
  if (abandoned) Kill();
  const absl::Status ended = Wait();
  if (!ended.ok()) Kill();  // Its children may hold the pipes open.
  feeder.join();
  if (abandoned) return read;
  if (!fed.ok() && !absl::IsAborted(fed)) return fed;
  if (ended.ok() && fed.ok() && read.ok()) process_.Detach();
  return !ended.ok() ? ended : !fed.ok() ? fed : read;
}

// Fails with ABORTED if the program stops reading.
absl::Status Program::Feed() {
  const absl::Status early =
      Error(absl::StatusCode::kAborted, "{} ended before it had read all of the rows.", name());
  const auto blame = [&](const absl::Status& status) {
    return !status.ok() && IsOtherEndClosed(to_, 0, 0) ? early : status;
  };
  AKIN_ASSIGN_OR_RETURN(const auto writer, OpenWriter(PathOf(to_), input_.header,
                                                      {.encoding = encoding_, .separator = ','}));
  // A program reads ahead, so it may take a small input whole and use only a part. Therefore each
  // row waits for the next, and the last is sent only once all the others have been read.
  std::vector<std::string> held;
  std::vector<std::string_view> cells;
  const auto write_held = [&] {
    cells.assign(held.begin(), held.end());
    return cells.empty() ? absl::OkStatus() : blame(writer->Write(cells));
  };
  while (true) {
    AKIN_ASSIGN_OR_RETURN(const Cells row, input_.rows());
    if (row.empty()) break;
    AKIN_RETURN_IF_ERROR(write_held());
    held.assign(row.begin(), row.end());
  }
  AKIN_RETURN_IF_ERROR(blame(writer->Prepare()));
  if (!AwaitEmptyPipe()) return early;
  AKIN_RETURN_IF_ERROR(write_held());
  AKIN_RETURN_IF_ERROR(blame(writer->Commit()));
  return AwaitEmptyPipe() ? absl::OkStatus() : early;
}

// False if the program closes its input first.
bool Program::AwaitEmptyPipe() const {
  while (Unread(to_) > 0) {
    if (IsOtherEndClosed(to_, 0, kPollMilliseconds) && Unread(to_) > 0) return false;
  }
  return true;
}

absl::Status Program::Read() const {
  if (IsOtherEndClosed(from_, POLLIN, -1) && Unread(from_) == 0) {
    return Error(absl::StatusCode::kNotFound,
                 "{} printed nothing. It must print a header, and then its rows.", name());
  }
  const std::string path = PathOf(from_);
  absl::Status read = ReadRows(path);
  if (read.message().find(path) == absl::string_view::npos) return read;
  return {read.code(), absl::StrReplaceAll(read.message(), {{path, "the output of " + name()}})};
}

absl::Status Program::ReadRows(const std::string& path) const {
  AKIN_ASSIGN_OR_RETURN(const auto reader, OpenReader(path, {.encoding = encoding_,
                                                             .separator = ',',
                                                             .skip_rows = 0,
                                                             .excluded = output_.excluded}));
  std::vector<size_t> positions;
  for (const std::string& column : output_.header) {
    if (const auto position = FindName(reader->header(), column)) positions.push_back(*position);
  }
  if (positions.size() != output_.header.size() || positions.size() != reader->header().size()) {
    // If it printed no header then these are a row's values, which no message may show.
    return Invalid(
        "the first line that {} printed is not the header {}. It has {} of those and {} others. "
        "List its columns in `columns`, or the new ones in `adds`.",
        name(), absl::StrJoin(output_.header, ","), positions.size(),
        reader->header().size() - positions.size());
  }
  std::vector<std::string_view> row(positions.size());
  return ForEachRow(*reader, [&](Cells printed) {
    std::ranges::transform(positions, row.begin(), [&](size_t i) { return printed[i]; });
    return output_.take(row);
  });
}

absl::Status Program::Wait() const {
  const int status = process_.Wait();
  if (WIFSIGNALED(status)) {
    return Invalid("{} was ended by signal {} ({}).", name(), WTERMSIG(status),
                   strsignal(WTERMSIG(status)));
  }
  if (WEXITSTATUS(status) == 0) return absl::OkStatus();
  return Invalid("{} failed with exit code {}. Any message of its own is above.", name(),
                 WEXITSTATUS(status));
}

}  // namespace akin::cleanse
