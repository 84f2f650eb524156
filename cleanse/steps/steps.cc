#include "cleanse/steps/steps.h"

#include "cleanse/changes/changes.h"
#include "cleanse/dimension/dimension.h"

namespace akin::cleanse {

std::vector<StepKind> AllSources() {
  return {
      {"changes", NewChanges}, {"decisions", NewDecisions}, {"entities", NewEntities},
      {"read", NewRead},       {"review", NewReview},       {"script", NewScriptSource},
  };
}

std::vector<StepKind> AllSteps() {
  return {
      {"count", NewCount},         {"decide", NewDecide}, {"derive", NewDerive},
      {"dimension", NewDimension}, {"group", NewGroup},   {"lookup", NewLookup},
      {"multicast", NewMulticast}, {"script", NewScript}, {"select", NewSelect},
      {"split", NewSplit},         {"sql", NewSql},       {"write", NewWrite},
  };
}

}  // namespace akin::cleanse
