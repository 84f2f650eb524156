#include <gtest/gtest.h>
// RapidCheck's macros need GoogleTest's.
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/edit_distance.h"
#include "matcher/align/aligner.h"
#include "tests/matcher/values.h"

namespace akin {
namespace {

Alignment Align(std::string_view a, std::string_view b, const TextOptions& options = {},
                const std::vector<SynonymSet>& synonyms = {}) {
  const ReadValue x(a, {.subject = true}, options);
  const ReadValue y(b, {.subject = true}, options);
  std::vector<Synonyms::Set> sets;
  for (const SynonymSet& phrases : synonyms) {
    Synonyms::Set& set = sets.emplace_back();
    for (const std::string& phrase : phrases) {
      const ReadValue read(phrase, {}, options);
      Synonyms::Phrase& hashes = set.emplace_back();
      for (const Word& word : read.row().words) hashes.push_back(word.hash);
    }
  }
  const std::vector<FuzzyColumn> columns = {
      {1, options.numerals, Synonyms(std::move(sets)), ColumnKind::kText, &TextKind()}};
  return Aligner(columns).Align(x.row(), y.row());
}

double Similarity(std::string_view a, std::string_view b, const TextOptions& options = {}) {
  return Align(a, b, options).similarity;
}

bool NumbersConflict(std::string_view a, std::string_view b) {
  return Align(a, b).columns[0].numbers_conflict;
}

TEST(Similarity, FallsAsTheTextsPart) {
  EXPECT_EQ(Similarity("AAA AA", "aaa  aa"), 1);
  EXPECT_LT(Similarity("AAA AB", "AAA AA"), 1);
  EXPECT_GT(Similarity("AAA AB", "AAA AA"), Similarity("AAA BB", "AAA AA"));
  EXPECT_GT(Similarity("AAA BB", "AAA AA"), 0);
  EXPECT_EQ(Similarity("xyz", "AAA AA"), 0);
}

TEST(Similarity, IsOneOnlyForEqualTexts) {
  EXPECT_LT(Similarity("Tern Freight East", "Tern Freight"), 1);
  EXPECT_LT(Similarity("Tern-Freight", "Tern Freight"), 1);
  EXPECT_LT(Similarity("4417", "04417"), 1);
  EXPECT_EQ(Similarity("\u1109\u1169\u11af\u1107\u1161\u11c0", "솔밭"), 1);
}

TEST(Similarity, ForgivesHowPeopleWrite) {
  for (const auto& [a, b] : std::vector<std::pair<std::string, std::string>>{
           {"Field Operations Mgr", "Field Operations Manager"},
           {"Exec Vice Pres", "Executive Vice President"},
           {"Kettle Norvik", "Norvik Kettle"},
           {"millpondlane", "Mill Pond Lane"},
           {"Norvik T.R.", "Norvik TR"},
           {"KX-TG6313S", "KXTG6313S"},
           {"Chandlers Wahrf", "Chandlers Wharf"},
           {"Depot 4417", "Depot 04417"},
           {"서울강남구삼성동", "서울특별시 강남구 삼성동"},
           {"충북 충주 연수동", "충청북도 충주시 연수동"},
           {"港区芝２丁目", "港区芝二丁目"},
           {"563-4755", "5634755"},
           {"전라북도 군산시 산북동", "전북특별자치도 군산시 산북동"}}) {
    EXPECT_GE(Similarity(a, b), 0.78) << a;
  }
  EXPECT_GE(Similarity("NRL Reserves", "Northern Rowing League Reserves"), 0.75);
}

TEST(Similarity, OneWrongJamoIsASmallError) {
  EXPECT_GT(Similarity("메화동", "매화동"), Similarity("메화동", "송화동") + 0.2);
}

TEST(Similarity, WordsMayChangePlacesButNotTheirPieces) {
  EXPECT_GE(Similarity("amber|violet", "violet|amber"), 0.8);
  EXPECT_LT(Similarity("amber|violet", "violet|amber", {.delimiters = " "}), 0.6);
}

TEST(Similarity, EachDistinctionCanBeMadeToCount) {
  const auto check = [](std::string_view a, std::string_view b, Distinctions distinguish) {
    EXPECT_EQ(Similarity(a, b), 1) << a;
    EXPECT_LT(Similarity(a, b, {.distinguish = distinguish}), 1) << a;
  };
  check("ACME", "acme", {.letter_case = true});
  check("Crème", "Creme", {.accents = true});
  check("ＡＢＣ１２", "ABC12", {.width = true});
  check("サクラ", "さくら", {.kana = true});
  EXPECT_LT(Similarity("ガス", "カス"), 1);
}

TEST(Numbers, ConflictUnlessOneSideMerelyHasMore) {
  EXPECT_TRUE(NumbersConflict("솔내리 12-3", "솔내리 45-3"));
  EXPECT_TRUE(NumbersConflict("솔내리 12-3", "솔내리 12"));
  EXPECT_TRUE(NumbersConflict("솔내리 12-3", "솔내리 123"));
  EXPECT_TRUE(NumbersConflict("솔내리 12-3", "솔내리 산 12-3"));
  EXPECT_TRUE(NumbersConflict("솔내로 40, 9층", "솔내로 9"));
  EXPECT_TRUE(NumbersConflict("37A Tallow Rd", "37 Tallow Rd"));
  EXPECT_TRUE(NumbersConflict("Invoice 10000", "Invoice 100.00"));
  EXPECT_TRUE(NumbersConflict("Ginza 11-2-3", "Ginza 1-12-3"));
  EXPECT_TRUE(NumbersConflict("역삼동 12 - 3", "역삼동 12"));
  EXPECT_TRUE(NumbersConflict("역삼동 12번지 3", "역삼동 12"));
  EXPECT_FALSE(NumbersConflict("솔내로152번지3층", "솔내로 152"));
  EXPECT_FALSE(NumbersConflict("1980.3.4", "1980-03-04"));
  EXPECT_FALSE(NumbersConflict("37 A Tallow Rd", "37A Tallow Rd"));
  EXPECT_FALSE(NumbersConflict("솔내리산12-3", "솔내리 산 12-3번지"));
  EXPECT_FALSE(NumbersConflict("솔내로 40, 9층", "솔내로 40"));
  EXPECT_FALSE(NumbersConflict("Depot 007", "Depot 7"));
}

TEST(Numbers, ConflictWhenAnotherIsInTheirPlace) {
  EXPECT_TRUE(NumbersConflict("솔내로77길 9", "솔내로 9"));
  EXPECT_TRUE(NumbersConflict("솔내로 99 152호", "솔내로 152"));
  EXPECT_TRUE(NumbersConflict("Flat 14 20 Quay Lane", "14 Quay Lane"));
  EXPECT_TRUE(NumbersConflict("4 Elm Avenue Apt 221", "221 Elm Avenue Apt 4"));
  EXPECT_FALSE(NumbersConflict("Apt 4, 221 Elm Avenue", "221 Elm Avenue Apt 4"));
  EXPECT_FALSE(NumbersConflict("역삼1동 737", "역삼동 737"));
}

TEST(Numbers, ConflictWhenTheirHalvesAreTurnedRound) {
  EXPECT_TRUE(NumbersConflict("솔내리 3 12호", "솔내리 12-3"));
  EXPECT_TRUE(NumbersConflict("솔내리 12-3", "솔내리 3 12"));
  EXPECT_FALSE(NumbersConflict("솔내리 12 3호", "솔내리 12-3"));
  EXPECT_FALSE(NumbersConflict("솔내리 12-3", "솔내리 12 3"));
}

TEST(Numbers, InAnotherFormatAreAlike) {
  EXPECT_GT(Similarity("03/04/1980", "1980-03-04"), 0.7);
  EXPECT_GT(Similarity("+82-10-1234-5678", "010-1234-5678"), 0.7);
}

TEST(Synonyms, AreAlternativesAndNotRewrites) {
  const std::vector<SynonymSet> sets = {
      {"St", "Saint"}, {"St", "Street"}, {"Big Smoke", "Greater London"}};
  const auto with = [&](std::string_view a, std::string_view b) {
    return Align(a, b, {}, sets).similarity;
  };
  EXPECT_GT(with("St Olave St", "Saint Olave Street"), 0.97);
  EXPECT_EQ(with("Saint", "Street"), Similarity("Saint", "Street"));
  EXPECT_GT(with("Tern, Big Smoke", "Tern, Greater London"), 0.97);
  EXPECT_LT(with("Tern, Big", "Tern, Greater London"), 0.5);
}

int FullTableDistance(const std::u16string& a, const std::u16string& b) {
  std::vector table(a.size() + 1, std::vector<int>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      int& cell = table[i][j] = static_cast<int>(i + j);
      if (i == 0 || j == 0) continue;
      cell = std::min({table[i - 1][j] + 1, table[i][j - 1] + 1,
                       table[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cell = std::min(cell, table[i - 2][j - 2] + 1);
      }
    }
  }
  return table.back().back();
}

std::u16string AnyWord() {
  std::u16string word;
  for (const uint8_t pick : *rc::gen::arbitrary<std::vector<uint8_t>>())
    word += u"abc\u1161"[pick % 4];
  return word.substr(0, kMaxWordLength);
}

RC_GTEST_PROP(EditDistance, AgreesWithTheFullTable, ()) {
  const std::u16string a = AnyWord();
  const std::u16string b = AnyWord();
  RC_ASSERT(EditDistance(a, b) == FullTableDistance(a, b));
}

std::string AnyText() {
  static const std::vector<std::string> pieces = {
      "mill", "pond", "m",    "a",  " ",    " ",  "-",    ".",  "(", ",", "12", "0",
      "3",    "산",   "번지", "층", "솔내", "二", "丁目", "ガ", "x", "é", "𠮷", "\u0301"};
  std::string text;
  for (const uint8_t pick : *rc::gen::arbitrary<std::vector<uint8_t>>())
    text += pieces[pick % pieces.size()];
  return text;
}

RC_GTEST_PROP(Alignment, LinksNoWordMoreThanOnce, ()) {
  const std::string a = "z" + AnyText();
  const std::string b = AnyText();
  const Alignment alignment = Align(a, b);
  RC_ASSERT(alignment.similarity >= 0 && alignment.similarity < 1);
  for (const std::vector<Coverage>& side : {alignment.a, alignment.b}) {
    for (const Coverage& cover : side) {
      RC_ASSERT(cover.trust >= 0 && cover.trust <= cover.share + 1e-3 && cover.share <= 1.001);
    }
  }
  RC_ASSERT(Similarity(a, a) == 1);
}

}  // namespace
}  // namespace akin
