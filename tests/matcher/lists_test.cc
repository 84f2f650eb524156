// The built-in lists have the form that their readers rely on.

#include "matcher/lists/lists.h"

#include <gmock/gmock.h>

#include <set>
#include <string_view>

#include "matcher/text/lexicon.h"
#include "matcher/text/tokenizer.h"

namespace akin {
namespace {

TEST(Lists, EveryEntryHasWordsAndIsOnItsLineOnce) {
  Tokenizer tokenizer({});
  for (int list = 0; list <= static_cast<int>(WordList::kUnits); ++list) {
    const auto lines = LinesOf(static_cast<WordList>(list));
    EXPECT_FALSE(lines.empty()) << list;
    for (const std::vector<std::string_view>& line : lines) {
      ASSERT_FALSE(line.empty()) << list;
      // A line of headers starts with a label, which may be one of its words too.
      const auto first = line.begin() + (list == static_cast<int>(WordList::kHeaders) ? 1 : 0);
      EXPECT_EQ(std::set(first, line.end()).size(), line.end() - first) << line.front();
      for (const std::string_view entry : line)
        EXPECT_TRUE(tokenizer.Read(entry) && !tokenizer.words().empty()) << list << ": " << entry;
    }
  }
}

TEST(Lists, ALineOfRelatedWordsHasSeveral) {
  using enum WordList;
  for (const WordList list :
       {kContrasts, kHeaders, kKoreanProvinces, kKoreanSurnames, kNameSpellings, kNicknames}) {
    for (const auto& line : LinesOf(list)) EXPECT_GE(line.size(), 2) << line.front();
  }
}

TEST(Lists, KoreanDistrictsAreInKnownProvinces) {
  std::set<std::string_view> provinces;
  std::set<std::string_view> names;
  for (const auto& line : LinesOf(WordList::kKoreanProvinces)) {
    provinces.insert(line.front());
    names.insert(line.begin(), line.end());
  }
  EXPECT_EQ(provinces.size(), 17);
  std::set<std::string_view> districts;
  for (const auto& line : LinesOf(WordList::kKoreanDistricts)) {
    EXPECT_TRUE(provinces.contains(line.front())) << line.front();
    districts.insert(line.begin() + 1, line.end());
  }
  for (const auto& line : LinesOf(WordList::kKoreanFormerDistricts)) {
    ASSERT_EQ(line.size(), 3) << line.front();
    if (names.contains(line[0])) {
      EXPECT_TRUE(districts.contains(line[2]) || provinces.contains(line[2])) << line[2];
    } else {  // A renamed town, after its district.
      EXPECT_TRUE(districts.contains(line[0])) << line[0];
    }
  }
}

TEST(Lists, AnOldKanjiIsPairedWithOneOther) {
  const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  for (const auto& line : LinesOf(WordList::kOldKanji)) {
    for (const std::string_view entry : line)
      EXPECT_EQ(std::ranges::count_if(entry, starts_character), 2) << entry;
  }
}

TEST(Lists, AddressWordsStartWithThePointsOfTheCompass) {
  std::set<std::string_view> first;
  const auto lines = LinesOf(WordList::kAddressWords);
  for (size_t i = 0; i < 8; ++i) first.insert(lines.at(i).front());
  EXPECT_THAT(first, testing::UnorderedElementsAre("north", "south", "east", "west", "northeast",
                                                   "northwest", "southeast", "southwest"));
}

TEST(Lexicon, FindsTheLongestPhraseThatStartsTheWords) {
  const Lexicon& securities = Lexicon::Of<WordList::kSecurities>();
  Tokenizer tokenizer({});
  ASSERT_TRUE(tokenizer.Read("Norvik Shares of Beneficial Interest 2030"));
  EXPECT_EQ(securities.Longest(tokenizer.words()).words, 0);
  EXPECT_EQ(securities.Longest(tokenizer.words().subspan(1)).words, 4);
}

}  // namespace
}  // namespace akin
