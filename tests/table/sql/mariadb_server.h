// A real MariaDB of a test's own.

#ifndef AKIN_TESTS_TABLE_SQL_MARIADB_SERVER_H_
#define AKIN_TESTS_TABLE_SQL_MARIADB_SERVER_H_

#include <sys/types.h>

#include <string>

#include "tests/support.h"

namespace akin {

// Listens only on a socket in its own folder, and ends with this process however that ends. It has
// no accounts, and its sql_mode is the most lenient. First use it on the main thread.
class MariaDbServer {
 public:
  static MariaDbServer& Shared();

  MariaDbServer(const MariaDbServer&) = delete;
  MariaDbServer& operator=(const MariaDbServer&) = delete;
  ~MariaDbServer();

  // Makes an empty database, and gives its name.
  std::string NewDatabase();

  // An address, to which "#table" can be added.
  std::string Odbc(const std::string& database) const;

 private:
  MariaDbServer();

  Scratch folder_;
  pid_t pid_ = 0;
  int databases_ = 0;
};

}  // namespace akin

#endif  // AKIN_TESTS_TABLE_SQL_MARIADB_SERVER_H_
