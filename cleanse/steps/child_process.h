// Runs a program so that neither it nor anything that it starts outlives akin.

#ifndef AKIN_CLEANSE_STEPS_CHILD_PROCESS_H_
#define AKIN_CLEANSE_STEPS_CHILD_PROCESS_H_

#include <sys/types.h>

#include <string>
#include <vector>

namespace akin::cleanse {

// The program's parent is a supervisor: a small process that adopts its orphans, and kills them all
// when akin asks or dies. Unlike a process group, this leaves the program its terminal.
class ChildProcess {
 public:
  struct Command {
    std::string path;
    std::vector<std::string> arguments;
    std::string folder;
    // The ends of a pipe. The program reads the first.
    int input = -1;
    int input_writer = -1;
    int output = -1;
  };

  ChildProcess() = default;
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  // Calls Kill().
  ~ChildProcess();

  // On a thread that outlives the program. Gives 0, or the errno of what failed.
  int Start(Command command);

  // The rest is for any thread.

  // The supervisor holds the input open until this is called, so a program never takes the death of
  // akin for the end of its rows.
  void EndInput() const;
  // Once. Gives the program's status, as from waitpid().
  int Wait() const;
  // After Wait(): lets whatever the program has left in the background run on.
  void Detach() const;
  // Returns when the program and all of its descendants are dead.
  void Kill() const;

 private:
  void Signal(int signal) const;

  // It is reaped only by the destructor, so a signal can never hit another process.
  pid_t supervisor_ = 0;
  int status_pipe_ = -1;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_STEPS_CHILD_PROCESS_H_
