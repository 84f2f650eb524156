// A real PostgreSQL of a test's own.

#ifndef AKIN_TESTS_TABLE_SQL_POSTGRES_SERVER_H_
#define AKIN_TESTS_TABLE_SQL_POSTGRES_SERVER_H_

#include <sys/types.h>

#include <csignal>
#include <string>

#include "tests/support.h"

namespace akin {

// Listens only on a socket in its own folder, and ends with this process however that ends. It
// takes a second or two to make, so tests that do not stop it use Shared(). Create and start it on
// the main thread. The user "akin" may do anything and needs no password; any other needs one.
class PostgresServer {
 public:
  static PostgresServer& Shared();

  // Returns once it takes connections.
  PostgresServer();
  PostgresServer(const PostgresServer&) = delete;
  PostgresServer& operator=(const PostgresServer&) = delete;
  ~PostgresServer();

  // Makes an empty database, and gives its name.
  std::string NewDatabase();

  // Addresses, to which "#table" can be added. `user` may be "name:password".
  std::string Url(const std::string& database, const std::string& user = "akin") const;
  std::string Odbc(const std::string& database, const std::string& user = "akin") const;

  // Cuts off its clients. The data and the addresses stay. SIGQUIT is like a crash.
  void Stop(int signal = SIGINT);
  void Start();

 private:
  Scratch folder_;
  pid_t pid_ = 0;
  int databases_ = 0;
};

}  // namespace akin

#endif  // AKIN_TESTS_TABLE_SQL_POSTGRES_SERVER_H_
