#include "cleanse/run/session.h"

#include <sys/stat.h>
#include <unistd.h>

#include "table/open.h"

namespace akin::cleanse {

void Session::AddInput(const std::string& table) {
  files_read.push_back(table == "-" ? "/dev/stdin" : table);
  struct stat file{};
  if (stat(FileOf(files_read.back()).c_str(), &file) != 0 || !S_ISREG(file.st_mode)) return;
  if ((file.st_mode & S_IROTH) != 0) return;
  output_mode &= ~S_IRWXO;
  if ((file.st_mode & S_IRGRP) == 0 || file.st_gid != getegid()) output_mode &= ~S_IRWXG;
}

}  // namespace akin::cleanse
