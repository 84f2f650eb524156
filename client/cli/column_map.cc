#include "client/cli/column_map.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "client/cli/command.h"

namespace akin::cli {

ColumnMap::ColumnMap(const std::vector<std::string>& lists) {
  for (const std::string& item : Items(lists)) {
    const auto [input, reference] = SplitAlias(item);
    pairs_.push_back({input, reference});
  }
}

std::string ColumnMap::ReferenceName(const std::string& column) const {
  const auto pair = std::ranges::find(pairs_, column, &Pair::input);
  return pair == pairs_.end() ? column : pair->reference;
}

absl::StatusOr<std::vector<std::string>> ColumnMap::InputsFor(const v1::Definition& index) const {
  std::vector<std::string> compared;
  std::vector<std::string> inputs;
  size_t mapped = 0;
  for (const v1::Column& column : index.columns()) {
    const auto pair = std::ranges::find(pairs_, column.name(), &Pair::reference);
    mapped += pair != pairs_.end();
    compared.push_back(column.name());
    inputs.push_back(pair == pairs_.end() ? column.name() : pair->input);
  }
  // A bare name maps nothing, so its writer means to list the columns to compare.
  const bool lists =
      std::ranges::any_of(pairs_, [](const Pair& pair) { return pair.input == pair.reference; });
  if (mapped == pairs_.size() && (!lists || mapped == compared.size())) return inputs;
  return Invalid(
      "--on: the index compares {}. Map the input's columns to these as INPUT=REFERENCE, or change "
      "them with `akin index rebuild --on`.",
      absl::StrJoin(compared, ", "));
}

}  // namespace akin::cli
