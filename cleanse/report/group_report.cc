#include "cleanse/report/group_report.h"

#include <algorithm>

#include "cleanse/report/text.h"
#include "fmt/format.h"

namespace akin::cleanse {
namespace {

// Only for what the page stresses: grouping has no verdicts.
constexpr double kSure = 0.9;

}  // namespace

void GroupReport::Add(Cells row, const Member& member) {
  if (member.canonical != members_.size()) histogram_.Add(member.confidence);
  const Excerpt text = ExcerptOf(row, columns_);
  texts_.Add(std::vector<std::string_view>(text.begin(), text.end()));
  members_.push_back(member);
}

std::vector<GroupReport::Group> GroupReport::Groups() const {
  std::vector<Group> groups(members_.size());
  for (uint32_t row = 0; row < members_.size(); ++row) groups[row] = {row, 0, row};
  for (uint32_t row = 0; row < members_.size(); ++row) {
    Group& group = groups[members_[row].canonical];
    ++group.size;
    if (group.farthest == group.canonical ||
        members_[row].similarity < members_[group.farthest].similarity) {
      group.farthest = row;
    }
  }
  std::erase_if(groups, [](const Group& group) { return group.size == 0; });
  return groups;
}

Excerpt GroupReport::TextOf(uint32_t row) const {
  std::vector<std::string_view> cells;
  texts_.Get(row, cells);
  return {cells.begin(), cells.end()};
}

Html GroupReport::Thresholds(std::span<const uint32_t> trials) const {
  std::vector<TableRow> rows;
  for (size_t i = 0; i < std::min(trials.size(), kThresholds.size()); ++i) {
    rows.push_back({fmt::format("{:.2f}", kThresholds[i]), Number(trials[i]),
                    Number(members_.size() - trials[i])});
  }
  return TableOf({"--threshold", "Groups", "Duplicates"}, rows, "figures");
}

Html GroupReport::DoubtfulMembers() const {
  Shortlist<uint32_t> doubts;
  for (uint32_t row = 0; row < members_.size(); ++row) {
    const Member& member = members_[row];
    if (member.canonical != row && member.confidence < 1 && doubts.CouldAdmit(member.confidence)) {
      doubts.Add(member.confidence, TextOf(row), row);
    }
  }
  const auto show = [&](const Excerpt& text, uint32_t row) -> TableRow {
    const Member& member = members_[row];
    const Excerpt canonical = TextOf(member.canonical);
    return {Number(row + 1), Marked(text, canonical), Marked(canonical, text),
            ScoreText(member.confidence), ScoreText(member.similarity)};
  };
  return TableOf({"Row", "Member", "Canonical row", "Confidence", "Similarity"}, doubts.Rows(show));
}

Html GroupReport::DoubtfulSingles(const std::vector<Group>& groups) const {
  Shortlist<uint32_t> doubts;
  for (const Group& group : groups) {
    const double confidence = members_[group.canonical].confidence;
    if (group.size == 1 && confidence < kSure && doubts.CouldAdmit(confidence)) {
      doubts.Add(confidence, TextOf(group.canonical), group.canonical);
    }
  }
  const auto show = [&](const Excerpt& text, uint32_t row) -> TableRow {
    return {Number(row + 1), Marked(text, text), ScoreText(members_[row].confidence)};
  };
  return TableOf({"Row", "Values", "Confidence"}, doubts.Rows(show));
}

Html GroupReport::ShowGroups(const std::vector<Group>& groups,
                             const std::function<double(const Group&)>& rank) const {
  Shortlist<Group> chosen;
  for (const Group& group : groups) {
    if (group.size > 1 && chosen.CouldAdmit(rank(group)))
      chosen.Add(rank(group), TextOf(group.canonical), group);
  }
  const auto show = [&](const Excerpt& canonical, const Group& group) -> TableRow {
    const Excerpt farthest = TextOf(group.farthest);
    return {Number(group.canonical + 1), Number(group.size), Marked(canonical, farthest),
            Marked(farthest, canonical), ScoreText(members_[group.farthest].similarity)};
  };
  return TableOf({"Group", "Rows", "Canonical row", "Its least similar member", "Similarity"},
                 chosen.Rows(show));
}

std::string GroupReport::Page(std::span<const uint32_t> trials) const {
  const std::vector<Group> groups = Groups();
  Html body = Totals(
      {{"Rows", members_.size()},
       {"Groups", groups.size()},
       {"Groups of several rows", groups.size() - std::ranges::count(groups, 1, &Group::size)},
       {"Duplicates", members_.size() - groups.size()}});
  body += SideBySide(Section("Confidence", "That each duplicate belongs with its canonical row.",
                             histogram_.Show(kSure)) +
                     Section("By least similarity", "About what each --threshold would give.",
                             Thresholds(trials)));
  body += Section("The most doubtful members",
                  "Grouped with the least confidence. Words that differ are marked.",
                  DoubtfulMembers());
  body += Section("The most doubtful single rows",
                  "Left alone with the least confidence. Each may have a duplicate.",
                  DoubtfulSingles(groups));
  body += Section("The largest groups",
                  "A group goes by the number of its canonical row, as in _key_out.",
                  ShowGroups(groups, [](const Group& group) { return -1.0 * group.size; }));
  body += Section(
      "The loosest groups", "If these hold strangers, give a higher --threshold.",
      ShowGroups(groups, [&](const Group& group) { return members_[group.farthest].similarity; }));
  return Html::Page(title_, body);
}

}  // namespace akin::cleanse
