#include "client/cleanse/steps.h"

namespace akin::cleanse {

std::vector<StepKind> AllSources() {
  return {
      {"read", NewRead},
  };
}

std::vector<StepKind> AllSteps() {
  return {
      {"count", NewCount},
      {"dimension", NewDimension},
      {"multicast", NewMulticast},
      {"write", NewWrite},
  };
}

}  // namespace akin::cleanse
