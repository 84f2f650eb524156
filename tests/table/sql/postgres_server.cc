#include "tests/table/sql/postgres_server.h"

#include <libpq-fe.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "fmt/format.h"
#include "table/sql/connection.h"
#include "tests/table/sql/spawn.h"

namespace akin {
namespace {

pid_t Spawn(const Scratch& folder, const std::string& program, std::vector<const char*> arguments) {
  return SpawnServer(folder, fmt::format("{}/{}", AKIN_POSTGRES_PROGRAMS, program),
                     std::move(arguments), SIGQUIT);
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

void PostgresServer::Stop(int signal) {
  if (pid_ == 0) return;
  kill(pid_, signal);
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
