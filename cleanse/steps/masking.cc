#include "cleanse/steps/masking.h"

#include <algorithm>

#include "cleanse/expression/mentions.h"

namespace akin::cleanse {

std::vector<size_t> CopiesOf(const std::string& name, const Columns& columns, Job& job) {
  std::vector<std::string> originals = WithAliases({name}, job.steps());
  std::vector<size_t> positions;
  for (const Output::Column& copy : job.copies()) {
    if (!IsAmong(originals, copy.copy_of)) continue;
    originals.push_back(copy.name);  // A later step may have copied the copy.
    const size_t position = std::ranges::find(columns.names, copy.name) - columns.names.begin();
    if (position < columns.size() && copy.name != name &&
        std::ranges::count(positions, position) == 0) {
      positions.push_back(position);
    }
  }
  return positions;
}

}  // namespace akin::cleanse
