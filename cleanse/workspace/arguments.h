// The options of a run, spelled as on the command line. One list both drives the run and is shown
// as its command, so the two cannot differ.

#ifndef AKIN_CLEANSE_WORKSPACE_ARGUMENTS_H_
#define AKIN_CLEANSE_WORKSPACE_ARGUMENTS_H_

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "cleanse/run/parameters.h"

namespace akin::workspace {

struct Option {
  // Such as "--on".
  std::string flag;
  // A switch has none.
  std::optional<std::string> value;
};

using Options = std::vector<Option>;

// Fills in each parameter as it is bound.
class Arguments final : public cleanse::Parameters {
 public:
  Arguments(cleanse::Session& session, Options options)
      : session_(session), unbound_(std::move(options)) {}

  cleanse::Session& session() const override { return session_; }

  using Parameters::Bind;
  void Bind(const Parameter& parameter, std::string& value) override;
  void Bind(const Parameter& parameter, int& count) override;
  void Bind(const Parameter& parameter, bool& given) override;
  void Bind(const Parameter& parameter, std::vector<std::string>& values, bool single) override;

  // Once everything is bound: fails if an option did not fit, or nothing took it.
  absl::Status Check() const;

 private:
  std::vector<std::string> Take(const Parameter& parameter, bool single, bool is_switch = false);

  cleanse::Session& session_;
  Options unbound_;
  absl::Status status_;
};

// A file's name, spelled so that it cannot pass for a flag or for the address of a database.
std::string AsPath(const std::string& name);

// For a POSIX shell, which passes each word on just as it is here.
std::string ShellCommand(const std::vector<std::string>& words, const Options& options);

}  // namespace akin::workspace

#endif  // AKIN_CLEANSE_WORKSPACE_ARGUMENTS_H_
