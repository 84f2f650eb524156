// What the parts of one run of a command have in common.

#ifndef AKIN_CLEANSE_RUN_SESSION_H_
#define AKIN_CLEANSE_RUN_SESSION_H_

#include <chrono>
#include <string>
#include <vector>

#include "cleanse/report/progress.h"

namespace akin::cleanse {

struct Session {
  const std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
  Progress progress;
  // No output may replace one of these.
  std::vector<std::string> files_read;
  // A table whose `excluded` columns are never read, under whatever name it is opened.
  std::string guarded;
  std::vector<std::string> excluded;
  // Whether any of those read shows the signs of an Excel user. See Origin.
  bool from_excel = false;
  // Sentences, each after a space, to tell the user if the run succeeds.
  std::string notes;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_RUN_SESSION_H_
