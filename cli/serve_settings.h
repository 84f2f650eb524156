// The options of `akin serve`, apart from sources and indexes. Like those of every command,
// they are declared to Parameters, which makes them flags or the keys of a YAML file.

#ifndef AKIN_CLI_SERVE_SETTINGS_H_
#define AKIN_CLI_SERVE_SETTINGS_H_

#include <functional>
#include <list>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "cleanse/run/parameters.h"
#include "server/config/options.h"

namespace akin::cli {

class ServeSettings {
 public:
  // Parses a value, and stores it.
  using Parser = std::function<absl::Status(const std::string& text)>;

  // The help gives the present values of `options` as the defaults.
  ServeSettings(cleanse::Parameters& parameters, ServerOptions& options);

  // Writes the values that were given into those options.
  absl::Status Apply() const;

 private:
  struct Value {
    std::string flag;
    Parser parse;
    // Has one item if the value was given.
    std::vector<std::string> given;
  };

  ServerOptions& options_;
  std::list<Value> values_;  // `parameters` holds their addresses.
  bool trust_network_ = false;
  bool replica_ = false;
  std::vector<std::string> origins_;
  std::vector<std::string> hosts_;
};

}  // namespace akin::cli

#endif  // AKIN_CLI_SERVE_SETTINGS_H_
