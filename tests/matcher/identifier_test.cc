// Telephone numbers, e-mail addresses and codes: values that name one thing.

#include "tests/matcher/values.h"

namespace akin {
namespace {

constexpr ColumnKind kTelephone = ColumnKind::kPhone;
constexpr ColumnKind kEmail = ColumnKind::kEmail;

TEST(Phone, IsACountryAnAreaAndANumber) {
  EXPECT_EQ(PartsOf(kTelephone, "+44 (0)113 496 0172"),
            (Parts{{kCountryCode, "44"}, {kAreaCode, "113"}, {kPhone, "4960172"}}));
  EXPECT_EQ(PartsOf(kTelephone, "1-212-555-0172 ext. 4"),
            (Parts{{kCountryCode, "1"}, {kAreaCode, "212"}, {kPhone, "5550172"}, {kUnit, "4"}}));
}

TEST(Phone, IsNotEveryLongNumber) {
  for (const char* number : {"010-5550-0172", "(212) 555-0172", "555-0172", "+49 30 5550172"})
    EXPECT_TRUE(Recognises(kTelephone, number)) << number;
  for (const char* other : {"1980-03-04", "12345678.90", "4417", "Order 2125550172"})
    EXPECT_FALSE(Recognises(kTelephone, other)) << other;
}

TEST(Phone, CountryCodesAndPunctuationDoNotCount) {
  ExpectOneThing(kTelephone, kPhone, Agreement::kSame,
                 {{"+82 10-5550-0172", "01055500172"},
                  {"0044 113 496 0172", "(0113) 4960172"},
                  {"821055500172", "010.5550.0172"},
                  {"555-0172", "212-555-0172"}});
}

TEST(Phone, ANearNumberIsAnotherNumber) {
  const ValuePairs near = {{"212-555-0172", "212-555-0173"}, {"212-555-0172", "646-555-0172"}};
  ExpectTwoThings(kTelephone, kPhone, Severity::kUnlessConfirmed, near);
  for (const auto& [a, b] : near)
    EXPECT_EQ(Comparison(kTelephone, a, b).About(kPhone), Agreement::kNear) << b;
  EXPECT_EQ(Comparison(kTelephone, "212-555-0172", "212-496-8831").About(kPhone),
            Agreement::kDifferent);
}

TEST(Phone, FillerIsBlank) {
  ExpectBlank(kTelephone, {"000-000-0000", "010-0000-0000", "999 999 9999", "1234567890"});
}

TEST(Email, IsAMailboxAndADomain) {
  EXPECT_EQ(PartsOf(kEmail, "Helen.Corvane+shop@Example.org"),
            (Parts{{kMailbox, "helen.corvane"}, {kDomain, "example.org"}}));
  for (const char* other : {"@helen", "helen@", "a@b@example.org", "2 kettles @ 9.99"})
    EXPECT_FALSE(Recognises(kEmail, other)) << other;
}

TEST(Email, CaseAndTagsDoNotCount) {
  ExpectOneThing(kEmail, kMailbox, Agreement::kSame,
                 {{"HELEN@EXAMPLE.ORG", "helen+shop@example.org"},
                  {"h.corvane.x@gmail.com", "hcorvanex@googlemail.com"}});
}

TEST(Email, ANearAddressIsAnotherAddress) {
  ExpectTwoThings(kEmail, kMailbox, Severity::kUnlessConfirmed,
                  {{"corvane1@example.org", "corvane2@example.org"},
                   {"h.corvane@example.org", "hcorvane@example.org"},
                   {"corvane@example.org", "corvane@example.net"}});
}

TEST(Email, FillerIsBlank) { ExpectBlank(kEmail, {"none@example.org", "no-reply@example.org"}); }

TEST(Code, IsOneWordWithoutItsPunctuation) {
  EXPECT_EQ(PartsOf(ColumnKind::kCode, "AB-4417/02"), (Parts{{kCode, "ab441702"}}));
  ExpectOneThing(ColumnKind::kCode, kCode, Agreement::kSame,
                 {{"AB-4417/02", "ab 441702"}, {"0044170", "44170"}});
  ExpectTwoThings(ColumnKind::kCode, kCode, Severity::kUnlessConfirmed,
                  {{"AB-4417/02", "AB-4417/03"}, {"AB-4417/02", "ZK-9083/55"}});
  ExpectBlank(ColumnKind::kCode, {"000-000", "XXXXXX"});
}

}  // namespace
}  // namespace akin
