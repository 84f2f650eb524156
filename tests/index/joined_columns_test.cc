// Compared columns that are made of several: `+` joins them, and `|` gives alternatives.

#include "base/column_expression.h"
#include "tests/index/groups.h"
#include "tests/index/lookups.h"

namespace akin {
namespace {

using testing::ElementsAre;
using JoinedColumns = Lookup;

const Lines kSplitNames = {"Helen|Corvane", "Peter|Corvane", "Helen|Brack", "David|Norvik"};
const Lines kAliases = {"Norvik Marine Ltd|Sedge Boats", "Heron Tools Ltd|Heron Tool Ltd",
                        "Tern Freight Inc|", "|Maple Dental Corp"};

// The value that the row `line` gives as an input.
std::string InputOf(std::string_view expression, const std::string& line) {
  const Rows rows = RowsOf({line});
  return ColumnExpression::Parse(expression, {"a", "b"}).value().ValueOf(rows[0].Cells());
}

TEST(ColumnExpression, JoinsBeforeItChooses) {
  const Lines header = {"first", "last", "alias"};
  const ColumnExpression expression = ColumnExpression::Parse("First+last|alias", header).value();
  EXPECT_THAT(expression.alternatives, ElementsAre(ElementsAre(0, 1), ElementsAre(2)));
  EXPECT_EQ(expression.ToString(header), "first+last|alias");
}

TEST(ColumnExpression, ARealColumnOfThatNameWins) {
  EXPECT_THAT(ColumnExpression::Parse("a+b", {"a", "b", "a+b"}).value().alternatives,
              ElementsAre(ElementsAre(2)));
}

TEST(ColumnExpression, NamesAPartThatIsNoColumn) {
  EXPECT_THAT(std::string(ColumnExpression::Parse("a+middle", {"a", "b"}).status().message()),
              testing::HasSubstr("middle"));
  for (const char* text : {"a+", "|b", "a||b"})
    EXPECT_FALSE(ColumnExpression::Parse(text, {"a", "b"}).ok()) << text;
}

TEST_F(JoinedColumns, OneValueIsComparedWithSeveralColumns) {
  EXPECT_EQ(Ask("Helen Corvane", kSplitNames, {}, On("a+b")).at(0).similarity, 1);
  EXPECT_EQ(SureRow("Corvane, Peter", kSplitNames, On("a+b")), "Peter|Corvane");
}

TEST_F(JoinedColumns, AndSeveralWithOne) {
  const Lines whole = {"Helen Corvane", "Peter Corvane", "Helen Brack"};
  EXPECT_EQ(Ask(InputOf("a+b", "Peter|Corvane"), whole).at(0).similarity, 1);
  EXPECT_EQ(SureRow(InputOf("a+b", "Hleen|Brack"), whole), "Helen Brack");
}

TEST_F(JoinedColumns, ARowScoresByItsBestAlternative) {
  EXPECT_EQ(SureRow("Sedge Boat", kAliases, On("a|b")), kAliases[0]);
  EXPECT_EQ(SureRow("Maple Dental", kAliases, On("a|b")), kAliases[3]);
  EXPECT_EQ(Ask("Sedge Boats", kAliases, {}, On("a|b")).at(0).similarity, 1);
}

TEST_F(JoinedColumns, TheAlternativesOfOneRowDoNotCompete) {
  EXPECT_EQ(SureRow("Heron Tools", kAliases, On("a|b")), kAliases[1]);
  EXPECT_THAT(Found({"Heron Tools"}, kAliases, {.threshold = 0.6, .max_matches = 3}, On("a|b")),
              ElementsAre(kAliases[1]));
}

TEST_F(JoinedColumns, AnInputIsSureOnlyIfItsAlternativesAgree) {
  const Lines firms = {"Norvik Marine Ltd", "Heron Tools Ltd", "Tern Freight Inc"};
  EXPECT_EQ(SureRow(InputOf("a|b", "Quince Bakery|Heron Tools"), firms), firms[1]);
  EXPECT_EQ(SureRow(InputOf("a|b", "|Heron Tools"), firms), firms[1]);
  const Answer torn = Ask(InputOf("a|b", firms[0] + "|" + firms[1]), firms, {.max_matches = 2});
  ASSERT_EQ(torn.size(), 2);
  EXPECT_EQ(torn[0].verdict, Verdict::kReview);
  EXPECT_LE(torn[0].confidence, 0.5);
}

TEST_F(JoinedColumns, AKoreanAddressFindsItsRowByRoadOrByLot) {
  // Province and district; road, underground and building number; town, mountain and lot number.
  const Lines official = {"서울특별시|강남구|솔내로|0|12|0|매화동|0|737|1",
                          "서울특별시|강남구|솔내로|0|12|3|매화동|0|737|0",
                          "서울특별시|강남구|솔내로|1|12|0|매화동|1|737|1",
                          "부산광역시|중구|청운로|0|40|0|다온동|0|9|2"};
  const Adjust on = On("a+b+c+d+e+f|a+b+g+h+i+j");
  for (const auto& [input, row] :
       std::vector<std::pair<std::string, size_t>>{{"서울 강남구 솔내로 12, 3층", 0},
                                                   {"서울 강남구 매화동 737-1번지", 0},
                                                   {"서울 강남구 솔내로 12-3", 1},
                                                   {"서울 강남구 매화동 737", 1},
                                                   {"서울 강남구 솔내로 지하12", 2},
                                                   {"서울 강남구 매화동 산737-1", 2}}) {
    EXPECT_EQ(SureRow(input, official, on), official[row]) << input;
  }
  EXPECT_EQ(SureRow("서울 강남구 솔내로 737-1", official, on), "");
}

TEST_F(JoinedColumns, AreGroupedAsOneValue) {
  EXPECT_EQ(Groups(Plus(kSplitNames, {"Helen Corvane|"}), {}, On("a+b")),
            (Sets{{1, 5}, {2}, {3}, {4}}));
}

TEST_F(JoinedColumns, RowsAreGroupedByAnyAlternative) {
  for (const GroupOptions& options : {GroupOptions{}, GroupOptions{.threshold = 0.9}}) {
    EXPECT_EQ(Groups(Plus(kAliases, {"Sedge Boats|"}), options, On("a|b")),
              (Sets{{1, 5}, {2}, {3}, {4}}));
  }
}

}  // namespace
}  // namespace akin
