#include <gmock/gmock.h>

#include <cmath>

#include "tests/index/lookups.h"

namespace akin {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

const Lines kDongs = {"서울특별시 강남구 삼성동", "서울특별시 강남구 역삼동",
                      "서울특별시 관악구 신림동", "서울특별시 송파구 석촌동",
                      "대전광역시 동구 삼성동",   "대전광역시 중구 중촌동",
                      "부산광역시 중구 중앙동",   "경기도 파주시 금촌동"};
const Lines kChapters = {"Chapter 1", "Chapter 2", "Chapter 3"};

TEST_F(Lookup, TypedKoreanAddressesFindTheOfficialRow) {
  EXPECT_THAT(Found({kDongs[0], "서울시 강남구 삼성동", "서울 강남구 삼성동", "서울 강남 삼성",
                     "서울강남구삼성동"},
                    kDongs),
              Each(kDongs[0]));
  EXPECT_THAT(Found({"부산중구중앙동", "서울 관악구 신림1동"}, kDongs),
              ElementsAre(kDongs[6], kDongs[2]));
  EXPECT_THAT(Found({"메화동"}, {"송화동", "매화동"}), ElementsAre("매화동"));
}

TEST_F(Lookup, TheMostSpecificCoveredRowWins) {
  const Lines nested = {"경기도 가평군", "경기도 가평군 청평면", "경기도 가평군 청평면 솔내리"};
  EXPECT_EQ(Found({"경기 가평 12", "경기 가평 청평 12", "경기 가평 청평 솔내 12"}, nested), nested);
}

TEST_F(Lookup, GivesAsManyMatchesAsAreAskedFor) {
  const Lines reference = {"서울시 강서구", "서울시 강동구", "부산시 해운대구"};
  EXPECT_THAT(Found({"서울 강동구"}, reference), ElementsAre("서울시 강동구"));
  EXPECT_THAT(Found({"서울 강동구"}, reference, {.max_matches = 2}),
              ElementsAre("서울시 강동구", "서울시 강서구"));
}

TEST_F(Lookup, ScoresDependOnNoOptionAndSimilarityOnNoOtherRow) {
  const Match match = Ask("서울 강남 삼성", kDongs).at(0);
  EXPECT_EQ(Ask("서울 강남 삼성", {kDongs[0]}, {.threshold = 0}).at(0).similarity,
            match.similarity);
  EXPECT_EQ(Ask("서울 강남 삼성", kDongs, {.threshold = 0, .max_matches = 8}).at(0).confidence,
            match.confidence);
}

TEST_F(Lookup, ConfidenceIsNotSimilarity) {
  const Answer rivals = Ask("Chapter 4", kChapters, {.min_confidence = 0, .max_matches = 3});
  const Match alone = Ask("3", kChapters, {.min_confidence = 0}).at(0);
  ASSERT_EQ(rivals.size(), 3);
  for (const Match& rival : rivals) {
    EXPECT_GE(rival.similarity, 0.75);
    EXPECT_LE(rival.confidence, 0.34);
    EXPECT_LT(rival.confidence, alone.confidence);
    EXPECT_EQ(rival.verdict, Verdict::kReview);
  }
  EXPECT_EQ(LineOf(alone.row), "Chapter 3");
  EXPECT_LT(alone.similarity, 0.4);
}

TEST_F(Lookup, RowsThatFitEquallyShareTheConfidence) {
  const Lines reference = {"5 Millpond Lane Norwich", "5 Millpond Lane Ipswich",
                           "9 Quay Road Norwich", "2 Kiln Yard Leeds"};
  EXPECT_LT(Ask("5 Millpond Ln", reference).at(0).confidence, 0.7);
}

TEST_F(Lookup, AnExactCopyIsSure) {
  const Match match = Ask("CHAPTER  2", kChapters).at(0);
  EXPECT_EQ(LineOf(match.row), "Chapter 2");
  EXPECT_EQ(match.similarity, 1);
  EXPECT_EQ(match.verdict, Verdict::kMatch);
  EXPECT_THAT(Found({"C#"}, {"C++", "C", "C#"}), ElementsAre("C#"));
  EXPECT_THAT(Found({"Tern Freight East"}, {"Tern Freight", "Tern Freight East"}),
              ElementsAre("Tern Freight East"));
}

TEST_F(Lookup, EqualRowsGoToReviewHoweverManyTheyAre) {
  Lines reference(30, "Gannet Weaving");
  reference.emplace_back("Plover Dyeworks");
  const Answer answer = Ask("Gannet Weaving", reference, {.accept = 0, .max_matches = 4});
  ASSERT_EQ(answer.size(), 4);
  EXPECT_EQ(answer[0].verdict, Verdict::kReview);
  EXPECT_EQ(answer[3].confidence, RoundScore(1.0 / 30));
}

TEST_F(Lookup, ImplausibleRowsAreNoAnswer) {
  EXPECT_THAT(Found({"zzzz"}, kDongs), ElementsAre(""));
  EXPECT_THAT(Found({"The Quarry"}, {"The Lantern Bookshop", "The Old Dairy", "The Ferry Inn"}),
              ElementsAre(""));
  EXPECT_THAT(Found({"???", "", " "}, {"***", "", "Brindle Farm"}, {.min_confidence = 0}),
              Each(""));
}

TEST_F(Lookup, ThresholdsApplyToTheRowAndToEachColumn) {
  const std::string input = "Harbour Lights Cafe|Quay Lane";
  const Lines reference = {"Harbour Light Cafe|Mill Lane"};
  const Match match = Ask(input, reference, {.threshold = 0}).at(0);
  const double a = match.column_similarities[0];
  const double b = match.column_similarities[1];
  EXPECT_GT(a, b + 0.1);
  EXPECT_NEAR(match.similarity, (a + b) / 2, 1e-3);
  EXPECT_EQ(Found({input}, reference, {.threshold = match.similarity}), reference);
  EXPECT_THAT(Found({input}, reference, {.threshold = match.similarity + 1e-4}), ElementsAre(""));
  EXPECT_EQ(Found({input}, reference, {.column_thresholds = {a, b}}), reference);
  EXPECT_THAT(Found({input}, reference, {.column_thresholds = {0, b + 0.02}}), ElementsAre(""));

  const Adjust weigh = [](Definition& definition) { definition.columns[0].weight = 3; };
  EXPECT_NEAR(Ask(input, reference, {.threshold = 0}, weigh).at(0).similarity, (3 * a + b) / 4,
              1e-3);
}

TEST_F(Lookup, AColumnBlankOnBothSidesIsLeftOutOfTheMean) {
  const Match both = Ask("Heron Tool|", {"Heron Tools|"}).at(0);
  EXPECT_EQ(both.similarity, both.column_similarities[0]);
  EXPECT_EQ(Ask("Heron Tools|", {"Heron Tools|Leeds"}).at(0).similarity, 0.5);
}

TEST_F(Lookup, ExactColumnsFilter) {
  const Lines reference = {"Tern Freight|GB", "Tern Freight Ltd|IE"};
  EXPECT_THAT(
      Found({"Tern Freight|ie", "Tern Freight|IT"}, reference, {.threshold = 0.3}, Exact(1)),
      ElementsAre(reference[1], ""));
  const Adjust both = [](Definition& d) { d.columns[0].exact = d.columns[1].exact = true; };
  EXPECT_THAT(Found({reference[0], "Tern Freight|IE"}, reference, {}, both),
              ElementsAre(reference[0], ""));
  EXPECT_THAT(Found({"04417|Depot"}, {"4417|Depot", "04417|Depot"}, {.max_matches = 2}, Exact(0)),
              ElementsAre("04417|Depot"));
}

TEST_F(Lookup, NumeralsCanForbidAMatch) {
  EXPECT_THAT(Found({"12 Quay Lane"}, {"13 Quay Lane"}, {.threshold = 0.5}),
              ElementsAre("13 Quay Lane"));
  EXPECT_THAT(
      Found({"12 Quay Lane"}, {"13 Quay Lane"}, {.threshold = 0.5}, With(Numerals::kLeading)),
      ElementsAre(""));
}

TEST_F(Lookup, NumbersDecide) {
  const Lines lots = {"가평군 솔내리 12-3", "가평군 솔내리 45-3", "가평군 솔내리 산 12-3"};
  EXPECT_THAT(Found({"가평 솔내리 산12-3번지"}, lots), ElementsAre(lots[2]));
  EXPECT_THAT(Found({"37A Tallow Rd"}, {"37 Tallow Rd", "37A Tallow Road", "37B Tallow Rd"}),
              ElementsAre("37A Tallow Road"));
  EXPECT_THAT(Found({"솔내로 40, 9층"}, {"가평군 솔내로 9", "가평군 솔내로 40"}),
              ElementsAre("가평군 솔내로 40"));
  EXPECT_THAT(Found({"港区芝２丁目１－３"}, {"港区芝一丁目", "港区芝二丁目", "港区芝三丁目"}),
              ElementsAre("港区芝二丁目"));
}

TEST_F(Lookup, FindsANumberHoweverItIsParted) {
  EXPECT_THAT(
      Found({"01012345678", "010.1234.5678", "010 1234 5678"}, {"010-1234-5678", "010-9876-1100"}),
      Each("010-1234-5678"));
  EXPECT_THAT(Found({"1980.03.04", "1980-3-4", "19800304"}, {"1980-03-04", "1975-11-30"}),
              Each("1980-03-04"));
}

TEST_F(Lookup, ARelativeIsNeverSure) {
  const Lines roads = {"서울특별시 강남구 솔내로 9", "서울특별시 관악구 신림동 산 56-1",
                       "12 North Main Street Leeds", "221 Elm Avenue Apt 4 York"};
  for (const char* input :
       {"서울 강남구 솔내로77길 9", "서울 강남구 솔내로 99 9호", "서울 관악구 봉천동 산 56-1",
        "12 South Main Street Leeds", "4 Elm Avenue Apt 221 York"}) {
    EXPECT_FALSE(IsSure(input, roads)) << input;
  }
  EXPECT_FALSE(IsSure("Vitamin D 500mg", {"Vitamin C 500mg", "Fish oil 1000mg", "Zinc 25mg"}));
  EXPECT_FALSE(IsSure("Senior C# Developer", {"Senior C++ Developer", "Office Manager", "Nurse"}));
  EXPECT_FALSE(IsSure("Energy rating A", {"Energy rating A+", "Water use", "Noise level"}));
  EXPECT_FALSE(IsSure("가평군 솔내리 3 12호", {"가평군 솔내리 12-3", "파주시 금촌동 7"}));
  EXPECT_FALSE(IsSure("Tolva KF-2000XR4", {"Tolva KH-2000XR4", "Brenn Q45", "Oriel Z7"}));
  EXPECT_FALSE(IsSure("임솔비", {"김솔비", "박하람", "최다온"}));
  EXPECT_FALSE(IsSure("가평군 솔내리 12-4", {"가평군 솔내리 12-3", "파주시 금촌동 7"}));
  EXPECT_FALSE(IsSure("가평군 솔내리 12-4", {"가평군 솔내리 12", "파주시 금촌동 7"}));
  EXPECT_FALSE(IsSure("Wenna Corvane|4 Quay Lane|Leeds",
                      {"Dario Corvane|4 Quay Lane|Leeds", "Ilse Brack|9 Kiln Yard|York"}));
}

TEST_F(Lookup, TheTellingWordDecides) {
  EXPECT_THAT(
      Found({"Norvik T.R. Kettle"}, {"Norvik Tall Kettle", "Norvik Kettle", "Norvik TR Kettle"}),
      ElementsAre("Norvik TR Kettle"));
  const Lines branches = {"County Library Service Branch Ashby",
                          "County Library Service Branch Fenwick",
                          "County Library Service Branch Oakmere"};
  EXPECT_THAT(Found({"county library service oakmere"}, branches), ElementsAre(branches[2]));
  EXPECT_THAT(Found({"Brightwell Corp"}, {"Bright-Well Drilling Corp", "Brightwell Corporation"}),
              ElementsAre("Brightwell Corporation"));
}

TEST_F(Lookup, FindsValuesInTheWrongColumn) {
  EXPECT_THAT(Found({"Quay Lane|Heron Tools"}, {"Heron Tools|Quay Lane", "Maple Dental|Mill Lane"}),
              ElementsAre("Heron Tools|Quay Lane"));
}

TEST_F(Lookup, FreeTextDoesNotSwampAName) {
  std::string blurb;
  for (int i = 0; i < 80; ++i)
    blurb += " fine" + std::string(1 + i % 9, static_cast<char>('a' + i % 23));
  const Lines reference = {"Norvik Kettle KT-400|steel", "Heron Toaster|" + blurb};
  EXPECT_THAT(Found({"Norvik KT400 kettle|" + blurb.substr(0, blurb.size() / 3)}, reference),
              ElementsAre(reference[0]));
}

TEST_F(Lookup, KeepsEveryScriptAndShortWords) {
  const Lines names = {"푸른솔 상회", "Тихая гавань", "붉은돌 공방",
                       "مخبز النور",  "青山書店",     "ร้านดอกไม้"};
  EXPECT_EQ(Found(names, names), names);
  const Lines words = {"솔내", "QX", "fjord", "hello"};
  EXPECT_EQ(Found({"솔내", "QX", "fjrd", "helo"}, words, {.threshold = 0.6}), words);
}

TEST_F(Lookup, AnAnswerDoesNotDependOnTheBatch) {
  const auto index = IndexOf({"Saltmarsh", "Pinecrest"});
  Lines inputs(300, "zzzz");
  inputs.emplace_back("Saltmarch");
  const Match alone = Ask("Saltmarch", {"Saltmarsh", "Pinecrest"}).at(0);
  EXPECT_EQ(LineOf(alone.row), "Saltmarsh");
  EXPECT_EQ(index->Lookup(RowsOf(inputs), {}).value().back().at(0).confidence, alone.confidence);
}

TEST_F(Lookup, SynonymsAreSearchedFor) {
  const Lines reference = {"Greater London", "West Midlands"};
  EXPECT_THAT(Found({"Big Smoke"}, reference), ElementsAre(""));
  const Adjust synonyms = [](Definition& d) { d.synonyms = {{"Big Smoke", "Greater London"}}; };
  EXPECT_THAT(Found({"Big Smoke"}, reference, {}, synonyms), ElementsAre(reference[0]));
}

TEST_F(Lookup, TheRestIsWhatTheRowDoesNotAccountFor) {
  const auto rest = [&](const std::string& input) {
    return Ask(input, kDongs, {.rest = true}).at(0).rest.at(0);
  };
  EXPECT_EQ(rest("서울 강남구 삼성동 101동 1203호"), "101동 1203호");
  EXPECT_EQ(rest("서울 강남구 삼성동 12-3 (솔내빌딩)"), "12-3 (솔내빌딩)");
  EXPECT_EQ(rest("서울 강남 삼성"), "");
  EXPECT_EQ(rest("서울 강남 삼성 737 B동 구관"), "737 B동 구관");
  EXPECT_THAT(rest("서울 강남구 삼성동솔내타운 101동"), HasSubstr("솔내타운 101동"));
  EXPECT_EQ(Ask("14 Quay Road Flat L", {"14 Quay Road Leeds"}, {.rest = true}).at(0).rest[0],
            "Flat L");
}

TEST_F(Lookup, AnExplanationAddsUpToTheConfidence) {
  const Match match =
      Ask("Norvik Ketle Ltd", {"Norvik Kettle", "Norvik Toaster"}, {.explain = true}).at(0);
  const Explanation& explanation = match.explanation.value();
  Lines pairs;
  for (const auto& pair : explanation.pairs)
    pairs.push_back(pair.input + ">" + pair.reference + ":" + pair.how);
  EXPECT_THAT(pairs, ElementsAre("Norvik>Norvik:equal", "Ketle>Kettle:typo", "Ltd>:"));
  EXPECT_EQ(LineOf(explanation.rival.value().row), "Norvik Toaster");
  double log_odds = 0;
  for (const auto& contribution : explanation.contributions) log_odds += contribution.log_odds;
  EXPECT_NEAR(1 / (1 + std::exp(-log_odds)), match.confidence, 1e-3);
}

TEST_F(Lookup, BadInputIsRefusedByName) {
  const auto index = IndexOf(kChapters);
  const auto refusal = [&](const Lines& inputs, const LookupOptions& options = {}) {
    return std::string(index->Lookup(RowsOf(inputs), options).status().message());
  };
  EXPECT_THAT(refusal({"x", "x|y"}), HasSubstr("row 2 has 2 values"));
  EXPECT_THAT(refusal({"\xFF"}), HasSubstr("not UTF-8"));
  EXPECT_THAT(refusal({std::string(kMaxValueBytes + 1, 'x')}), HasSubstr("at most 65536"));
  EXPECT_THAT(refusal({"x"}, {.threshold = NAN}), HasSubstr("threshold"));
  EXPECT_THAT(refusal({"x"}, {.max_matches = 0}), HasSubstr("max_matches"));
}

TEST_F(Lookup, AnEmptyIndexMatchesNothing) {
  const auto index = Index::Build({.header = {"a"}, .columns = {{.name = "a"}}}, {}).value();
  EXPECT_TRUE(index->Lookup(RowsOf({"x 1"}), {.threshold = 0}).value().at(0).empty());
}

TEST_F(Lookup, StopsWhenCancelled) {
  const Work work{.cancelled = [] { return true; }};
  EXPECT_TRUE(absl::IsCancelled(IndexOf(kChapters)->Lookup(RowsOf({"x"}), {}, work).status()));
}

}  // namespace
}  // namespace akin
