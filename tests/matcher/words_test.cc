#include <gmock/gmock.h>
#include <unicode/normalizer2.h>

#include <string>
#include <vector>

#include "matcher/text/numbers.h"
#include "matcher/text/tokenizer.h"

namespace akin {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> WordsOf(std::string_view value, const TextOptions& options = {}) {
  Tokenizer tokenizer(options);
  EXPECT_TRUE(tokenizer.Read(value));
  std::vector<std::string> words;
  // Composed again, so that Hangul can be read.
  for (const Word& word : tokenizer.words()) {
    UErrorCode error = U_ZERO_ERROR;
    icu::Normalizer2::getNFCInstance(error)
        ->normalize(icu::UnicodeString(word.spelling.data, word.spelling.length), error)
        .toUTF8String(words.emplace_back());
  }
  return words;
}

TEST(Words, AreCutAtWhiteSpaceAndPunctuation) {
  EXPECT_THAT(WordsOf(" Quay\u00A0Lane,Leeds|UK「East」"),
              ElementsAre("quay", "lane", "leeds", "uk", "east"));
  EXPECT_THAT(WordsOf(R"(,.;:-"'&/\@!?()<>[]{}|#*^%)"), IsEmpty());
}

TEST(Words, AreCutOnlyAtTheGivenDelimiters) {
  EXPECT_THAT(WordsOf("a-b c ; d", {.delimiters = ";"}), ElementsAre("a-b c", "d"));
}

TEST(Words, LoseCaseAccentsAndInvisibleCharacters) {
  EXPECT_THAT(WordsOf("ŁÓDŹ Søren Stra\u00ADße"), ElementsAre("lodz", "soren", "strasse"));
}

TEST(Words, KeepTheMarksThatAreNoAccents) {
  EXPECT_THAT(WordsOf("ｶﾞｽ ร้าน किताब"), ElementsAre("ガス", "ร้าน", "किताब"));
}

TEST(Words, PutMarksInOneOrderWhenAccentsCount) {
  const TextOptions options{.distinguish = {.accents = true}};
  EXPECT_EQ(WordsOf("e\u0302\u0323", options), WordsOf("e\u0323\u0302", options));
}

TEST(Words, CanDropSymbols) {
  EXPECT_THAT(WordsOf("O'Neil + Co.", {.ignore_symbols = true}), ElementsAre("oneil", "co"));
}

TEST(Words, EndWhereTheScriptChanges) {
  EXPECT_THAT(WordsOf("KT타워 青山ビル"), ElementsAre("kt", "타워", "青", "山", "ビル"));
}

TEST(Words, LongRunsAreCutWithNothingLost) {
  for (const std::string unit : {"x", "7", "각", "1-"}) {
    std::string value;
    while (value.size() < 900) value += unit;
    std::string joined;
    for (const std::string& word : WordsOf(value)) joined += word;
    std::erase(joined, '-');
    std::erase(value, '-');
    EXPECT_EQ(joined, value);
  }
}

// After an invisible character, the same text takes the general path.
TEST(Words, OfAsciiAreTheSameOnTheFastPath) {
  for (const TextOptions& options :
       {TextOptions{}, TextOptions{.ignore_symbols = true, .delimiters = "q"}}) {
    for (char c = 0; c < 127; ++c) {
      const std::string text = std::string(" A  b") + c + c + "q 1 ";
      EXPECT_EQ(WordsOf(text, options), WordsOf("\u200B" + text, options)) << text;
    }
  }
}

TEST(Words, InvalidUtf8IsRefused) {
  Tokenizer tokenizer({});
  EXPECT_FALSE(tokenizer.Read("caf\xE9"));
}

TEST(Words, KnowWhereTheyWereTyped) {
  Tokenizer tokenizer({});
  ASSERT_TRUE(tokenizer.Read("Cafe\u0301  101동 1203호 "));
  ASSERT_EQ(tokenizer.words().size(), 3);
  EXPECT_EQ(tokenizer.Source(tokenizer.ExtentOf(0)), "Cafe\u0301");
  EXPECT_EQ(tokenizer.Source({tokenizer.ExtentOf(1).begin, tokenizer.ExtentOf(2).end}),
            "101동 1203호");
}

TEST(Numbers, AreTakenWholeAndWithoutTheirUnit) {
  for (const auto& [typed, number] :
       std::vector<std::pair<std::string, std::string>>{{"12-3", "12-3"},
                                                        {"12/3", "12-3"},
                                                        {"12-3번지", "12-3"},
                                                        {"12번지 3호", "12-3"},
                                                        {"12의3", "12-3"},
                                                        {"１２ー３", "12-3"},
                                                        {"12番3号", "12-3"},
                                                        {"산 12-3", "산12-3"},
                                                        {"37A", "37a"},
                                                        {"52nd", "52"},
                                                        {"1203호", "1203"},
                                                        {"9층", "9층"},
                                                        {"48 번길", "48번길"},
                                                        {"1,200", "1200"},
                                                        {"٣٧", "37"},
                                                        {"二十三丁目", "23"},
                                                        {"XIV", "14"},
                                                        {"007", "007"}}) {
    EXPECT_THAT(WordsOf(typed), ElementsAre(number)) << typed;
  }
}

TEST(Numbers, AreNotFoundInNames) {
  EXPECT_THAT(WordsOf("千葉 Vivid 2호선"), ElementsAre("千", "葉", "vivid", "2", "호선"));
  EXPECT_THAT(WordsOf("152,301호"), ElementsAre("152", "301"));
  EXPECT_THAT(WordsOf("152번지 1203호"), ElementsAre("152", "1203"));
}

TEST(Numbers, AreOrdinaryTextOnRequest) {
  EXPECT_THAT(WordsOf("1Seoul 12-3", {.numerals = Numerals::kNeither}),
              ElementsAre("1seoul", "12", "3"));
}

TEST(Numbers, HaveAnAmountOnlyIfTheyHaveOnePart) {
  EXPECT_EQ(AmountOf(u"49.5"), 49.5);
  EXPECT_EQ(AmountOf(u"49-5"), std::nullopt);
}

}  // namespace
}  // namespace akin
