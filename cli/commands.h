// Each adds its command to `parent`, and lives in the file of its name.

#ifndef AKIN_CLI_COMMANDS_H_
#define AKIN_CLI_COMMANDS_H_

#include "cli/common/command.h"

namespace akin::cli {

void AddLookup(Command parent);
void AddGroup(Command parent);
void AddExplain(Command parent);
void AddSuggest(Command parent);
// entities, review and decisions.
void AddListings(Command parent);
void AddDecide(Command parent);
void AddEvaluate(Command parent);
void AddCleanse(Command parent);
void AddConsole(Command parent);
void AddServe(Command parent);
void AddHealth(Command parent);

}  // namespace akin::cli

#endif  // AKIN_CLI_COMMANDS_H_
