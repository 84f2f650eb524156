// Reads YAML strictly: whatever is not understood is an error that names its line.

#ifndef AKIN_SERVER_YAML_H_
#define AKIN_SERVER_YAML_H_

#include <functional>
#include <map>
#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "google/protobuf/message.h"
#include "yaml-cpp/yaml.h"

namespace akin::yaml {

using Reader = std::function<absl::Status(const YAML::Node&)>;
// What to do with the value of each key.
using Keys = std::map<std::string, Reader>;

// Puts the node's line before the message of an error.
absl::Status AtLineOf(const YAML::Node& node, const absl::Status& status);

// One document.
absl::StatusOr<YAML::Node> Parse(const std::string& text);

// Takes a single value, and hands its text to `take`.
Reader Scalar(std::function<absl::Status(const std::string&)> take);

// Takes a map whose keys are names of the user's choosing, each once.
absl::Status ReadEntries(
    const YAML::Node& map,
    const std::function<absl::Status(const YAML::Node& key, const YAML::Node& value)>& take);

// Takes a map with some of `keys`. Only the `sections` may be left without a value.
absl::Status ReadMap(const YAML::Node& map, const Keys& keys,
                     const std::set<std::string>& sections = {});

// A key for each field of `message`. An enum value is its last word in lower case, one value will
// do for a list, and a message can be given as the value of its first field.
Keys FieldsOf(google::protobuf::Message& message, const std::set<std::string>& except = {});

}  // namespace akin::yaml

#endif  // AKIN_SERVER_YAML_H_
