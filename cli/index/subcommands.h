// Each adds commands to `akin index`, and lives in the file that it is named for.

#ifndef AKIN_CLI_INDEX_SUBCOMMANDS_H_
#define AKIN_CLI_INDEX_SUBCOMMANDS_H_

#include <string>

#include "cli/common/command.h"
#include "cli/common/connection.h"

namespace akin::cli {

inline constexpr const char* kCreateExample =
    "akin index create customers --reference customers.csv --key id --on name,city --data-dir data";

// create and rebuild.
void AddBuilding(Command index);
// list and show.
void AddDescribing(Command index);
// upsert, remove and sync.
void AddChanging(Command index);
// tune.
void AddTune(Command index);
// verify, compact, backup, restore and drop.
void AddHousekeeping(Command index);

// What the commands that work on one index start from.
class IndexCommand {
 protected:
  explicit IndexCommand(Command command, const std::string& help = "The index.")
      : session_(command.session()), connection_(command) {
    command.Bind({"NAME", "NAME", help}, name_);
  }

  Session& session_;
  Connection connection_;
  std::string name_;
};

}  // namespace akin::cli

#endif  // AKIN_CLI_INDEX_SUBCOMMANDS_H_
