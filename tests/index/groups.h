// The outcome of a grouping, in forms that a test can compare.

#ifndef AKIN_TESTS_INDEX_GROUPS_H_
#define AKIN_TESTS_INDEX_GROUPS_H_

#include <algorithm>
#include <map>
#include <vector>

#include "index/grouping/group.h"
#include "index/tune/measures.h"
#include "tests/index/tables.h"
#include "tools/synthetic/synthetic_task.h"

namespace akin {

using Sets = std::vector<std::vector<int>>;

// The rows of each group, counted from 1.
inline Sets Groups(const Lines& lines, const GroupOptions& options = {},
                   const Adjust& adjust = {}) {
  std::map<uint32_t, std::vector<int>> members;
  const Grouping grouping = Group(*IndexOf(lines, adjust), options).value();
  for (int row = 0; const auto& member : grouping.members)
    members[member.canonical].push_back(++row);
  Sets sets;
  for (const auto& [canonical, rows] : members) sets.push_back(rows);
  std::ranges::sort(sets);
  return sets;
}

inline Lines Canonicals(const Index& table, const GroupOptions& options, const Work& work = {}) {
  Lines lines;
  const Grouping grouping = Group(table, options, work).value();
  for (const auto& member : grouping.members) lines.push_back(LineOf(table.row(member.canonical)));
  return lines;
}

inline Accuracy AccuracyOn(const TaskSpec& spec, const GroupOptions& options = {}) {
  const Task task = Task::Of(Generate(spec)).value();
  const Grouping grouping = Group(*task.index, options).value();
  std::vector<uint32_t> groups;
  groups.reserve(grouping.members.size());
  for (const auto& member : grouping.members) groups.push_back(member.canonical);
  return MeasureGroups(task.clusters, groups);
}

}  // namespace akin

#endif  // AKIN_TESTS_INDEX_GROUPS_H_
