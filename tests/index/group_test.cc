#include "index/grouping/group.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "tests/index/groups.h"
#include "tools/synthetic/synthetic_task.h"

namespace akin {
namespace {

using testing::ElementsAre;

const Lines kTitles = {"FIELD OPERATIONS MANAGER",
                       "FIELDS OPERATION MGR",
                       "FIELD OPS MANAGER",
                       "FIELD OPERATIONS MANAGER",
                       "EXECUTIVE VICE PRESIDENT",
                       "EXEC VICE PRES",
                       "PAYROLL CLERK"};

TEST(Group, TheCanonicalRowIsTypicalAndFullySpelled) {
  EXPECT_THAT(Canonicals(*IndexOf(kTitles), {.threshold = 0.6}),
              ElementsAre(kTitles[0], kTitles[0], kTitles[0], kTitles[0], kTitles[4], kTitles[4],
                          kTitles[6]));
}

TEST(Group, AHigherThresholdMakesMoreGroups) {
  std::vector<size_t> counts;
  for (const double threshold : {0.5, 0.7, 0.9, 1.0})
    counts.push_back(Groups(kTitles, {.threshold = threshold}).size());
  EXPECT_TRUE(std::ranges::is_sorted(counts));
  EXPECT_EQ(counts.front(), 3);
  EXPECT_EQ(counts.back(), 6);
}

TEST(Group, TrialsCountTheGroupsThatEachThresholdWouldGive) {
  const std::vector<double> thresholds = {0.9, 0.6, 0.75, 1};
  const Task task =
      Task::Of(Generate({.shape = Shape::kShops, .rows = 120, .relatives = 0.3})).value();
  for (const std::vector<double>& column_thresholds : {std::vector<double>(), {0.9, 0, 0}}) {
    std::vector<uint32_t> counts;
    for (const double threshold : thresholds) {
      const Lines canonicals =
          Canonicals(*task.index, {.threshold = threshold, .column_thresholds = column_thresholds});
      counts.push_back(std::set(canonicals.begin(), canonicals.end()).size());
    }
    EXPECT_LT(counts[1], counts[3]);
    for (const std::optional<double> threshold : {std::optional<double>(), {0.8}}) {
      const GroupOptions options{.threshold = threshold,
                                 .column_thresholds = column_thresholds,
                                 .trial_thresholds = thresholds};
      EXPECT_EQ(Group(*task.index, options)->trial_groups, counts);
    }
  }
  EXPECT_THAT(Group(*IndexOf({"Alder", "alder", "", ""}), {.trial_thresholds = {1}})->trial_groups,
              ElementsAre(3));
}

TEST(Group, GroupsDoNotChain) {
  const Lines chain = {"Alder Mill", "Alder Mill Bakery", "Mill Bakery", "Mill Bakery Outlet",
                       "Bakery Outlet"};
  const Grouping grouping = Group(*IndexOf(chain), {.threshold = 0.7}).value();
  EXPECT_NE(grouping.members[0].canonical, grouping.members[4].canonical);
  for (const auto& member : grouping.members) EXPECT_GE(member.similarity, 0.7);
}

TEST(Group, EveryMemberPassesTheThresholds) {
  const Task task =
      Task::Of(Generate({.shape = Shape::kShops, .rows = 300, .relatives = 0.3})).value();
  const Grouping grouping =
      Group(*task.index, {.threshold = 0.6, .column_thresholds = {0.9, 0, 0}}).value();
  size_t joined = 0;
  for (size_t row = 0; const auto& member : grouping.members) {
    EXPECT_GE(member.similarity, 0.6);
    EXPECT_GE(grouping.ColumnSimilarities(row)[0], 0.9);
    EXPECT_EQ(grouping.members[member.canonical].canonical, member.canonical);
    joined += member.canonical != row++ ? 1 : 0;
  }
  EXPECT_GT(joined, 30);
}

TEST(Group, ManySpellingsOfOneThingAreOneGroup) {
  const std::string name = "northern rowing league";
  Lines spellings(3, name);
  for (size_t at = 0; at < name.size(); ++at) {
    for (const char slip : {'q', 'z', 'k', 'j'}) (spellings.emplace_back(name))[at] = slip;
  }
  EXPECT_THAT(Canonicals(*IndexOf(spellings), {.threshold = 0.8}), testing::Each(name));
}

TEST(Group, NumeralsSayWhichEndCounts) {
  const auto count = [](const Lines& lines, Numerals numerals) {
    return Groups(lines, {.threshold = 0.7}, With(numerals)).size();
  };
  for (const auto& [numerals, leading, trailing] :
       std::vector<std::tuple<Numerals, size_t, size_t>>{{Numerals::kNeither, 1, 1},
                                                         {Numerals::kLeading, 3, 1},
                                                         {Numerals::kTrailing, 1, 3},
                                                         {Numerals::kBoth, 3, 3}}) {
    EXPECT_EQ(count({"1Seoul", "2Seoul", "3Seoul"}, numerals), leading);
    EXPECT_EQ(count({"Seoul1", "Seoul2", "Seoul3"}, numerals), trailing);
  }
}

TEST(Group, TwoHousesNeverMerge) {
  const Lines houses = {"서울특별시 강남구 테헤란로 152", "서울특별시 강남구 테헤란로 153",
                        "서울 강남구 테헤란로 152"};
  EXPECT_EQ(Groups(houses, {.threshold = 0.7}), (Sets{{1, 3}, {2}}));
  EXPECT_EQ(Groups(houses), (Sets{{1, 3}, {2}}));
  const Lines lots = {"가평군 솔내리 12-3", "가평군 솔내리 45-3", "가평군 솔내리 산 12-3",
                      "가평군 솔내리 12-3번지"};
  EXPECT_EQ(Groups(lots, {.threshold = 0.7}), (Sets{{1, 4}, {2}, {3}}));
  EXPECT_EQ(Groups({"Flat 6B Wexcombe Court", "Flat 6D Wexcombe Court", "Flat 6B Wexcomb Court"}),
            (Sets{{1, 3}, {2}}));
}

TEST(Group, NorDoesARowWithNoNumberJoinThem) {
  const Lines houses = {"Wexcombe Court 12", "Wexcombe Court 14", "Wexcombe Court",
                        "Wexcombe Court"};
  for (const GroupOptions& options : {GroupOptions{.threshold = 0.7}, GroupOptions{}}) {
    const Lines canonicals = Canonicals(*IndexOf(houses), options);
    EXPECT_NE(canonicals[0], canonicals[1]);
  }
}

TEST(Group, ExactColumnsFilter) {
  EXPECT_EQ(Groups({"Tern Freight|GB", "Tern Freight|IE", "Tern Freight|GB"}, {}, Exact(1)),
            (Sets{{1, 3}, {2}}));
}

TEST(Group, SharedBlanksJoinNobody) {
  const Lines rows = {"Heron Tools||", "Maple Dental||", "||", "||"};
  EXPECT_EQ(Groups(rows, {.threshold = 0.6}).size(), 4);
  EXPECT_EQ(Groups(rows).size(), 4);
}

TEST(Group, IdenticalRowsShareAGroup) {
  Lines rows = {"Inn|"};
  for (int n = 0; n < 100; ++n) rows.push_back("Inn " + std::to_string(n) + "|x");
  rows.emplace_back("Inn|");
  for (const GroupOptions& options :
       {GroupOptions{}, GroupOptions{.threshold = 0.5}, GroupOptions{.threshold = 1}}) {
    const Grouping grouping = Group(*IndexOf(rows), options).value();
    EXPECT_EQ(grouping.members.front().canonical, grouping.members.back().canonical);
  }
}

TEST(Group, AHouseholdIsNotOnePerson) {
  EXPECT_EQ(Groups({"Wenna Corvane|4 Quay Lane|Leeds", "Dario Corvane|4 Quay Lane|Leeds",
                    "Wena Corvane|4 Quay Ln|Leeds", "Ilse Brack|9 Kiln Yard|York"}),
            (Sets{{1, 3}, {2}, {4}}));
  EXPECT_EQ(Groups({"Wenna|Corvane|4 Quay Lane|Leeds", "Dario|Corvane|4 Quay Lane|Leeds",
                    "Ilse|Brack|9 Kiln Yard|York"})
                .size(),
            3);
  EXPECT_EQ(Groups({"김솔비|가평군 솔내로 40", "김다온|가평군 솔내로 40", "김솔비|가평 솔내로 40",
                    "박하람|파주시 금촌로 7"}),
            (Sets{{1, 3}, {2}, {4}}));
}

TEST(Group, AChainIsNotOneShop) {
  EXPECT_EQ(Groups({"Heron Bakery|4 Quay Lane|Leeds", "Heron Bakery|71 Kiln Road|Leeds",
                    "Heron Bakery Ltd|4 Quay Ln|Leeds"}),
            (Sets{{1, 3}, {2}}));
}

TEST(Group, KoreanNamesThatAreAlikeAreNotOneName) {
  EXPECT_EQ(Groups({"김민수", "김민서", "김민주", "박하람", "김민수"}),
            (Sets{{1, 5}, {2}, {3}, {4}}));
  EXPECT_EQ(Groups({"솔내전자(주)", "솔내전기(주)", "(주)솔내전자", "다온식품"}),
            (Sets{{1, 3}, {2}, {4}}));
}

TEST(Group, FillerJoinsNobody) {
  EXPECT_EQ(Groups({"Heron Trading Company Ltd", "Maple Trading Company Ltd",
                    "Norvik Trading Company Ltd", "Norvik Trading Co Ltd"}),
            (Sets{{1}, {2}, {3, 4}}));
}

TEST(Group, OneNumberOnSeveralStreetsIsSeveralHouses) {
  for (const Lines& streets : {Lines{"Station Road Leeds", "Baker Street Leeds",
                                     "Baker Street York", "Kiln Lane York", "Mill Road Hull"},
                               Lines{"강남구 솔내로", "강남구 솔내로27길", "강남구 은행로",
                                     "서초구 매화로", "송파구 청운로"}}) {
    Lines houses;
    for (size_t i = 0; i < 300; ++i) {
      const std::string number = std::to_string(1 + i / 2);
      const std::string& street = streets[(i + i / 10) % streets.size()];
      houses.push_back(absl::ascii_isalpha(street[0]) ? absl::StrCat(number, " ", street)
                                                      : absl::StrCat(street, " ", number));
    }
    EXPECT_EQ(Groups(houses).size(), std::set(houses.begin(), houses.end()).size());
  }
}

TEST(Group, FindsTheDuplicatesAmongRelatives) {
  for (const Shape shape : {Shape::kCustomers, Shape::kPatients, Shape::kShops}) {
    EXPECT_GT(AccuracyOn({.shape = shape, .rows = 300, .relatives = 0.2, .seed = 77}).f1, 0.95)
        << "shape " << static_cast<int>(shape);
  }
}

// The generator calls all floors and flats of a building one thing, which limits the recall.
TEST(Group, FindsTheDuplicatesAmongNeighbours) {
  const Accuracy accuracy =
      AccuracyOn({.shape = Shape::kKorean, .rows = 300, .relatives = 0.2, .seed = 77});
  EXPECT_GT(accuracy.precision, 0.99);
  EXPECT_GT(accuracy.recall, 0.8);
}

TEST(Group, TwoFloorsOfOneBuildingAreTwoAddresses) {
  EXPECT_EQ(Groups({"서울 강남구 솔내로 12, 3층", "서울 강남구 솔내로 12, 8층",
                    "서울특별시 강남구 솔내로 12 3층", "부산 중구 청운로 40"}),
            (Sets{{1, 3}, {2}, {4}}));
}

TEST(Group, NeitherRowOrderNorThreadsChangeAnything) {
  const Task task = Task::Of(Generate({.rows = 300, .relatives = 0.3})).value();
  for (const GroupOptions& options : {GroupOptions{}, GroupOptions{.threshold = 0.7}}) {
    Lines reversed = Canonicals(*Reversed(*task.index, {3}), options, {3});
    std::ranges::reverse(reversed);
    EXPECT_EQ(reversed, Canonicals(*task.index, options, {1}));
  }
  Lines names = {"Corvane Ltd", "Corvanne Ltd", "Corvannes Ltd"};
  std::set<std::multiset<std::string>> outcomes;
  do {
    const Lines canonicals = Canonicals(*IndexOf(names), {.threshold = 0.85});
    outcomes.emplace(canonicals.begin(), canonicals.end());
  } while (std::ranges::next_permutation(names).found);
  EXPECT_EQ(outcomes.size(), 1);
}

TEST(Group, SearchingFindsWhatComparingEveryPairDoes) {
  const Task task =
      Task::Of(Generate({.shape = Shape::kKorean, .rows = 100, .relatives = 0.2})).value();
  EXPECT_EQ(Canonicals(*task.index, {.threshold = 0.75}),
            Canonicals(*task.index, {.threshold = 0.75, .exhaustive = true}));
}

class Canonicalising : public testing::Test {
 protected:
  const Lines lines_ = {"Heron Tool Hire|9||", "Heron Tool Hire|n/a||x", "Heron Tools Hire|10||",
                        "Herron Tool Hire|2|Leeds|x"};
  const std::shared_ptr<const Index> table_ =
      IndexOf(lines_, [](Definition& definition) { definition.columns.resize(1); });
};

TEST_F(Canonicalising, FollowsTheRule) {
  const auto pick = [&](Canonical rule) {
    return Canonicals(*table_, {.threshold = 0.8, .canonical = rule, .canonical_column = "b"})
        .at(0);
  };
  EXPECT_THAT(pick(Canonical::kFrequent), testing::StartsWith("Heron Tool Hire"));
  EXPECT_EQ(pick(Canonical::kComplete), lines_[3]);
  EXPECT_EQ(pick(Canonical::kHighest), lines_[2]);
  EXPECT_EQ(pick(Canonical::kLowest), lines_[3]);
  EXPECT_FALSE(Group(*table_, {.canonical = Canonical::kLowest, .canonical_column = "z"}).ok());
}

TEST_F(Canonicalising, MergingFillsBlanksFromTheMembers) {
  const GroupOptions options{
      .threshold = 0.8, .canonical = Canonical::kHighest, .canonical_column = "b"};
  const MergedGroups merged = Merge(*table_, Group(*table_, options).value());
  ASSERT_THAT(merged.sizes, ElementsAre(4));
  EXPECT_EQ(LineOf(merged.rows[0]), "Heron Tools Hire|10|Leeds|x");
}

TEST(Group, ADoubtfulMemberCanBeLeftOut) {
  const Lines rows = {"Heron Tool Hire Leeds", "Heron Tools Hire Leeds", "Maple Dental York"};
  const Grouping grouping = Group(*IndexOf(rows), {}).value();
  const double confidence =
      std::min(grouping.members[0].confidence, grouping.members[1].confidence);
  ASSERT_TRUE(confidence > 0.5 && confidence < 1);
  EXPECT_EQ(Groups(rows, {.min_confidence = confidence}).size(), 2);
  EXPECT_EQ(Groups(rows, {.min_confidence = confidence + 1e-4}).size(), 3);
}

TEST(Group, ARowThatNearlyJoinedIsLessSureToStandAlone) {
  const auto table =
      IndexOf({"Heron Tool Hire Leeds", "Heron Tools Hire Leeds", "Maple Dental York"});
  const Grouping joined = Group(*table, {}).value();
  const Grouping apart = Group(*table, {.threshold = 1}).value();
  ASSERT_EQ(joined.members[0].canonical, joined.members[1].canonical);
  ASSERT_NE(apart.members[0].canonical, apart.members[1].canonical);
  EXPECT_LT(apart.members[0].confidence, 0.5);
  EXPECT_EQ(apart.members[2].confidence, 1);
}

TEST(Group, ANearMissIsLessSureThanAStranger) {
  const Grouping grouping =
      Group(*IndexOf({"Heron Tool Hire Ltd", "Heron Plant Hire", "Maple Dental"}), {}).value();
  ASSERT_NE(grouping.members[0].canonical, grouping.members[1].canonical);
  EXPECT_GT(grouping.members[0].confidence, 0.5);
  EXPECT_LT(grouping.members[0].confidence, 1);
  EXPECT_EQ(grouping.members[2].confidence, 1);
}

TEST(Group, AConflictKeepsRowsApartAndLeavesADoubt) {
  const Grouping grouping =
      Group(*IndexOf({"Heron Tool Hire Ltd", "Heron Tool Hire Leasing Ltd", "Maple Dental Ltd"}),
            {})
          .value();
  ASSERT_NE(grouping.members[0].canonical, grouping.members[1].canonical);
  EXPECT_GT(grouping.members[0].confidence, 0.5);
  EXPECT_LT(grouping.members[0].confidence, 1);
}

}  // namespace
}  // namespace akin
