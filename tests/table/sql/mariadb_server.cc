#include "tests/table/sql/mariadb_server.h"

#include <sys/wait.h>

#include <chrono>
#include <csignal>
#include <stdexcept>
#include <thread>

#include "fmt/format.h"
#include "table/sql/connection.h"
#include "tests/table/sql/spawn.h"

namespace akin {

MariaDbServer& MariaDbServer::Shared() {
  static MariaDbServer server;
  return server;
}

MariaDbServer::MariaDbServer() {
  const std::string data = "--datadir=" + folder_.Path();
  const std::string temporary = "--tmpdir=" + folder_.Path();
  const std::string socket = "--socket=" + folder_.Path("socket");
  pid_ = SpawnServer(folder_, "/usr/sbin/mariadbd",
                     {"--no-defaults", data.c_str(), temporary.c_str(), socket.c_str(),
                      "--skip-networking", "--skip-grant-tables",
                      "--sql-mode=", "--character-set-server=utf8mb4", "--innodb-log-file-size=8M",
                      "--innodb-buffer-pool-size=32M", "--innodb-flush-log-at-trx-commit=0"},
                     SIGKILL);
  while (!sql::Connect(*sql::ParseAddress(Odbc("information_schema")), sql::Access::kRead).ok()) {
    if (waitpid(pid_, nullptr, WNOHANG) != 0) {
      throw std::runtime_error(fmt::format("MariaDB did not start: {}", folder_.Read("log")));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

MariaDbServer::~MariaDbServer() {
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

std::string MariaDbServer::NewDatabase() {
  std::string name = fmt::format("test{}", ++databases_);
  const auto connection =
      sql::Connect(*sql::ParseAddress(Odbc("information_schema")), sql::Access::kWrite);
  EXPECT_THAT(connection.value()->Execute(fmt::format("CREATE DATABASE {}", name)), IsOk());
  return name;
}

std::string MariaDbServer::Odbc(const std::string& database) const {
  return fmt::format("odbc:Driver=MariaDB Unicode;Socket={};Database={};UID=akin",
                     folder_.Path("socket"), database);
}

}  // namespace akin
