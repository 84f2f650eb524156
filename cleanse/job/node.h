// Reads the YAML file of a job.

#ifndef AKIN_CLEANSE_JOB_NODE_H_
#define AKIN_CLEANSE_JOB_NODE_H_

#include <string>

#include "absl/status/statusor.h"
#include "base/yaml/node.h"

namespace akin::cleanse {

using yaml::Node;

// The file is UTF-8, unless a byte order mark says otherwise. An empty one is refused.
absl::StatusOr<Node> LoadJobFile(const std::string& path);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_JOB_NODE_H_
