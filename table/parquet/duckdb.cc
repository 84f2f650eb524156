#include "table/parquet/duckdb.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <utility>
#include <vector>

#include "base/status.h"

namespace akin::parquet {
namespace {

constexpr int kInputDescriptor = 3;

// One thread keeps the memory to that of a row group, and the order of the rows costs nothing.
constexpr std::string_view kScript = R"(
    SET autoinstall_known_extensions = false; SET autoload_known_extensions = false;
    SET TimeZone = 'UTC'; SET threads = 1; SET memory_limit = '2GiB'; SET temp_directory = '';
    SET allowed_paths = [{}, '/dev/stdout']; SET enable_external_access = false;
    SET lock_configuration = true;
    COPY ({}) TO '/dev/stdout' ({}))";

}  // namespace

absl::StatusOr<std::unique_ptr<DuckDb>> DuckDb::Start(int input, std::string_view query,
                                                      std::string_view format) {
  auto duckdb = std::make_unique<DuckDb>();
  AKIN_RETURN_IF_ERROR(duckdb->Spawn(input, fmt::format(kScript, kInput, query, format)));
  return duckdb;
}

DuckDb::~DuckDb() {
  if (output_ >= 0) close(output_);
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  Wait().IgnoreError();
}

absl::Status DuckDb::Spawn(int input, std::string sql) {
  AKIN_RETURN_IF_ERROR(messages_.Rewind());
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return SystemError("run", "duckdb");
  output_ = ends[0];

  const char* const chosen = std::getenv("AKIN_DUCKDB");
  const std::string program = chosen != nullptr && *chosen != '\0' ? chosen : "duckdb";
  std::vector<std::string> words = {program, "-init", "/dev/null", "-batch", "-bail", "-c"};
  words.push_back(std::move(sql));
  std::vector<char*> arguments(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  std::array<char*, 1> no_environment{};

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, fileno(messages_.get()), STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&files, input, kInputDescriptor);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&files, kInputDescriptor + 1);
  pid_t process = 0;
  const int error = posix_spawnp(&process, program.c_str(), &files, nullptr, arguments.data(),
                                 no_environment.data());
  posix_spawn_file_actions_destroy(&files);
  close(ends[1]);
  if (error == E2BIG) return Invalid("it has too many columns for Parquet. Use .csv or .jsonl.");
  if (error != 0) {
    return Error(absl::StatusCode::kFailedPrecondition,
                 "Parquet needs DuckDB's program, and akin cannot run {}: {}. Get it from "
                 "duckdb.org or with `conda install -c conda-forge duckdb-cli`, and put it on "
                 "$PATH or name it in $AKIN_DUCKDB.",
                 program, std::generic_category().message(error));
  }
  process_ = process;
  return absl::OkStatus();
}

absl::StatusOr<std::string_view> DuckDb::Read() {
  const ssize_t size = TEMP_FAILURE_RETRY(read(output_, buffer_.data(), buffer_.size()));
  if (size < 0) return SystemError("read from", "duckdb");
  if (size == 0 && process_ != 0) AKIN_RETURN_IF_ERROR(Wait());
  return std::string_view(buffer_.data(), size);
}

absl::Status DuckDb::Wait() {
  int outcome = -1;
  TEMP_FAILURE_RETRY(waitpid(process_, &outcome, 0));
  process_ = 0;
  if (outcome == 0) return absl::OkStatus();
  const ssize_t size = pread(fileno(messages_.get()), buffer_.data(), buffer_.size(), 0);
  const std::string_view message(buffer_.data(), std::max<ssize_t>(size, 0));
  const std::string_view kind = message.substr(0, message.find_first_of(":\n"));
  return Invalid("DuckDB stopped{}{}.", kind.empty() ? "" : " with: ", kind);
}

}  // namespace akin::parquet
