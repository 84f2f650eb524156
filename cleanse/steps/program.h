// A program of the user's, with CSV on its standard input and output.

#ifndef AKIN_CLEANSE_STEPS_PROGRAM_H_
#define AKIN_CLEANSE_STEPS_PROGRAM_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cleanse/steps/child_process.h"
#include "client/cells.h"

namespace akin::cleanse {

// No shell takes part. The program and its children are killed if this object is destroyed or akin
// dies, so it cannot mistake a part of its input for the whole.
class Program {
 public:
  // What the program is given, and what is wanted of it. Either may be left out.
  struct Input {
    std::vector<std::string> header;
    // Called on another thread.
    RowSource rows;
  };
  struct Output {
    // The columns that it must print, in any order, besides those that are `excluded`.
    std::vector<std::string> header;
    std::vector<std::string> excluded;
    std::function<absl::Status(Cells row)> take;
  };

  // Finds the program, in $PATH or else, if its name has a slash, from `folder`, where it will run.
  static absl::StatusOr<std::unique_ptr<Program>> Find(std::vector<std::string> arguments,
                                                       const std::string& folder,
                                                       const std::string& encoding);

  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  const std::string& name() const { return arguments_[0]; }

  // On a thread that outlives the program. With no input it reads nothing, and with no output it
  // prints to akin's own.
  absl::Status Start(Input input, Output output);
  // Feeds it and reads from it at once, on any thread. Fails unless it reads all and exits with 0.
  // NOT_FOUND means that it printed nothing.
  absl::Status Run();
  // From any thread.
  void Kill() const { process_.Kill(); }

 private:
  Program() = default;

  absl::Status Feed();
  bool AwaitEmptyPipe() const;
  absl::Status Read() const;
  absl::Status ReadRows(const std::string& path) const;
  absl::Status Wait() const;

  std::string path_;
  std::vector<std::string> arguments_;
  std::string folder_;
  std::string encoding_;
  Input input_;
  Output output_;

  ChildProcess process_;
  // Our ends of the pipes.
  int to_ = -1;
  int from_ = -1;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_STEPS_PROGRAM_H_
