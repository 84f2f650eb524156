// `akin index`, and the commands under it.

#ifndef AKIN_CLI_INDEX_INDEX_H_
#define AKIN_CLI_INDEX_INDEX_H_

#include "cli/common/command.h"

namespace akin::cli {

void AddIndex(Command parent);

}  // namespace akin::cli

#endif  // AKIN_CLI_INDEX_INDEX_H_
