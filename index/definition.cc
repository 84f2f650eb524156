#include "index/definition.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace akin {
namespace {

absl::Status RequireColumn(const Definition& definition, const std::string& name) {
  if (std::ranges::count(definition.header, name) > 0) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the table has no column \"", name,
                   "\". Its columns are: ", absl::StrJoin(definition.header, ", "), "."));
}

}  // namespace

absl::Status Validate(const Definition& definition) {
  if (definition.columns.empty() || definition.columns.size() > kMaxComparedColumns) {
    return absl::InvalidArgumentError(absl::StrCat("columns: compare 1 to ", kMaxComparedColumns,
                                                   " columns, not ", definition.columns.size(),
                                                   "."));
  }
  std::set<std::string> seen;
  for (const std::string& name : definition.header) {
    if (!seen.insert(name).second) {
      return absl::InvalidArgumentError(absl::StrCat("header: \"", name, "\" appears twice."));
    }
  }
  for (const Column& column : definition.columns) {
    if (absl::Status found = RequireColumn(definition, column.name); !found.ok()) return found;
    if (!std::isfinite(column.weight) || column.weight <= 0) {
      return absl::InvalidArgumentError(absl::StrCat(
          "weight of \"", column.name, "\": give a positive number, not ", column.weight, "."));
    }
  }
  return definition.key.empty() ? absl::OkStatus() : RequireColumn(definition, definition.key);
}

std::vector<size_t> ComparedPositions(const Definition& definition) {
  std::vector<size_t> positions;
  positions.reserve(definition.columns.size());
  for (const Column& column : definition.columns) {
    positions.push_back(std::ranges::find(definition.header, column.name) -
                        definition.header.begin());
  }
  return positions;
}

}  // namespace akin
