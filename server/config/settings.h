// The options of `akin serve` that are one value each. They are declared here once, and are both
// flags and keys of the configuration file.

#ifndef AKIN_SERVER_CONFIG_SETTINGS_H_
#define AKIN_SERVER_CONFIG_SETTINGS_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "server/config/options.h"

namespace akin {

inline constexpr const char* kDefaultAddress = "127.0.0.1:7411";

struct Setting {
  // As a key: "data_dir".
  std::string name;
  // What the help calls its value. "FILE" and "DIR" are paths, and a switch has none.
  std::string value;
  std::string help;
  // Parses the text into its place.
  std::function<absl::Status(const std::string& text)> set;
};

// They write to `options`, whose present values their help gives as the defaults.
std::vector<Setting> SettingsOf(ServerOptions& options);

}  // namespace akin

#endif  // AKIN_SERVER_CONFIG_SETTINGS_H_
