// Declares a command's arguments and runs it. Only command.cc includes CLI11, which is slow to
// compile.

#ifndef AKIN_CLI_COMMON_COMMAND_H_
#define AKIN_CLI_COMMON_COMMAND_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "cli/common/imports.h"

namespace CLI {
class App;
}  // namespace CLI

namespace akin::cli {

// A handle, passed by value. What is bound to it must live until the command has run.
class Command final : public Parameters {
 public:
  struct Help {
    std::string name;
    std::string summary;
    std::vector<std::string> examples;
  };

  // Builds the program's commands with `declare`, runs the one asked for, and reports a failure on
  // standard error. Gives the exit code: 0, 1 for a failure, 2 for a wrong command line.
  static int Main(const Help& help, const std::function<void(Command)>& declare, int argc,
                  char** argv);

  Session& session() const override { return *session_; }

  // A command that only holds others.
  Command AddFamily(const Help& help);

  // The constructor of T takes the new command and declares its parameters; T::Run() does the work.
  template <typename T>
  void Add(const Help& help) {
    Command command = AddFamily(help);
    command.OnRun([action = std::make_shared<T>(command)] { return action->Run(); });
  }

  using Parameters::Bind;
  void Bind(const Parameter& parameter, std::string& value) override;
  void Bind(const Parameter& parameter, int& count) override;
  void Bind(const Parameter& parameter, bool& given) override;
  void Bind(const Parameter& parameter, std::vector<std::string>& values, bool single) override;

 private:
  Command(CLI::App* app, Session* session, absl::Status* result)
      : app_(app), session_(session), result_(result) {}

  void OnRun(std::function<absl::Status()> run);

  CLI::App* app_;
  Session* session_;
  absl::Status* result_;
};

// Prints a line for the user on standard error, which leaves standard output to the results.
void Tell(const std::string& message);

}  // namespace akin::cli

#endif  // AKIN_CLI_COMMON_COMMAND_H_
