#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "base/null.h"
#include "index/merge/record_merger.h"
#include "index/merge/value_order.h"

namespace akin {
namespace {

using ::testing::ElementsAre;
using enum MergeRule::Pick;

// Of a table with the columns "value" and "by". Every order of the rows must give the same.
std::vector<std::string_view> MergeByRules(const std::vector<MergeRule>& rules, const Rows& table) {
  std::vector<Row> rows;
  rows.reserve(table.size());
  for (size_t i = 0; i < table.size(); ++i) rows.push_back(table[i]);
  Definition definition;
  definition.header = {"value", "by"};
  definition.merge_rules = rules;
  const RecordMerger merger(definition, [&] { return rows; });
  std::vector<std::string_view> merged = merger.Merge(rows);
  std::ranges::sort(rows, {}, &Row::packed);
  do {
    EXPECT_EQ(merger.Merge(rows), merged);
  } while (std::ranges::next_permutation(rows, {}, &Row::packed).found);
  return merged;
}

TEST(RecordMerger, TakesTheMostFrequentThenTheLongerThenTheFirst) {
  EXPECT_THAT(MergeByRules({}, {{"Al", "b"}, {"Al", "a"}, {"Albert", ""}}), ElementsAre("Al", "a"));
  EXPECT_THAT(MergeByRules({}, {{"Al", " "}, {"Albert", " "}, {"", "x"}}),
              ElementsAre("Albert", "x"));
}

TEST(RecordMerger, PrefersAValueToAPlaceholderAndThatToABlank) {
  EXPECT_THAT(MergeByRules({}, {{"N/A", ""}, {"N/A", "없음"}, {"-", ""}, {"-", ""}, {"7", ""}}),
              ElementsAre("7", "없음"));
}

TEST(RecordMerger, KeepsANullOnlyIfAllAre) {
  const Rows table = {{kNull, kNull}, {"", kNull}};
  const std::vector<std::string_view> merged = MergeByRules({}, table);
  EXPECT_FALSE(IsNull(merged[0]));
  EXPECT_TRUE(IsNull(merged[1]));
}

TEST(RecordMerger, CountsCharactersAndNotBytesOrPadding) {
  EXPECT_THAT(MergeByRules({{"*", kLongest}}, {{"한빛상사", "ab    "}, {"Hanbit", "abc"}}),
              ElementsAre("Hanbit", "abc"));
}

TEST(RecordMerger, TakesTheNewestValueThatIsThere) {
  EXPECT_THAT(MergeByRules({{"*", kNewest, "by"}}, {{"old", "9 Dec 2019"},
                                                    {"new", "2020-01-10"},
                                                    {"", "1 Feb 2020"},
                                                    {"undated", "unknown"}}),
              ElementsAre("new", "1 Feb 2020"));
}

TEST(RecordMerger, TakesThePreferredSourceAndLetsAColumnHaveItsOwnRule) {
  const Rows table = {{"a", "web"}, {"a", "web"}, {"b", " CRM"}, {"", "billing"}};
  EXPECT_THAT(MergeByRules({{"by", kFrequent}, {"*", kPreferred, "by", {"billing", "crm"}}}, table),
              ElementsAre("b", "web"));
  EXPECT_THAT(MergeByRules({{"value", kPreferred, "by", {"post"}}}, table),
              ElementsAre("a", "web"));
}

TEST(ValueOrder, ReadsEachColumnInItsOwnWay) {
  const std::vector<std::vector<std::string_view>> ascending = {
      {"", "n/a", "9", "10", "1,500"},
      {"1,5", "2,25", "1.000,5"},
      {"201203", "201911", "202003"},
      {"20191231", "2020-01-02", "3 Jan 2020", "2020년 1월 4일", "January 5, 2020", "2020.1.10"},
      {"05/02/2020", "03/04/2020", "25/04/2020"},
      {"03/04/2020", "04/25/2020", "05/02/2020"},
      {"03/04/2020", "05/02/2020"},
      {"05.02.2020", "03.04.2020"},
      {"12/31/99", "1/2/00"},
      {"1/2/2020 12:10 AM", "1/2/2020 9:05 AM", "1/2/2020 12:00 PM", "1/2/2020 1:00:01 p.m."},
      {"2020-01-02 오전 11:00:00", "2020-01-02 오후 1:00:00"},
      {"2020-01-03T01:00:00+09:00", "2020-01-02T17:00:00Z", "2020-01-02 17:00:00.25+00",
       "2020-01-02 14:00:00 -0330"},
      {"Mon Jan 2 15:04:05 2006", "Fri Feb 3 01:00:00 2006"},
      {"draft", "final"}};
  for (const std::vector<std::string_view>& column : ascending) {
    const std::vector<uint32_t> ranks = ValueOrder::OfDatesOrNumbers(column).Rank(column);
    EXPECT_EQ(std::ranges::adjacent_find(ranks, std::greater_equal()), ranks.end())
        << column.back();
  }
}

}  // namespace
}  // namespace akin
