// The options of the commands, as the keys of a step.

#ifndef AKIN_CLEANSE_JOB_SETTINGS_H_
#define AKIN_CLEANSE_JOB_SETTINGS_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cleanse/job/node.h"
#include "cleanse/run/parameters.h"

namespace akin::cleanse {

// --min-confidence is min_confidence, --on is columns, and --output-encoding is encoding. An option
// that repeats takes a list, or a map in place of its A=B.
class Settings final : public Parameters {
 public:
  // Paths are taken from `folder`.
  Settings(Session& session, std::string folder) : session_(session), folder_(std::move(folder)) {}

  Session& session() const override { return session_; }

  using Parameters::Bind;
  void Bind(const Parameter& parameter, std::string& value) override;
  void Bind(const Parameter& parameter, int& count) override;
  void Bind(const Parameter& parameter, bool& given) override;
  void Bind(const Parameter& parameter, std::vector<std::string>& values, bool single) override;

  // Fills in what was bound. `map` may also have `other_keys`, but no more.
  absl::Status Read(const Node& map, std::vector<std::string> other_keys = {});

  // Rewrites an error that speaks of flags to speak of keys. One that is about a key gets its line.
  absl::Status Translate(const absl::Status& status) const;

 private:
  struct Binding {
    std::string flag;
    std::string key;
    std::function<absl::Status(const Node&)> fill;
  };

  void Add(const Parameter& parameter, std::function<absl::Status(const Node&)> fill);
  absl::StatusOr<std::string> Value(const Node& node, const std::string& kind) const;

  Session& session_;
  const std::string folder_;
  std::vector<Binding> bindings_;
  Node map_;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_JOB_SETTINGS_H_
