#include "cleanse/steps/masking.h"

#include <algorithm>
#include <utility>

#include "cleanse/expression/mentions.h"

namespace akin::cleanse {

std::vector<size_t> CopiesOf(const std::string& name, const Columns& columns, Job& job) {
  const std::vector<std::string> aliases = WithAliases({name}, job.steps());
  std::vector<std::string> copies;
  for (const Output::Column& copy : job.copies()) {
    const auto is_masked = [&](const std::string& source) {
      return IsAmong(aliases, source) || IsAmong(copies, source);
    };
    if (std::ranges::none_of(copy.copy_of, is_masked)) continue;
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
