#include "cleanse/steps/steps.h"

#include "cleanse/changes/changes.h"
#include "cleanse/dimension/dimension.h"

namespace akin::cleanse {

std::vector<StepKind> AllSources() {
  return {
      {"changes", NewChanges},
      {"read", NewRead},
      {"script", NewScriptSource},
  };
}

std::vector<StepKind> AllSteps() {
  return {
      {"count", NewCount},   {"derive", NewDerive}, {"dimension", NewDimension},
      {"group", NewGroup},   {"lookup", NewLookup}, {"multicast", NewMulticast},
      {"script", NewScript}, {"select", NewSelect}, {"split", NewSplit},
      {"sql", NewSql},       {"write", NewWrite},
  };
}

}  // namespace akin::cleanse
