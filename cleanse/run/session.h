// What the parts of one run of a command have in common.

#ifndef AKIN_CLEANSE_RUN_SESSION_H_
#define AKIN_CLEANSE_RUN_SESSION_H_

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "cleanse/report/progress.h"

namespace akin::cleanse {

struct Session {
  // Keeps outputs from replacing `table`, and from being more readable than its file.
  void AddInput(const std::string& table);

  const std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
  Progress progress;
  // No output may replace one of these.
  std::vector<std::string> files_read;
  // Of an output that is a new file, less the umask.
  mode_t output_mode = 0666;
  // A table whose `excluded` columns are never read, under whatever name it is opened.
  std::string excluded_from;
  std::vector<std::string> excluded;
  // Whether a job masks the column of this name. A report then hides its values.
  std::function<bool(const std::string&)> is_masked = [](const std::string&) { return false; };
  // Whether any table that was read shows the signs of an Excel user. See Origin.
  bool from_excel = false;
  // Set for a job's --peek, which must change nothing.
  bool peeking = false;
  // Sentences, each after a space, to tell the user if the run succeeds.
  std::string notes;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_RUN_SESSION_H_
