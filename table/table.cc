#include "table/table.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "base/status.h"

namespace akin {

absl::StatusOr<size_t> TableReader::Find(std::string_view column) const {
  const auto found = std::ranges::find(header(), column);
  if (found != header().end()) return found - header().begin();
  return Invalid("{} has no column \"{}\". Its columns are: {}.", name(), column,
                 absl::StrJoin(header(), ", "));
}

}  // namespace akin
