#include "cleanse/steps/masking.h"

#include <utility>

#include "cleanse/expression/mentions.h"

namespace akin::cleanse {

std::vector<size_t> CopiesOf(const std::string& name, const Columns& columns, Job& job) {
  const std::vector<std::string> aliases = WithAliases({name}, job.steps());
  std::vector<std::string> copies;
  for (const Output::Column& copy : job.copies()) {
    if (!IsAmong(aliases, copy.copy_of) && !IsAmong(copies, copy.copy_of)) continue;
    copies.push_back(copy.name);
    copies = WithAliases(std::move(copies), job.steps());
  }
  std::vector<size_t> positions;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (columns.names[i] != name && IsAmong(copies, columns.names[i])) positions.push_back(i);
  }
  return positions;
}

}  // namespace akin::cleanse
