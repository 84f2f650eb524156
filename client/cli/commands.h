// Each adds its command to `parent`, and lives in the file of its name.

#ifndef AKIN_CLIENT_CLI_COMMANDS_H_
#define AKIN_CLIENT_CLI_COMMANDS_H_

#include "client/cli/command.h"

namespace akin::cli {

void AddLookup(Command parent);
void AddGroup(Command parent);
void AddExplain(Command parent);
void AddEvaluate(Command parent);
void AddCleanse(Command parent);
void AddIndex(Command parent);
void AddTune(Command parent);
void AddServe(Command parent);
void AddHealth(Command parent);

}  // namespace akin::cli

#endif  // AKIN_CLIENT_CLI_COMMANDS_H_
