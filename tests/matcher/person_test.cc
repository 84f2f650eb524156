// The names of people.

#include "tests/matcher/values.h"

namespace akin {
namespace {

constexpr ColumnKind kPerson = ColumnKind::kPerson;

TEST(Person, IsReadIntoItsNames) {
  EXPECT_EQ(PartsOf(kPerson, "Dr Helen R. Corvane"),
            (Parts{{kTitle, "dr"}, {kGiven, "helen"}, {kMiddle, "r"}, {kFamily, "corvane"}}));
  EXPECT_EQ(PartsOf(kPerson, "Corvane, Helen Ruth"),
            (Parts{{kGiven, "helen"}, {kMiddle, "ruth"}, {kFamily, "corvane"}}));
  EXPECT_EQ(PartsOf(kPerson, "Peter van der Brack Junior"),
            (Parts{{kGiven, "peter"}, {kFamily, "van der brack"}, {kGeneration, "jr"}}));
}

TEST(Person, AKoreanNameIsReadWithOrWithoutSpaces) {
  const Parts parts = {{kFamily, "박"}, {kGiven, "하람"}, {kTitle, "님"}};
  EXPECT_EQ(PartsOf(kPerson, "박하람님"), parts);
  EXPECT_EQ(PartsOf(kPerson, "박 하람 님"), parts);
  EXPECT_EQ(PartsOf(kPerson, "남궁하람"), (Parts{{kFamily, "남궁"}, {kGiven, "하람"}}));
  EXPECT_EQ(PartsOf(kPerson, "Park Ha-ram"), (Parts{{kFamily, "park"}, {kGiven, "haram"}}));
}

TEST(Person, AColumnOfOnePartHasOnlyThatPart) {
  EXPECT_EQ(PartsOf(kPerson, "Thomas", kFamily), (Parts{{kFamily, "thomas"}}));
  EXPECT_EQ(PartsOf(kPerson, "Helen Ruth", kGiven), (Parts{{kGiven, "helen"}, {kMiddle, "ruth"}}));
}

TEST(Person, IsRecognisedByAGivenName) {
  for (const char* name : {"Helen Corvane", "Corvane, Peter", "박지훈"})
    EXPECT_TRUE(Recognises(kPerson, name)) << name;
  for (const char* other : {"Helen Corvane Holdings", "Kettle Descaler", "Peter 4417", "신림동"})
    EXPECT_FALSE(Recognises(kPerson, other)) << other;
}

TEST(Person, OrderAndTitlesDoNotCount) {
  ExpectOneThing(kPerson, kGiven, Agreement::kSame,
                 {{"Corvane, Helen", "Helen Corvane"},
                  {"Corvane Helen", "Helen Corvane"},
                  {"Mrs Helen Corvane", "Dr Helen Corvane"},
                  {"박지훈님", "박지훈"}});
}

TEST(Person, NicknamesInitialsAndSlipsAreNear) {
  ExpectOneThing(kPerson, kGiven, Agreement::kNear,
                 {{"Bob Corvane", "Robert Corvane"},
                  {"Margaret Corvane", "Peggy Corvane"},
                  {"H. Corvane", "Helen Corvane"},
                  {"Hleen Corvane", "Helen Corvane"},
                  {"Stephen Corvane", "Steven Corvane"}});
  EXPECT_TRUE(Comparison(kPerson, "Bob Corvane", "Robert Corvane").Links(Relation::kNickname));
}

TEST(Person, AnotherRealGivenNameIsAnotherPerson) {
  ExpectTwoThings(kPerson, kGiven, Severity::kDecisive,
                  {{"Bill Corvane", "Jill Corvane"},
                   {"Mario Corvane", "Maria Corvane"},
                   {"P. Corvane", "Helen Corvane"},
                   {"박지훈", "박지혜"},
                   {"박민수", "박민서"}});
}

TEST(Person, SoIsAnotherGenerationOrASpouse) {
  ExpectTwoThings(
      kPerson, kGeneration, Severity::kDecisive,
      {{"Peter Corvane Jr", "Peter Corvane Sr"}, {"Peter Corvane II", "Peter Corvane III"}});
  ExpectTwoThings(kPerson, kTitle, Severity::kDecisive, {{"Mr P Corvane", "Mrs P Corvane"}});
  ExpectOneThing(kPerson, kGeneration, Agreement::kSame,
                 {{"Peter Corvane Jr.", "Peter Corvane Junior"}});
}

TEST(Person, ASurnameCanChangeButNotInKorea) {
  ExpectTwoThings(kPerson, kFamily, Severity::kUnlessConfirmed,
                  {{"Helen Corvane", "Helen Brack"}, {"Helen Brack", "Helen Brackenridge"}});
  ExpectTwoThings(kPerson, kFamily, Severity::kDecisive, {{"임지훈", "김지훈"}});
}

TEST(Person, IsLinkedAcrossScriptsBySound) {
  for (const auto& [a, b] : ValuePairs{{"Park Ji-hun", "박지훈"},
                                       {"Boris Korvanov", "Борис Корванов"},
                                       {"Nikos Korvanis", "Νίκος Κορβάνης"}}) {
    const Comparison comparison(kPerson, a, b);
    EXPECT_TRUE(comparison.Links(Relation::kSound)) << a;
    EXPECT_EQ(comparison.Gravest(), Severity::kNone) << a;
    EXPECT_GT(comparison.alignment.similarity, 0.7) << a;
  }
  EXPECT_LT(Comparison(kPerson, "Helen Brack", "Борис Корванов").alignment.similarity, 0.3);
}

TEST(Person, NamesThatTheListsLackCanStillBeTwo) {
  ExpectTwoThings(ColumnKind::kPerson, kGiven, Severity::kDecisive,
                  {{"Zaylen Corrow", "Daylen Corrow"},
                   {"Park Ha-jun", "Park Ha-jung"},
                   {"Валентин Орлик", "Валентина Орлик"}});
  EXPECT_EQ(Comparison(ColumnKind::kPerson, "Park Chul-soo", "Park Cheol-su").Gravest(),
            Severity::kNone);
}

}  // namespace
}  // namespace akin
