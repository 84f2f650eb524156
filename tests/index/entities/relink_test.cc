#include <map>

#include "index/grouping/group.h"
#include "index/tune/measures.h"
#include "tests/index/entities/people.h"
#include "tools/synthetic/synthetic_task.h"

namespace akin {
namespace {

using Entries = std::map<std::string, std::string>;

Task Customers(size_t rows, double damage) {
  return Task::Of(Generate({.rows = rows, .relatives = 0.15, .damage = damage})).value();
}

Entries EntriesOf(const Resolution& resolution) {
  Entries entries;
  const auto add = [&](std::string_view key, std::string_view value) {
    EXPECT_TRUE(entries.empty() || entries.rbegin()->first < key);
    entries.emplace(key, value);
    return absl::OkStatus();
  };
  EXPECT_THAT(resolution.ForEachEntry(add), IsOk());
  return entries;
}

Rows SomeRows(const Task& task, size_t begin, size_t end) {
  Rows rows;
  for (size_t i = begin; i < end; ++i) rows.Add(task.index->row(i));
  return rows;
}

TEST(Relinking, StartsFromTheGroupsOfGroupingAndStaysNearThem) {
  const Task task = Customers(1300, 0.05);
  const Grouping grouping = Group(*task.index, {}).value();
  std::vector<uint32_t> groups;
  groups.reserve(grouping.members.size());
  for (const Grouping::Member& member : grouping.members) groups.push_back(member.canonical);
  const auto agreement = [&](size_t first, size_t batch) {
    return MeasureGroups(groups, EntitiesOfRows(task, LoadInParts(task, first, batch)->resolution))
        .f1;
  };
  EXPECT_EQ(agreement(1300, 1), 1);
  EXPECT_GT(agreement(1100, 20), 0.98);  // These stay pending, in a second layer.
}

TEST(Relinking, StoredEntriesAndTheirChangesGiveTheSameResolutionAtAnyThreadCount) {
  const Task task = Customers(400, 0.1);
  Definition definition = task.index->definition();
  definition.key = definition.header[0];
  definition.entities = true;
  LiveIndex live = LiveIndex::Create(definition, SomeRows(task, 0, 250)).value();
  LiveIndex twin = LiveIndex::Create(definition, SomeRows(task, 0, 250), {.threads = 1}).value();
  const Lines removals = {std::string(task.index->row(0).Cell(0)),
                          std::string(task.index->row(7).Cell(0))};
  Entries stored = EntriesOf(live.resolution);
  const Resolved change = live.Change(SomeRows(task, 250, 400), removals, {.threads = 3}).value();
  ASSERT_THAT(twin.Change(SomeRows(task, 250, 400), removals, {.threads = 1}), IsOk());
  for (const auto& [key, value] : change.entries) {
    stored[key] = value;
    if (value.empty()) stored.erase(key);
  }
  const auto scan = [&](Resolution::VisitEntry visit) {
    for (const auto& [key, value] : stored) EXPECT_THAT(visit(key, value), IsOk());
    return absl::OkStatus();
  };
  EXPECT_TRUE(EntriesOf(Resolution::Load(scan).value()) == EntriesOf(live.resolution));
  EXPECT_TRUE(EntriesOf(twin.resolution) == EntriesOf(live.resolution));
}

TEST(Relinking, AnUpdateThatReadsTheSameTouchesNothing) {
  LiveIndex live = PeopleIndex();
  EXPECT_TRUE(live.Change(RowsOf({"4|OSWALD PENNINGTON|oswald77@example.com|Bristol"}))
                  .value()
                  .entries.empty());
}

TEST(Relinking, ACopyTakesOverTheLinksOfARowThatLeaves) {
  LiveIndex live = PeopleIndex(Plus(kPeople, {"9" + kPeople[3].substr(1)}));
  ASSERT_THAT(live.Change({}, Lines{"4"}), IsOk());
  EXPECT_THAT(EntitiesOf(live.resolution), testing::Contains("2: 5 9"));
}

TEST(ReviewQueue, MendsFarMoreThanRandomPairsDo) {
  const ReviewTrial trial = TryReview(Customers(700, 0.25), 20).value();
  EXPECT_GT(trial.by_queue.missed + trial.by_queue.wrong,
            3 * (trial.at_random.missed + trial.at_random.wrong));
}

TEST(ReviewQueue, NeverAsksTwiceAndComesToAnEnd) {
  const Task task = Customers(300, 0.25);
  std::map<std::string, uint32_t> truth;
  for (size_t i = 0; i < task.clusters.size(); ++i)
    truth.emplace(task.index->row(i).Cell(0), task.clusters[i]);
  LiveIndex live = LoadInParts(task, 300, 1).value();
  size_t asked = 0;
  for (; asked < 1000; ++asked) {
    const ReviewQueue queue = live.resolution.Questions(*live.index, 1, {}).value();
    if (queue.questions.empty()) break;
    const Question& question = queue.questions[0];
    const Decision answer = truth[question.key] == truth[question.other_key]
                                ? Same(question.key, question.other_key)
                                : Different(question.key, question.other_key);
    ASSERT_EQ(live.Decide({&answer, 1}).value().stored, 1);
  }
  EXPECT_THAT(asked, testing::AllOf(testing::Gt(5), testing::Lt(1000)));
}

}  // namespace
}  // namespace akin
