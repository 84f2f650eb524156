#include "index/suggest/suggest.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <thread>

#include "absl/strings/str_cat.h"
#include "tests/index/tables.h"

namespace akin {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;
using testing::UnorderedElementsAreArray;

Lines Suggested(const Index& index, std::string_view text, const SuggestOptions& options = {}) {
  const std::vector<SuggestedRow> rows = Suggest(index, text, options).value();
  EXPECT_TRUE(std::ranges::is_sorted(rows, std::greater(), &SuggestedRow::score)) << text;
  Lines lines;
  for (const SuggestedRow& row : rows) lines.push_back(LineOf(row.row));
  return lines;
}

std::string First(const Index& index, std::string_view text) {
  const Lines lines = Suggested(index, text);
  return lines.empty() ? "" : lines.front();
}

Adjust Kinds(const std::vector<ColumnKind>& kinds) {
  return [=](Definition& definition) {
    for (size_t i = 0; i < kinds.size(); ++i) definition.columns[i].kind = kinds[i];
  };
}

std::shared_ptr<const Index> Firms() {
  return IndexOf(
      {"Star Bulk Carriers Corp.", "Starbucks Corporation", "Lone Star Ltd", "Star Group, L.P.",
       "The Coca-Cola Company", "McDonald's Corp", "Société Générale", "International Paper Co"},
      Kinds({ColumnKind::kOrganisation}));
}

std::shared_ptr<const Index> KoreanAddresses() {
  return IndexOf({"서울특별시 강남구 테헤란로 152", "서울특별시 강남구 테헤란로 15",
                  "서울특별시 강남구 테헤란로15길 2", "서울특별시 강남구 테헤란로 1-52",
                  "충청북도 청주시 흥덕구 한빛로 7", "부산광역시 남구 수영로 309"},
                 Kinds({ColumnKind::kAddress}));
}

TEST(Suggest, PutsFirstTheRowThatTheTextSaysMostOf) {
  EXPECT_THAT(Suggested(*Firms(), "star"),
              ElementsAre("Starbucks Corporation", "Star Group, L.P.", "Star Bulk Carriers Corp.",
                          "Lone Star Ltd"));
  EXPECT_EQ(First(*Firms(), "star "), "Star Group, L.P.");
  EXPECT_EQ(Suggest(*Firms(), "coca cola").value().front().score, 1);
}

TEST(Suggest, TakesWordsInAnyOrderAndWithAnySpacing) {
  const auto index = Firms();
  for (const char* text : {"carr star", "STARBULKCA", "b s c c"}) {
    EXPECT_EQ(First(*index, text), "Star Bulk Carriers Corp.") << text;
  }
  EXPECT_EQ(First(*index, "star buc"), "Starbucks Corporation");
  EXPECT_EQ(First(*index, "mcdonalds"), "McDonald's Corp");
  EXPECT_EQ(First(*index, "societe g"), "Société Générale");
}

TEST(Suggest, ForgivesTypos) {
  const auto index = Firms();
  for (const char* text : {"strabu", "starbk", "sttarbu", "dtarbu", "starbuks corp", "stsrbuvks"}) {
    EXPECT_EQ(First(*index, text), "Starbucks Corporation") << text;
  }
  EXPECT_THAT(Suggested(*index, "zebra"), IsEmpty());
}

TEST(Suggest, FindsWordsAsTheRowShowsThem) {
  const auto index =
      IndexOf({"Robert Hale|12 Twenty-Third Street|(212) 555-0147", "Bill Moss|9 Elm Rd|6465550199",
               "Ann Lee|40 Oak Road|718-555-0123"},
              Kinds({ColumnKind::kPerson, ColumnKind::kAddress, ColumnKind::kPhone}));
  for (const char* text : {"twenty-thi", "stree", "212) 55", "21255501", "5550147", "bob ha"}) {
    EXPECT_THAT(First(*index, text), HasSubstr("Hale")) << text;
  }
  for (const char* text : {"elm road", "646-555-01", "0199", "william"}) {
    EXPECT_THAT(First(*index, text), HasSubstr("Moss")) << text;
  }
}

TEST(Suggest, UsesSynonymsAndJoinedColumns) {
  const auto index = IndexOf({"Blue|Heron|Egret", "Red|Kite|"}, [](Definition& definition) {
    On("a+b|c")(definition);
    definition.synonyms = {{"kite", "glede"}};
  });
  EXPECT_EQ(First(*index, "blueher"), "Blue|Heron|Egret");
  EXPECT_EQ(First(*index, "egr"), "Blue|Heron|Egret");
  EXPECT_EQ(First(*index, "glede"), "Red|Kite|");
}

TEST(Suggest, FollowsHangulKeyByKey) {
  const auto index = IndexOf({"한빛도서관", "하나은행", "과일가게", "달걀마을"});
  for (const char* text : {"한", "한ㅂ", "한비", "한빛", "한빛ㄷ", "한빛돗", "ㅎㅂ", "ㅎㅂㄷㅅㄱ",
                           "도서", "한빛 도서", "gksqlc", "한빗도"}) {
    EXPECT_THAT(Suggested(*index, text), testing::Contains("한빛도서관")) << text;
  }
  // A final consonant may belong to the next syllable, and a vowel or a final may be half of one.
  EXPECT_THAT(Suggested(*index, "한"), UnorderedElementsAre("한빛도서관", "하나은행"));
  EXPECT_EQ(First(*index, "고"), "과일가게");
  EXPECT_EQ(First(*index, "닭"), "달걀마을");
  EXPECT_THAT(Suggested(*index, "ㅎㅂ"), ElementsAre("한빛도서관"));
}

TEST(Suggest, ReadsKoreanAddressesAsPeopleTypeThem) {
  const auto index = KoreanAddresses();
  for (const char* text :
       {"테헤란로 152", "테헤란로152", "서울강남구테헤란로152", "서울시 강남 테헤란로 152",
        "152 테헤란", "ㅌㅎㄹㄹ 152", "ㅅㅇㄱㄴㄱ152", "테해란로 152", "xpgpfksfh 152",
        "서울특별시강남그테헤란로152", "서울 역삼동 테헤란로 152",
        "강남구 테헤란로 152 101동 202호"}) {
    EXPECT_EQ(First(*index, text), "서울특별시 강남구 테헤란로 152") << text;
  }
  EXPECT_THAT(First(*index, "충북청주"), HasSubstr("한빛로"));
  EXPECT_THAT(Suggested(*index, "남구"), ElementsAre("부산광역시 남구 수영로 309"));
}

TEST(Suggest, TellsAFinishedNumberFromOneBeingTyped) {
  const auto index = KoreanAddresses();
  EXPECT_THAT(Suggested(*index, "테헤란로 15"),
              ElementsAre(HasSubstr("로 15"), HasSubstr("15길"), HasSubstr("152")));
  EXPECT_THAT(Suggested(*index, "테헤란로 15 "),
              ElementsAre(HasSubstr("로 15"), HasSubstr("15길")));
  EXPECT_THAT(Suggested(*index, "테헤란로 1-5"), ElementsAre(HasSubstr("1-52")));
}

TEST(Suggest, FindsJapaneseWithoutSpaces) {
  const auto index = IndexOf({"東京都港区芝公園", "京都府京都市東山区", "トヨタファイナンス"});
  EXPECT_EQ(First(*index, "東京"), "東京都港区芝公園");
  EXPECT_EQ(First(*index, "京都"), "京都府京都市東山区");
  EXPECT_EQ(First(*index, "ふぁいな"), "トヨタファイナンス");
}

TEST(Suggest, HonoursColumnsAndFilters) {
  const auto index = IndexOf({"Paris Hale|Austin|TX|a", "Ann Lee|Paris|TX|b", "Bo Paris|Reno|NV|a"},
                             [](Definition& definition) {
                               Exact(2)(definition);
                               Exact(3)(definition);
                             });
  EXPECT_THAT(Suggested(*index, "par", {.columns = {"b"}}), ElementsAre(HasSubstr("Lee")));
  EXPECT_THAT(Suggested(*index, "par", {.filters = {{"d", "a"}}}),
              ElementsAre(HasSubstr("Hale"), HasSubstr("Reno")));
  EXPECT_THAT(Suggested(*index, "par", {.columns = {"a"}, .filters = {{"c", " tx"}}}),
              ElementsAre(HasSubstr("Hale")));
  EXPECT_THAT(Suggested(*index, "par", {.filters = {{"c", "T"}}}), IsEmpty());
  EXPECT_THAT(Suggested(*index, "tx"), IsEmpty());
}

TEST(Suggest, GivesOneRowOfAnEntityHoweverManyItHas) {
  Lines lines = {"Acme Tools and Dies", "Acme Rocket Sled Works"};
  for (int i = 0; i < 100; ++i) lines.push_back(absl::StrCat("Acme ", i));
  const auto entity_of = [](Row row) -> uint64_t { return LineOf(row).size() < 10 ? 7 : 0; };
  const auto index = IndexOf(lines);
  const auto rows = Suggest(*index, "acme", {.limit = 3, .entity_of = entity_of}).value();
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[0].entity, 7);
  EXPECT_EQ(LineOf(rows[1].row), lines[0]);
  EXPECT_EQ(LineOf(rows[2].row), lines[1]);
}

TEST(Suggest, RefusesBadRequestsAndAnswersOddOnes) {
  const auto index = IndexOf({"a a a a a a a a a a a a a a a a a a a a|x", "|x"}, Exact(1));
  const auto error = [&](std::string_view text, const SuggestOptions& options) {
    const absl::Status status = Suggest(*index, text, options).status();
    EXPECT_EQ(status.code(), absl::StatusCode::kInvalidArgument);
    return std::string(status.message());
  };
  EXPECT_THAT(error("a", {.limit = 101}), HasSubstr("limit: give 1 to 100"));
  EXPECT_THAT(error(std::string(1001, 'a'), {}), HasSubstr("at most 1000 bytes"));
  EXPECT_THAT(error("\xFF", {}), HasSubstr("not UTF-8"));
  EXPECT_THAT(error("a", {.columns = {"b"}}), HasSubstr("no fuzzy column \"b\". It has these: a."));
  EXPECT_THAT(error("a", {.filters = {{"a", ""}}}), HasSubstr("no exact column \"a\""));

  for (const std::string& text : Lines{"", " ,", std::string(1000, 'a'), "ㅏ", "😀"}) {
    EXPECT_THAT(Suggested(*index, text), IsEmpty()) << text;
  }
  EXPECT_EQ(Suggested(*index, std::string(20, 'a')).size(), 1);
  const auto empty = Index::Build({.header = {"a"}, .columns = {{.name = "a"}}}, {}).value();
  EXPECT_THAT(Suggested(*empty, "a"), IsEmpty());
}

// -- Against a naive twin.

// A vowel follows each consonant and no word ends in one, so spaces can be read in only one way.
// A few words are common, so that both postings and bitmaps are read.
std::string RandomWord(std::mt19937& random) {
  std::string word;
  for (size_t syllables = 2 + random() % 2; syllables > 0; --syllables) {
    word += "bdgkmp"[random() % (1 + random() % 6)];
    word += "aeu"[random() % (1 + random() % 3)];
  }
  return word + 'x';
}

Lines RandomRows(std::mt19937& random, size_t count) {
  Lines lines;
  while (lines.size() < count) {
    std::string& line = lines.emplace_back();
    for (const char separator : std::string_view(" | |")) line += RandomWord(random) + separator;
    line += "nesw"[random() % (1 + random() % 4)];
  }
  return lines;
}

// Whether each typed word starts another of `words`.
bool Fits(std::span<const std::string> typed, const Lines& words) {
  if (typed.empty()) return true;
  for (size_t i = 0; i < words.size(); ++i) {
    if (!words[i].starts_with(typed.front())) continue;
    Lines others = words;
    others.erase(others.begin() + static_cast<ptrdiff_t>(i));
    if (Fits(typed.subspan(1), others)) return true;
  }
  return false;
}

TEST(Suggest, FindsWhatReadingEveryRowFinds) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const Lines built = RandomRows(random, 1200);
  const Lines added = RandomRows(random, 60);
  const auto index = IndexOf(built, Exact(2))
                         ->Change(RowsOf({built.begin(), built.begin() + 60}), RowsOf(added))
                         .value();
  ASSERT_GT(index->pending(), 0);
  const Lines lines = Plus({built.begin() + 60, built.end()}, added);
  std::vector<Lines> rows;
  for (const std::string& line : lines) rows.push_back(absl::StrSplit(line, absl::ByAnyChar(" |")));

  for (int trial = 0; trial < 150; ++trial) {
    const Lines& meant = rows[random() % rows.size()];
    SuggestOptions options{.limit = kMaxSuggestions};
    if (random() % 3 == 0) options.columns = {"b"};
    if (random() % 3 == 0) options.filters = {{"c", meant.back()}};
    const auto searched = [&](const Lines& row) {
      return Lines(row.begin() + (options.columns.empty() ? 0 : 2), row.end() - 1);
    };
    Lines typed = searched(meant);
    std::ranges::shuffle(typed, random);
    typed.resize(1 + random() % typed.size());
    // Two starts that end in a vowel could be one word with a space too many.
    for (std::string& word : typed) word.resize(std::min(word.size(), 1 + 2 * (random() % 4)));
    const std::string text = absl::StrJoin(typed, " ");

    Lines expected;
    for (size_t i = 0; i < rows.size(); ++i) {
      const bool passes = options.filters.empty() || rows[i].back() == meant.back();
      if (passes && Fits(typed, searched(rows[i]))) expected.push_back(lines[i]);
    }
    Lines found = Suggested(*index, text, options);
    if (expected.size() > kMaxSuggestions) {
      EXPECT_EQ(found.size(), kMaxSuggestions) << text;
      for (const std::string& line : found)
        EXPECT_EQ(std::ranges::count(expected, line), 1) << text;
      continue;
    }
    EXPECT_THAT(found, UnorderedElementsAreArray(expected)) << text;
    if (expected.size() > 30) continue;
    options.limit = 3;
    found.resize(std::min(found.size(), options.limit));
    EXPECT_EQ(Suggested(*index, text, options), found) << text;
  }
}

TEST(Suggest, DependsNeitherOnTheOrderOfRowsNorOnWhoAsksFirst) {
  std::mt19937 random(2);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const auto index = IndexOf(RandomRows(random, 300));
  const Lines expected = Suggested(*Reversed(*index, {}), "ba d");
  ASSERT_EQ(expected.size(), 10);
  std::vector<std::jthread> threads(3);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] { EXPECT_EQ(Suggested(*index, "ba d"), expected); });
  }
}

}  // namespace
}  // namespace akin
