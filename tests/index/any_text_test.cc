// Any text can be read and compared as any kind. Under the sanitizers, this finds reads out of
// range.

#include <gtest/gtest.h>

#include <cstdlib>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "index/grouping/group.h"
#include "matcher/kinds/kind.h"
#include "tests/index/tables.h"

namespace akin {
namespace {

const Lines kPieces = absl::StrSplit(
    " | | |-|-|.|,|(|)|[|#|/|+|@|·|½|0|1|2|12|007|1-2|06236|19840325|4.19|3rd|Ⅳ|１|"
    "서울|강남구|수원시|솔내|로|길|번길|번지|동|리|가|산|지하|층|호|의|제|우|김|남궁|님|(주)|"
    "주식회사|"
    "케이|비|ㄱ|\u1161|\u11af|東京都|区|丁目|番|号|階|二|十|ヶ|大字|〒|𠮷|ガ|ー|Борис|ь|Νί|نور|ء|"
    "a|b|x|f|N|St|Flat|Floor|Road|str|weg|Sixth|LS1|4AB|ro|gil|gu|ga|beon|san|Mr|Jr|van|Bill|Ltd|"
    "The|March|kg|Pro|N/A|é|\u0301|\u00AD|rkskek",
    '|');

const Lines kValues = {"(06236) 서울특별시 강남구 솔내로34번길 지하 12-3, 101동 202호 (역삼동)",
                       "경기도 수원시 팔달구 매화제1동 산 12번지 3호 지하 1층",
                       "성동구 금호2.3가동 4.19로 12의3",
                       "12-3 Maehwa-ro 34beon-gil, Sillim 1-dong, Gangnam-gu, Seoul",
                       "Flat 3, 62 1/2 W Twenty-First St NE, 2nd Floor, Leeds LS1 4AB",
                       "Alte Kranichstraße 5a, 97082 Würzburg",
                       "〒105-0014 東京都港区芝二丁目1番3号 青山ビル4F",
                       "Dr Helen R. van Corvane-Brack (Nell), Jr",
                       "남궁 하람 님",
                       "Park Ji-hun",
                       "Борис Корванов",
                       "주식회사케이비솔내화학(주)",
                       "The Northern Rowing League Co., Ltd. Class A",
                       "+44 (0)113 496 0172 ext. 4",
                       "helen.corvane+shop@example.org",
                       "25 March 1984",
                       "03/04/84",
                       "-1,500.50 kg",
                       "Tolva KF-2000XR4 Pro 128GB 2x500ml"};

class TextMaker {
 public:
  explicit TextMaker(unsigned seed) : random_(seed) {}

  std::string Fresh() {
    if (Below(2) == 0) return Mutated(kValues[Below(kValues.size())]);
    std::string text;
    for (size_t pieces = Below(8); pieces > 0; --pieces) text += Piece();
    return text;
  }

  // With a few runs of characters replaced, dropped or cut off.
  std::string Mutated(std::string text) {
    for (size_t edits = 1 + Below(3); edits > 0; --edits) {
      const size_t begin = CharacterAt(text, Below(4) == 0 ? 0 : Below(text.size() + 1));
      const size_t end = CharacterAt(text, begin + Below(Below(4) == 0 ? text.size() + 1 : 4));
      text.replace(begin, end - begin, Below(3) == 0 ? "" : Piece());
    }
    return text;
  }

 private:
  size_t Below(size_t end) { return random_() % end; }

  // Now and then it is repeated until it is longer than a word can be.
  std::string Piece() {
    const std::string& piece = kPieces[Below(kPieces.size())];
    std::string text = piece;
    for (size_t more = Below(25) == 0 ? Below(140) : 0; more > 0; --more) text += piece;
    return text;
  }

  static size_t CharacterAt(std::string_view text, size_t at) {
    while (at < text.size() && (text[at] & 0xC0) == 0x80) ++at;
    return std::min(at, text.size());
  }

  std::mt19937 random_;
};

// AKIN_TEST_SEED tries other texts.
unsigned Seed() {
  const char* given = std::getenv("AKIN_TEST_SEED");
  unsigned seed = 0;
  return given != nullptr && absl::SimpleAtoi(given, &seed) ? seed : 1;
}

std::vector<ColumnProfile> EveryProfile() {
  using enum Part;
  std::vector<ColumnProfile> profiles;
  profiles.reserve(kKindNames.size());
  for (size_t kind = 0; kind < kKindNames.size(); ++kind)
    profiles.push_back({.kind = static_cast<ColumnKind>(kind), .korean = kind % 2 == 1});
  for (const Part role : {kGiven, kFamily}) profiles.push_back({ColumnKind::kPerson, role});
  for (const Part role : {kHouse, kUnit, kTown, kPostcode})
    profiles.push_back({ColumnKind::kAddress, role});
  for (const Part role : {kYear, kMonth}) profiles.push_back({ColumnKind::kDate, role});
  for (ColumnProfile& profile : profiles) profile.subject = true;
  return profiles;
}

TEST(AnyText, IsReadByEveryKindIntoWordsFromWithinIt) {
  TextMaker maker(Seed());
  Tokenizer tokenizer({});
  WordWriter words;
  const std::vector<ColumnProfile> profiles = EveryProfile();
  for (int round = 0; round < 1'500; ++round) {
    const std::string text = maker.Fresh();
    for (const ColumnProfile& profile : profiles) {
      ASSERT_TRUE(tokenizer.Read(text));
      if (tokenizer.words().empty()) break;
      const Kind& kind = KindOf(profile.kind);
      const bool is_recognised = kind.Recognises(tokenizer);
      ASSERT_TRUE(tokenizer.Read(text));
      words.Clear();
      words.BeginValue(tokenizer, 0);
      ASSERT_TRUE(kind.Read(tokenizer, profile, words) || !is_recognised) << text;
      for (size_t i = 0; i < words.row().words.size(); ++i) {
        const size_t length = words.row().words[i].spelling.length;
        const std::string_view source = words.SourceOf(i);
        ASSERT_TRUE(length > 0 && length <= kMaxWordLength) << text;
        ASSERT_TRUE(source.data() >= text.data() && source.size() <= text.size() &&
                    source.data() + source.size() <= text.data() + text.size())
            << text;
      }
    }
  }
}

bool IsScore(double score) { return score >= 0 && score <= 1; }

// Each input is a mutation of its row, so that the two have enough in common to be judged in depth.
TEST(AnyText, IsComparedExplainedAndGroupedAsEveryKind) {
  TextMaker maker(Seed());
  for (const ColumnProfile& profile : EveryProfile()) {
    Lines rows;
    Lines inputs;
    for (int i = 0; i < 60; ++i) {
      rows.push_back(maker.Fresh());
      inputs.push_back(maker.Mutated(rows.back()));
    }
    const Adjust adjust = [&](Definition& definition) { definition.profiles = {profile}; };
    const auto index = IndexOf(rows, adjust);
    const LookupOptions options{
        .threshold = 0, .max_matches = 2, .rest = true, .detail = true, .explain = true};
    const std::vector<Answer> answers = index->Lookup(RowsOf(inputs), options).value();
    for (size_t i = 0; i < inputs.size(); ++i) {
      for (const Match& match : answers[i]) {
        EXPECT_TRUE(IsScore(match.similarity) && IsScore(match.confidence))
            << inputs[i] << " / " << LineOf(match.row);
      }
    }
    rows.resize(15);
    inputs.resize(15);
    const Grouping grouping = Group(*IndexOf(Plus(rows, inputs), adjust), {}).value();
    for (const Grouping::Member& member : grouping.members)
      EXPECT_TRUE(IsScore(member.similarity) && IsScore(member.confidence));
  }
}

TEST(AnyText, IsDetectedJoinedAndChosenAmong) {
  TextMaker maker(Seed());
  for (int round = 0; round < 40; ++round) {
    const Lines cells = {maker.Fresh(), maker.Fresh(), maker.Fresh(), maker.Fresh()};
    const auto mutated = [&](size_t i) { return maker.Mutated(cells[i]); };
    Lines rows;
    for (int i = 0; i < 4; ++i)
      rows.push_back(absl::StrJoin({mutated(0), mutated(1), mutated(2), mutated(3)}, "|"));
    const auto index =
        IndexOf(rows, [](Definition& definition) { definition.columns = {{"a+b|c"}, {"d"}}; });
    const std::string input =
        cells[0] + kPartSeparator + cells[1] + kAlternativeSeparator + cells[2] + "|" + cells[3];
    const std::vector<Answer> answers =
        index
            ->Lookup(RowsOf({input}),
                     {.threshold = 0, .rest = true, .detail = true, .explain = true})
            .value();
    for (const Match& match : answers[0])
      EXPECT_TRUE(IsScore(match.similarity) && IsScore(match.confidence)) << input;
  }
}

}  // namespace
}  // namespace akin
