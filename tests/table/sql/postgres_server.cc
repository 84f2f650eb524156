#include "tests/table/sql/postgres_server.h"

#include <fcntl.h>
#include <grp.h>
#include <libpq-fe.h>
#include <pwd.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "fmt/core.h"
#include "table/sql/connection.h"

namespace akin {
namespace {

// Runs one of PostgreSQL's programs in `folder`, with its output in the file "log" there.
pid_t Spawn(const Scratch& folder, const std::string& program, std::vector<const char*> arguments) {
  const std::string path = fmt::format("{}/{}", AKIN_POSTGRES_PROGRAMS, program);
  const std::string home = folder.Path();
  arguments.insert(arguments.begin(), path.c_str());
  arguments.push_back(nullptr);
  const passwd* user = geteuid() == 0 ? getpwnam("nobody") : nullptr;  // It will not run as root.
  const pid_t pid = fork();
  if (pid != 0) return pid;
  if (user != nullptr &&
      (chown(home.c_str(), user->pw_uid, user->pw_gid) != 0 || setgroups(0, nullptr) != 0 ||
       setgid(user->pw_gid) != 0 || setuid(user->pw_uid) != 0)) {
    _exit(1);
  }
  prctl(PR_SET_PDEATHSIG, SIGQUIT);  // A change of user would clear it.
  if (chdir(home.c_str()) != 0) _exit(1);
  const int log = open("log", O_WRONLY | O_CREAT | O_APPEND, 0644);
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  closefrom(STDERR_FILENO + 1);
  execv(path.c_str(), const_cast<char**>(arguments.data()));
  _exit(1);
}

}  // namespace

PostgresServer& PostgresServer::Shared() {
  static PostgresServer server;
  return server;
}

PostgresServer::PostgresServer() {
  int status = 0;
  waitpid(Spawn(folder_, "initdb",
                {"--pgdata=data", "--username=akin", "--auth=trust", "--no-sync", "--encoding=UTF8",
                 "--locale=C.UTF-8"}),
          &status, 0);
  if (status != 0) throw std::runtime_error(fmt::format("initdb failed: {}", folder_.Read("log")));
  folder_.Write("data/pg_hba.conf", "local all akin trust\nlocal all all scram-sha-256\n");
  Start();
}

PostgresServer::~PostgresServer() { Stop(); }

void PostgresServer::Start() {
  const std::string sockets = folder_.Path();
  pid_ = Spawn(
      folder_, "postgres",
      {"-D", "data", "-k", sockets.c_str(), "--port=5432", "--listen_addresses=", "--fsync=off",
       "--full_page_writes=off", "--shared_buffers=32MB", "--timezone=UTC"});
  while (PQping(Url("postgres").c_str()) != PQPING_OK) {
    if (waitpid(pid_, nullptr, WNOHANG) != 0) {
      throw std::runtime_error(fmt::format("PostgreSQL did not start: {}", folder_.Read("log")));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

void PostgresServer::Stop() {
  if (pid_ == 0) return;
  kill(pid_, SIGINT);
  waitpid(std::exchange(pid_, 0), nullptr, 0);
}

std::string PostgresServer::NewDatabase() {
  std::string name = fmt::format("test{}", ++databases_);
  const auto connection = sql::Connect(*sql::ParseAddress(Url("postgres")), sql::Access::kWrite);
  EXPECT_THAT(connection.value()->Execute(fmt::format("CREATE DATABASE {}", name)), IsOk());
  return name;
}

std::string PostgresServer::Url(const std::string& database, const std::string& user) const {
  return fmt::format("postgresql://{}@/{}?host={}&port=5432", user, database, folder_.Path());
}

std::string PostgresServer::Odbc(const std::string& database, const std::string& user) const {
  const size_t colon = user.find(':');
  return fmt::format("odbc:Driver=PostgreSQL Unicode;Server={};Port=5432;Database={};UID={}{}{}",
                     folder_.Path(), database, user.substr(0, colon),
                     colon == std::string::npos ? "" : ";PWD=",
                     colon == std::string::npos ? "" : user.substr(colon + 1));
}

}  // namespace akin
