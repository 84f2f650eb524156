// Amounts and coordinates.

#include "tests/matcher/values.h"

namespace akin {
namespace {

TEST(Amount, LosesItsMarksAndKeepsItsSignAndUnit) {
  EXPECT_EQ(PartsOf(ColumnKind::kNumber, "$1,500.00"), (Parts{{kAmount, "1500"}}));
  EXPECT_EQ(PartsOf(ColumnKind::kNumber, "-0.50"), (Parts{{kAmount, "-0.5"}}));
  EXPECT_EQ(PartsOf(ColumnKind::kNumber, "2.5 kilograms"),
            (Parts{{kAmount, "2500"}, {kSize, "g"}}));
  EXPECT_EQ(PartsOf(ColumnKind::kNumber, "2.5 metres").at(kAmount), "2.5");
}

TEST(Amount, IsComparedBySizeAndNotByItsDigits) {
  ExpectOneThing(ColumnKind::kNumber, kAmount, Agreement::kSame,
                 {{"1,500", "1500.0"}, {"2.5kg", "2.50 kilograms"}});
  const auto similarity = [](std::string_view a, std::string_view b) {
    return Comparison(ColumnKind::kNumber, a, b).alignment.similarity;
  };
  EXPECT_GT(similarity("99.99", "100.00"), similarity("99.99", "999.99"));
  EXPECT_EQ(Comparison(ColumnKind::kNumber, "15.00", "1500").About(kAmount), Agreement::kDifferent);
  EXPECT_EQ(Comparison(ColumnKind::kNumber, "-15", "15").About(kAmount), Agreement::kDifferent);
}

TEST(Amount, ZeroSaysNothing) {
  EXPECT_EQ(Comparison(ColumnKind::kNumber, "0.00", "15.00").About(kAmount), std::nullopt);
}

TEST(Coordinate, AFewMetresAreTheSamePlace) {
  ExpectOneThing(ColumnKind::kLatitude, kCoordinate, Agreement::kSame,
                 {{"37.49999", "37.50004"}, {"-33.8600", "-33.86"}});
  ExpectTwoThings(ColumnKind::kLatitude, kCoordinate, Severity::kDecisive,
                  {{"37.5000", "37.5030"}, {"37.5000", "38.5000"}, {"-33.86", "33.86"}});
  ExpectBlank(ColumnKind::kLongitude, {"0", "0.0000"});
}

}  // namespace
}  // namespace akin
