// Dates and years.

#include "tests/matcher/values.h"

namespace akin {
namespace {

constexpr ColumnKind kCalendar = ColumnKind::kDate;

TEST(Date, IsReadInAnySpelling) {
  for (const char* date : {"1984-03-25", "19840325", "25/03/1984", "3/25/1984", "25 March 1984",
                           "Mar 25th, 1984", "25. März 1984", "25 mars 1984", "25 de marzo de 1984",
                           "1984년 3월 25일", "1984年3月25日", "1984-03-25T10:30:00"}) {
    EXPECT_TRUE(Recognises(kCalendar, date)) << date;
    EXPECT_EQ(PartsOf(kCalendar, date), (Parts{{kDate, "1984-03-25"}})) << date;
  }
  for (const char* other : {"1984-13-45", "212-555-0172", "March", "4417"})
    EXPECT_FALSE(Recognises(kCalendar, other)) << other;
}

TEST(Date, AColumnMayHoldOnePart) {
  EXPECT_EQ(PartsOf(kCalendar, "1984"), (Parts{{kYear, "1984"}}));
  EXPECT_EQ(PartsOf(kCalendar, "March", kMonth), (Parts{{kMonth, "3"}}));
  EXPECT_EQ(PartsOf(kCalendar, "05", kDay), (Parts{{kDay, "5"}}));
}

TEST(Date, WhatTheSpellingLeavesOpenIsNoDifference) {
  ExpectOneThing(
      kCalendar, kDate, Agreement::kSame,
      {{"03/04/1984", "1984-03-04"}, {"03/04/1984", "1984-04-03"}, {"25/03/84", "1984-03-25"}});
}

TEST(Date, ASwapOrOneSlipIsNear) {
  ExpectOneThing(kCalendar, kDate, Agreement::kNear,
                 {{"1984-03-04", "1984-04-03"},
                  {"1984-03-25", "1984-03-26"},
                  {"1984-09-25", "1984-10-25"},
                  {"1984-03-25", "1948-03-25"}});
  EXPECT_EQ(Comparison(kCalendar, "1984-03-25", "1991-11-07").About(kDate), Agreement::kDifferent);
}

TEST(Date, YearsAreComparedBySize) {
  EXPECT_EQ(Comparison(kCalendar, "1999", "2000").About(kYear), Agreement::kNear);
  EXPECT_EQ(Comparison(kCalendar, "1984", "1994").About(kYear), Agreement::kDifferent);
}

TEST(Date, WhatProgramsStoreForNoDateIsBlank) {
  ExpectBlank(kCalendar, {"1900-01-01", "0000-00-00", "9999-12-31", "30/12/1899", "9999"});
}

}  // namespace
}  // namespace akin
