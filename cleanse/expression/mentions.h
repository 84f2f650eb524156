// Which columns a part of a job names, judged from its text before the columns are known.

#ifndef AKIN_CLEANSE_EXPRESSION_MENTIONS_H_
#define AKIN_CLEANSE_EXPRESSION_MENTIONS_H_

#include <string>
#include <vector>

#include "cleanse/job/node.h"

namespace akin::cleanse {

// Whether `names` has `name`, in any case or width.
bool IsAmong(const std::vector<std::string>& names, const std::string& name);

// Every word in `node` that could name a column. Most do not.
std::vector<std::string> PossibleColumns(const Node& node);

// The names in the text that each mask() or mask_digits() of `node` is given.
std::vector<std::string> MaskedColumns(const Node& node);

// `names`, with every name that `node` renames or copies one of them to or from.
std::vector<std::string> WithAliases(std::vector<std::string> names, const Node& node);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_EXPRESSION_MENTIONS_H_
