#include "cli/index/index.h"

#include "cli/index/subcommands.h"

namespace akin::cli {

void AddIndex(Command parent) {
  const Command index = parent.AddFamily({"index", "Manage stored indexes.", {kCreateExample}});
  AddBuilding(index);
  AddDescribing(index);
  AddChanging(index);
  AddTune(index);
  AddHousekeeping(index);
}

}  // namespace akin::cli
