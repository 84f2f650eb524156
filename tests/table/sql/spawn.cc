#include "tests/table/sql/spawn.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace akin {

pid_t SpawnServer(const Scratch& folder, const std::string& path,
                  std::vector<const char*> arguments, int last_signal) {
  const std::string home = folder.Path();
  arguments.insert(arguments.begin(), path.c_str());
  arguments.push_back(nullptr);
  const passwd* user = geteuid() == 0 ? getpwnam("nobody") : nullptr;  // Servers refuse root.
  const pid_t pid = fork();
  if (pid != 0) return pid;
  if (user != nullptr &&
      (chown(home.c_str(), user->pw_uid, user->pw_gid) != 0 || setgroups(0, nullptr) != 0 ||
       setgid(user->pw_gid) != 0 || setuid(user->pw_uid) != 0)) {
    _exit(1);
  }
  prctl(PR_SET_PDEATHSIG, last_signal);  // A change of user would clear it.
  if (chdir(home.c_str()) != 0) _exit(1);
  const int log = open("log", O_WRONLY | O_CREAT | O_APPEND, 0644);
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  closefrom(STDERR_FILENO + 1);
  execv(path.c_str(), const_cast<char**>(arguments.data()));
  _exit(1);
}

}  // namespace akin
