// Plain text, such as the titles of products.

#include "tests/matcher/values.h"

namespace akin {
namespace {

constexpr ColumnKind kText = ColumnKind::kText;

TEST(Text, AModelCodeMayBePartedInAnyWay) {
  ExpectOneThing(kText, kModel, Agreement::kSame,
                 {{"Tolva KF-2000XR4 earbuds", "Tolva KF2000XR4 Earbuds, black"}});
}

TEST(Text, ANearModelCodeIsAnotherModel) {
  ExpectTwoThings(
      kText, kModel, Severity::kDecisive,
      {{"Tolva R7100 camera", "Tolva R7000 camera"}, {"Tolva KF-2000XR4", "Tolva KH-2000XR4"}});
}

TEST(Text, SizesAreComparedWithinTheirUnit) {
  ExpectTwoThings(kText, kSize, Severity::kDecisive,
                  {{"Tolva Slate 128GB blue", "Tolva Slate 256 GB"},
                   {"Norvik descaler 500 ml", "Norvik descaler 750ml"}});
  EXPECT_EQ(Comparison(kText, "Tolva Slate 128GB", "Tolva Slate 128 gigabytes").Gravest(),
            Severity::kNone);
}

TEST(Text, AVariantOrAnOppositeIsAnotherThing) {
  ExpectTwoThings(
      kText, kVariant, Severity::kDecisive,
      {{"Tolva Slate Pro", "Tolva Slate Pro Max"}, {"Tolva Slate Mini", "Tolva Slate Ultra"}});
  ExpectTwoThings(kText, kContrast, Severity::kDecisive,
                  {{"Fenwick North Depot", "Fenwick South Depot"}});
  ExpectTwoThings(kText, kNumbering, Severity::kDecisive,
                  {{"Fenwick Regatta 2018", "Fenwick Regatta 2019"}});
}

}  // namespace
}  // namespace akin
