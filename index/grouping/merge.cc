// Merge(), of index/grouping/group.h.

#include <algorithm>
#include <string_view>

#include "index/grouping/group.h"
#include "index/tokens/flat.h"

namespace akin {
namespace {

bool IsBlank(std::string_view cell) {
  return cell.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

// Ties go to the longer value, then to the first in order.
std::string_view MostCommon(std::vector<std::string_view>& values) {
  std::ranges::sort(values);
  std::string_view best;
  ptrdiff_t most = 0;
  for (auto run = values.begin(); run != values.end();) {
    const auto end = std::upper_bound(run, values.end(), *run);
    if (std::pair(end - run, run->size()) > std::pair(most, best.size())) {
      best = *run;
      most = end - run;
    }
    run = end;
  }
  return best;
}

}  // namespace

MergedGroups Merge(const Index& table, const Grouping& grouping) {
  const auto groups = Lists<uint32_t>::Collect(table.size(), [&](auto add) {
    for (uint32_t row = 0; row < table.size(); ++row) add(grouping.members[row].canonical, row);
  });
  MergedGroups merged;
  std::vector<std::string_view> cells;
  std::vector<std::string_view> theirs;
  std::vector<std::string_view> values;
  for (uint32_t canonical = 0; canonical < table.size(); ++canonical) {
    if (groups[canonical].empty()) continue;
    table.row(canonical).Unpack(cells);
    for (size_t column = 0; column < cells.size(); ++column) {
      if (!IsBlank(cells[column])) continue;
      values.clear();
      for (const uint32_t member : groups[canonical]) {
        table.row(member).Unpack(theirs);
        if (!IsBlank(theirs[column])) values.push_back(theirs[column]);
      }
      if (!values.empty()) cells[column] = MostCommon(values);
    }
    merged.rows.Add(cells);
    merged.canonical.push_back(canonical);
    merged.sizes.push_back(groups[canonical].size());
  }
  return merged;
}

}  // namespace akin
