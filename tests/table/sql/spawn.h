// Starts the programs of a database server for a test.

#ifndef AKIN_TESTS_TABLE_SQL_SPAWN_H_
#define AKIN_TESTS_TABLE_SQL_SPAWN_H_

#include <sys/types.h>

#include <string>
#include <vector>

#include "tests/support.h"

namespace akin {

// Runs a program in `folder`, with its output in the file "log" there. It gets `last_signal` when
// this thread ends.
pid_t SpawnServer(const Scratch& folder, const std::string& path,
                  std::vector<const char*> arguments, int last_signal);

}  // namespace akin

#endif  // AKIN_TESTS_TABLE_SQL_SPAWN_H_
