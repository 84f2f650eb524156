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

TEST(Text, UnitsAreConvertedAndToldApart) {
  const ColumnProfile products{.kind = kText, .subject = true};
  EXPECT_EQ(PartsOf("Olive oil 1.5L", products), PartsOf("Olive oil 1500 ml", products));
  ExpectTwoThings(kText, kSize, Severity::kDecisive,
                  {{"Norvik zinc tablets 25mg", "Norvik zinc tablets 25mcg"}});
}

TEST(Text, OneWordCanBeTheWholeDifference) {
  ExpectTwoThings(kText, kName, Severity::kUnlessConfirmed,
                  {{"Tolva sweetened almond drink", "Tolva unsweetened almond drink"},
                   {"Tolva alkaline AA batteries", "Tolva alkaline AAA batteries"}});
  ExpectTwoThings(kText, kVariant, Severity::kUnlessConfirmed,
                  {{"Brindle smoked paprika 80g", "Brindle paprika 80g"}});
}

}  // namespace
}  // namespace akin
