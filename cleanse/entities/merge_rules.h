// --keep: merge rules as people type them, such as address=newest:updated.

#ifndef AKIN_CLEANSE_ENTITIES_MERGE_RULES_H_
#define AKIN_CLEANSE_ENTITIES_MERGE_RULES_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "akin/v1/table.pb.h"
#include "cleanse/run/parameters.h"

namespace akin::cleanse {

class MergeFlags {
 public:
  explicit MergeFlags(Parameters& parameters);

  bool given() const { return !rules_.empty(); }

  // If any rule was given, those given replace all of `rules`.
  absl::Status ApplyTo(google::protobuf::RepeatedPtrField<v1::MergeRule>& rules) const;

 private:
  std::vector<std::string> rules_;
};

// As --keep spells it.
std::string MergeRuleText(const v1::MergeRule& rule);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_ENTITIES_MERGE_RULES_H_
