#include "table/table.h"

#include "absl/strings/str_join.h"
#include "base/names.h"
#include "base/status.h"

namespace akin {

absl::StatusOr<size_t> TableReader::Find(std::string_view column) const {
  if (const std::optional<size_t> position = FindName(header(), column)) return *position;
  const std::string suggestion = Suggestion(header(), column);
  return Invalid("{} has no column \"{}\".{} Its columns are: {}.{}", name(), column, suggestion,
                 absl::StrJoin(header(), ", "), suggestion.empty() ? origin_.advice : "");
}

}  // namespace akin
