// Merge(), of index/grouping/group.h.

#include <string_view>

#include "index/grouping/group.h"
#include "index/merge/best_value.h"
#include "index/tokens/flat.h"

namespace akin {

MergedGroups Merge(const Index& table, const Grouping& grouping) {
  const auto groups = Lists<uint32_t>::Collect(table.size(), [&](auto add) {
    for (uint32_t row = 0; row < table.size(); ++row) add(grouping.members[row].canonical, row);
  });
  MergedGroups merged;
  std::vector<std::string_view> cells;
  std::vector<std::string_view> theirs;
  std::vector<RankedValue> values;
  for (uint32_t canonical = 0; canonical < table.size(); ++canonical) {
    if (groups[canonical].empty()) continue;
    table.row(canonical).Unpack(cells);
    for (size_t column = 0; column < cells.size(); ++column) {
      if (!IsBlankCell(cells[column])) continue;
      values.clear();
      for (const uint32_t member : groups[canonical]) {
        table.row(member).Unpack(theirs);
        if (!IsBlankCell(theirs[column])) values.push_back({theirs[column]});
      }
      if (!values.empty()) cells[column] = BestValue(values);
    }
    merged.rows.Add(cells);
    merged.canonical.push_back(canonical);
    merged.sizes.push_back(groups[canonical].size());
  }
  return merged;
}

}  // namespace akin
