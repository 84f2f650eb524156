// Checks decisions against each other, and stores them.

#ifndef AKIN_INDEX_ENTITIES_DECISIONS_H_
#define AKIN_INDEX_ENTITIES_DECISIONS_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "index/entities/state.h"
#include "index/search/index.h"

namespace akin {

struct DecisionTally {
  uint64_t stored = 0;
  uint64_t forgotten = 0;
  uint64_t unchanged = 0;
  // The rows whose entities may have to follow.
  std::vector<std::string> keys;
};

// See Resolution::Decide(). After an error, `state` is of no use.
absl::StatusOr<DecisionTally> StoreDecisions(const Index& index,
                                             std::span<const Decision> decisions,
                                             bool forget_own_only, ResolutionState& state);

// Each once, the oldest first.
std::vector<Decision> AllDecisions(const ResolutionState& state);

}  // namespace akin

#endif  // AKIN_INDEX_ENTITIES_DECISIONS_H_
