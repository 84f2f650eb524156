#include "cleanse/run/column_map.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_join.h"
#include "base/names.h"
#include "base/status.h"
#include "cleanse/run/parameters.h"

namespace akin::cleanse {
namespace {

std::vector<std::string> Side(const std::vector<ColumnMap::Pair>& pairs,
                              std::string ColumnMap::Pair::* side) {
  std::vector<std::string> names(pairs.size());
  std::ranges::transform(pairs, names.begin(), side);
  return names;
}

}  // namespace

ColumnMap::ColumnMap(const std::vector<std::string>& lists) {
  for (const std::string& item : Items(lists)) {
    const auto [input, reference] = SplitAlias(item);
    pairs_.push_back({input, reference});
  }
}

std::vector<std::string> ColumnMap::references() const { return Side(pairs_, &Pair::reference); }

std::string ColumnMap::ReferenceName(const std::string& column) const {
  const std::optional<size_t> pair = FindName(Side(pairs_, &Pair::input), column);
  return pair ? pairs_[*pair].reference : column;
}

absl::StatusOr<std::vector<std::string>> ColumnMap::InputsFor(const v1::Definition& index) const {
  std::vector<std::string> compared;
  for (const v1::Column& column : index.columns()) compared.push_back(column.name());
  std::vector<std::string> inputs = compared;
  std::set<size_t> mapped;
  std::string suggestion;
  for (const Pair& pair : pairs_) {
    if (const std::optional<size_t> column = FindName(compared, pair.reference)) {
      mapped.insert(*column);
      inputs[*column] = pair.input;
    } else {
      suggestion = Suggestion(compared, pair.reference);
    }
  }
  // A bare name maps nothing, so its writer means to list the columns to compare.
  const bool lists =
      std::ranges::any_of(pairs_, [](const Pair& pair) { return pair.input == pair.reference; });
  if (mapped.size() == pairs_.size() && (!lists || mapped.size() == compared.size())) return inputs;
  return Invalid(
      "--on: the index compares {}.{} Map the input's columns to these as INPUT=REFERENCE, or "
      "change "
      "them with `akin index rebuild --on`.",
      absl::StrJoin(compared, ", "), suggestion);
}

}  // namespace akin::cleanse
