// What holds for the values of every kind, and how columns are joined into one value.

#include "tests/matcher/values.h"

namespace akin {
namespace {

TEST(ValueReader, APlaceholderIsBlankInEveryKind) {
  for (size_t kind = 0; kind < kKindNames.size(); ++kind)
    ExpectBlank(static_cast<ColumnKind>(kind), {"", " ", "N/A", "(null)", "Unknown", "없음"});
}

TEST(ValueReader, APlaceholderIsAWholeValue) {
  EXPECT_EQ(PartsOf(ColumnKind::kText, "Unknown Waters"), (Parts{{Part::kNone, "unknown waters"}}));
}

TEST(ValueReader, ATitleIsBlankOnlyIfItsProfileSaysSo) {
  EXPECT_EQ(ReadValue("Unknown", {.subject = true}).row().words.size(), 1);
  EXPECT_EQ(ReadValue("UNKNOWN", {.subject = true, .placeholders = {"Unknown"}}).row().words.size(),
            0);
}

TEST(ValueReader, AProfilesPlaceholderIsBlankInAnySpelling) {
  const ColumnProfile profile{.kind = ColumnKind::kDate, .placeholders = {"1970-01-01"}};
  EXPECT_EQ(ReadValue("1 Jan 1970", profile).row().words.size(), 0);
  EXPECT_EQ(ReadValue("2 Jan 1970", profile).row().words.size(), 1);
}

TEST(ValueReader, AValueThatDoesNotFitItsKindIsText) {
  using enum ColumnKind;
  for (const ColumnKind kind : {kAddress, kPhone, kEmail, kDate, kNumber, kLatitude}) {
    EXPECT_EQ(PartsOf(kind, "Reception"), (Parts{{Part::kNone, "reception"}}));
    EXPECT_EQ(Comparison(kind, "ask reception", "ask recpetion").alignment.similarity,
              Comparison(kText, "ask reception", "ask recpetion").alignment.similarity);
  }
}

TEST(ValueReader, KoreanTypedOnALatinKeyboardIsReadInAKoreanColumnAlone) {
  EXPECT_EQ(TextOf(ReadValue("thfsowjswk", {.korean = true}).row().words.at(0)), "솔내전자");
  EXPECT_EQ(TextOf(ReadValue("thfsowjswk", {}).row().words.at(0)), "thfsowjswk");
  EXPECT_EQ(TextOf(ReadValue("Norvik", {.korean = true}).row().words.at(0)), "norvik");
}

std::string Join(const std::vector<std::string_view>& parts) { return JoinParts(parts); }

TEST(JoinParts, PutsOneSpaceBetweenThePartsThatAreThere) {
  EXPECT_EQ(Join({" Helen ", "", "Corvane"}), "Helen Corvane");
  EXPECT_EQ(Join({"4", "Quay Lane", "10036"}), "4 Quay Lane 10036");
  EXPECT_EQ(Join({"", " "}), "");
}

TEST(JoinParts, PutsDashesWithinOneNumber) {
  EXPECT_EQ(Join({"1984", "3", "25"}), "1984-3-25");
  EXPECT_EQ(Join({"강남구", "솔내로", "12", "3"}), "강남구 솔내로 12-3");
  EXPECT_EQ(Join({"가평군", "솔내리", "산", "12", "3"}), "가평군 솔내리 산 12-3");
}

TEST(JoinParts, ReadsTheFlagsOfTheOfficialKoreanTables) {
  EXPECT_EQ(Join({"솔내로", "0", "12", "3"}), "솔내로 12-3");
  EXPECT_EQ(Join({"솔내로", "1", "12", "0"}), "솔내로 지하 12-0");
  EXPECT_EQ(Join({"솔내리", "1", "12", "3"}), "솔내리 산 12-3");
}

}  // namespace
}  // namespace akin
