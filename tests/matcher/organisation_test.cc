// The names of firms and institutions.

#include "tests/matcher/values.h"

namespace akin {
namespace {

constexpr ColumnKind kOrganisation = ColumnKind::kOrganisation;

TEST(Organisation, IsANameAndALegalForm) {
  EXPECT_EQ(PartsOf(kOrganisation, "The Heron Tool Limited"),
            (Parts{{kNoise, "the"}, {kName, "heron tool"}, {kLegalForm, "ltd"}}));
  EXPECT_EQ(PartsOf(kOrganisation, "Norvik GmbH Bremen"),
            (Parts{{kName, "norvik"}, {kLegalForm, "gmbh"}, {kTail, "bremen"}}));
  EXPECT_EQ(PartsOf(kOrganisation, "Norvik Inc. Common Stock"),
            (Parts{{kName, "norvik"}, {kLegalForm, "inc"}, {kSecurity, "common stock"}}));
  EXPECT_EQ(PartsOf(kOrganisation, "주식회사솔내전자"),
            (Parts{{kLegalForm, "주식회사"}, {kName, "솔내전자"}}));
}

TEST(Organisation, AShortFormIsAWordUnlessItEndsTheName) {
  EXPECT_EQ(PartsOf(kOrganisation, "AB Norvik Foods"), (Parts{{kName, "ab norvik foods"}}));
  EXPECT_EQ(PartsOf(kOrganisation, "Norvik Foods AB"),
            (Parts{{kName, "norvik foods"}, {kLegalForm, "ab"}}));
}

TEST(Organisation, IsRecognisedByItsFormOrItsTrade) {
  for (const char* name : {"Norvik Ltd", "Fenwick University", "(주)솔내", "솔내전자"})
    EXPECT_TRUE(Recognises(kOrganisation, name)) << name;
  for (const char* other : {"Helen Corvane", "Quay Lane", "박지훈"})
    EXPECT_FALSE(Recognises(kOrganisation, other)) << other;
}

TEST(Organisation, ALegalFormMayStandAnywhereOrNowhere) {
  ExpectOneThing(kOrganisation, kName, Agreement::kSame,
                 {{"Norvik Tools Ltd", "Norvik Tools Limited"},
                  {"Norvik Tools", "The Norvik Tools Inc."},
                  {"(주)솔내전자", "솔내전자 주식회사"},
                  {"솔내전자㈜", "솔내전자"}});
}

TEST(Organisation, ASplitWordIsNoFurtherWord) {
  ExpectOneThing(kOrganisation, kName, Agreement::kSame,
                 {{"Norvik Book Binding Ltd", "Norvik Bookbinding Ltd"},
                  {"Norvik Metalmen Inc", "Norvik Metal Men Inc"},
                  {"Norvik Sea Side Ltd", "Norvik Seaside Ltd"}});
}

TEST(Organisation, LettersMayBeSpeltInHangul) {
  ExpectOneThing(kOrganisation, kName, Agreement::kSame,
                 {{"케이티엠화학", "KTM화학"}, {"SR물산", "에스알물산"}});
  EXPECT_EQ(PartsOf(kOrganisation, "이지식품"), (Parts{{kName, "이지식품"}}));
}

TEST(Organisation, MayGoByItsInitials) {
  const Comparison comparison(kOrganisation, "NRL", "Northern Rowing League Ltd");
  EXPECT_TRUE(comparison.Links(Relation::kAcronym));
  EXPECT_EQ(comparison.Gravest(), Severity::kNone);
}

TEST(Organisation, AnAffiliateIsAnother) {
  ExpectTwoThings(kOrganisation, kName, Severity::kUnlessConfirmed,
                  {{"솔내전자", "솔내전자서비스"}, {"솔내전자", "솔내전기"}});
  ExpectTwoThings(kOrganisation, kContrast, Severity::kDecisive,
                  {{"Tern Freight East Ltd", "Tern Freight West Ltd"}});
  ExpectTwoThings(kOrganisation, kNumbering, Severity::kDecisive,
                  {{"Norvik Growth Fund II LP", "Norvik Growth Fund III LP"}});
}

TEST(Organisation, ARegisteredNameWithAnotherWordIsAnAffiliate) {
  ExpectTwoThings(ColumnKind::kOrganisation, kName, Severity::kDecisive,
                  {{"Tolva Marine Leasing Ltd", "Tolva Marine Ltd"},
                   {"Tolva Netz GmbH", "Tolva GmbH"},
                   {"KLM Freight Ltd", "KLN Freight Ltd"}});
}

}  // namespace
}  // namespace akin
