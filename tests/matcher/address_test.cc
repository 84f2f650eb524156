// Postal addresses.

#include "tests/matcher/values.h"

namespace akin {
namespace {

constexpr ColumnKind kPostal = ColumnKind::kAddress;

void ExpectOneAddress(const ValuePairs& pairs) {
  for (const auto& [a, b] : pairs) {
    const Comparison comparison(kPostal, a, b);
    EXPECT_THAT(comparison.About(kAddress), testing::AnyOf(Agreement::kSame, Agreement::kNear))
        << a << " / " << b;
    EXPECT_EQ(comparison.Gravest(), Severity::kNone) << a << " / " << b;
  }
}

void ExpectAnother(Part part, const ValuePairs& pairs) {
  ExpectTwoThings(kPostal, part, Severity::kDecisive, pairs);
}

TEST(Address, IsRecognisedInEachScript) {
  for (const char* address : {"서울 강남구 솔내로 12", "12 Quay Lane, Fenwick", "Kranichstr. 5",
                              "東京都港区芝二丁目1-3", "12 Sollae-ro, Gangnam-gu, Seoul"})
    EXPECT_TRUE(Recognises(kPostal, address)) << address;
  for (const char* other : {"Helen Corvane", "Norvik Kettle 400", "솔내전자", "青山書店"})
    EXPECT_FALSE(Recognises(kPostal, other)) << other;
}

TEST(KoreanAddress, ARoadAddressIsReadIntoItsParts) {
  const Parts parts = {
      {kProvince, "서울특별시"}, {kDistrict, "강남구"}, {kRoad, "솔내로"}, {kSideRoad, "34길"},
      {kHouse, "12-3"},          {kBlock, "101동"},     {kUnit, "202"},    {kReference, "역삼동"}};
  EXPECT_EQ(PartsOf(kPostal, "서울특별시 강남구 솔내로34길 12-3, 101동 202호 (역삼동)"), parts);
  EXPECT_EQ(PartsOf(kPostal, "서울 강남 솔내로 34번길 12의3 101-202 (역삼동)"), parts);
  EXPECT_EQ(
      PartsOf(kPostal, "(06236) 강남구 솔내로 지하 12"),
      (Parts{{kPostcode, "06236"}, {kDistrict, "강남구"}, {kRoad, "솔내로"}, {kHouse, "지하12"}}));
}

TEST(KoreanAddress, ALotAddressIsReadWithOrWithoutSpaces) {
  const Parts parts = {{kProvince, "경기도"},
                       {kDistrict, "가평군"},
                       {kTown, "청평면"},
                       {kVillage, "솔내리"},
                       {kHouse, "산12-3"}};
  EXPECT_EQ(PartsOf(kPostal, "경기도 가평군 청평면 솔내리 산 12-3번지"), parts);
  EXPECT_EQ(PartsOf(kPostal, "경기 가평 청평면 솔내리산12번지 3호"), parts);
  EXPECT_EQ(PartsOf(kPostal, "서울강남구솔내로12"), PartsOf(kPostal, "서울 강남구 솔내로 12"));
}

TEST(KoreanAddress, HasManySpellings) {
  ExpectOneAddress({{"서울 강남 솔내로 12", "서울특별시 강남구 솔내로 12"},
                    {"강원도 춘천시 솔내로 12", "강원특별자치도 춘천시 솔내로 12"},
                    {"인천 남구 솔내로 12", "인천광역시 미추홀구 솔내로 12"},
                    {"관악구 신림일동 12", "관악구 신림1동 12"},
                    {"관악구 신림제1동 12", "관악구 신림동 12"},
                    {"강남구 솔내로 12-0", "강남구 솔내로 12"},
                    {"강남구 솔내로 12 지하 1층", "강남구 솔내로 12"},
                    {"강남구 솔내로 12, 3층 301호 (역삼동, 다온빌딩)", "강남구 솔내로 12"}});
}

TEST(KoreanAddress, EachPartCanMakeItAnother) {
  ExpectAnother(kHouse, {{"서구 솔내로34번길 55", "서구 솔내로34번길 23"},
                         {"강남구 솔내로 12-3", "강남구 솔내로 12"},
                         {"강남구 솔내로 지하 12", "강남구 솔내로 12 지하 1층"},
                         {"가평군 솔내리 산 12", "가평군 솔내리 12"}});
  ExpectAnother(kRoad, {{"마포구 물빛공원북로 235", "마포구 물빛공원로 235"},
                        {"가평군 솔내로 12", "가평군 솔내리 12"}});
  ExpectAnother(kSideRoad, {{"강남구 솔내로34길 5", "강남구 솔내로 5"},
                            {"강남구 솔내로34길 5", "강남구 솔내로43길 5"}});
  ExpectAnother(kProvince, {{"부산 중구 솔내로 5", "대구 중구 솔내로 5"}});
  ExpectAnother(kDistrict, {{"서울 강서구 솔내로 5", "서울 강동구 솔내로 5"}});
  ExpectAnother(kTown, {{"관악구 신림동 5", "관악구 봉천동 5"}});
  ExpectAnother(kBlock, {{"강남구 솔내로 5 101동 202호", "강남구 솔내로 5 102동 202호"}});
  ExpectAnother(kUnit, {{"강남구 솔내로 5 101동 202호", "강남구 솔내로 5 101동 203호"}});
}

TEST(KoreanAddress, TheInputMaySayMoreThanTheRowButNotLess) {
  ExpectOneAddress({{"서울 관악구 신림동 12-3", "서울 관악구 신림동"}});
  EXPECT_EQ(Comparison(kPostal, "강남구 솔내로", "강남구 솔내로 12").Gravest(kHouse),
            Severity::kDecisive);
}

TEST(RomanisedAddress, IsReadAsTheKoreanOneIs) {
  EXPECT_EQ(PartsOf(kPostal, "12-3 Maehwa-ro 34beon-gil, Gangnam-gu, Seoul 06236"),
            (Parts{{kHouse, "12-3"},
                   {kRoad, "maehwaro"},
                   {kSideRoad, "34길"},
                   {kDistrict, "강남구"},
                   {kProvince, "서울특별시"},
                   {kPostcode, "06236"}}));
  const std::string_view korean = "서울특별시 강남구 매화로34길 12";
  ExpectOneAddress({{"12 Maehwa-ro 34-gil, Gangnam-gu, Seoul", korean}});
  ExpectAnother(kHouse, {{"14 Maehwa-ro 34-gil, Gangnam-gu, Seoul", korean}});
  ExpectAnother(kRoad, {{"12 Eunhaeng-ro 34-gil, Gangnam-gu, Seoul", korean}});
}

TEST(EnglishAddress, IsReadIntoItsParts) {
  EXPECT_EQ(PartsOf(kPostal, "Apt 3, 62A W Sixth St, Fenwick 10036-1234"),
            (Parts{{kNoise, "apartment"},
                   {kUnit, "3"},
                   {kHouse, "62"},
                   {kHouseLetter, "a"},
                   {kDirection, "west"},
                   {kRoad, "6"},
                   {kRoadType, "street"},
                   {kTown, "fenwick"},
                   {kPostcode, "10036"}}));
  EXPECT_EQ(PartsOf(kPostal, "4 Quay Ln, Leeds LS1 4AB"), (Parts{{kHouse, "4"},
                                                                 {kRoad, "quay"},
                                                                 {kRoadType, "lane"},
                                                                 {kTown, "leeds"},
                                                                 {kPostcode, "ls14ab"}}));
}

TEST(EnglishAddress, HasManySpellings) {
  ExpectOneAddress({{"62 W Sixth St, Fenwick", "62 West 6th Street, Fenwick"},
                    {"62½ Quay Lane", "62 1/2 Quay Ln"},
                    {"62 A Quay Lane", "62A Quay Lane"},
                    {"Flat 3, 62 Quay Lane", "62 Quay Lane #3"},
                    {"62 Quay Lane, 2nd Floor", "62 Quay Lane"},
                    {"4 Quay Lane, Leeds LS14AB", "4 Quay Lane, Leeds LS1 4AB"}});
}

TEST(EnglishAddress, EachPartCanMakeItAnother) {
  ExpectAnother(kHouse, {{"62 Quay Lane", "26 Quay Lane"},
                         {"62A Quay Lane", "62 Quay Lane"},
                         {"62½ Quay Lane", "62 Quay Lane"},
                         {"Flat 14, 20 Quay Lane", "14 Quay Lane"}});
  ExpectAnother(kRoad, {{"62 Quay Lane", "62 Kiln Lane"}, {"62 6th Street", "62 16th Street"}});
  ExpectAnother(kRoadType, {{"62 Quay Lane", "62 Quay Road"}});
  ExpectAnother(kDirection, {{"62 N Quay Lane", "62 S Quay Lane"}});
  ExpectAnother(kUnit, {{"Flat 3, 62 Quay Lane", "Flat 4, 62 Quay Lane"}});
  ExpectAnother(kTown, {{"62 Quay Lane, Fenwick, TX", "62 Quay Lane, Oakmere, TX"}});
}

TEST(GermanAddress, JoinsTheTypeToTheNameAndPutsTheHouseLast) {
  EXPECT_EQ(PartsOf(kPostal, "Kranichstraße 5a, 97082 Würzburg"), (Parts{{kRoad, "kranich"},
                                                                         {kRoadType, "street"},
                                                                         {kHouse, "5"},
                                                                         {kHouseLetter, "a"},
                                                                         {kPostcode, "97082"},
                                                                         {kTown, "wurzburg"}}));
  ExpectOneAddress({{"Kranichstr. 5", "Kranichstraße 5"},
                    {"Kranich Strasse 5 a", "Kranichstraße 5a"},
                    {"Am Anger 5, Wuerzburg", "Am Anger 5, Würzburg"}});
  ExpectAnother(kHouse, {{"Kranichstr. 5", "Kranichstr. 15"}});
  ExpectAnother(kRoadType, {{"Kranichweg 5", "Kranichstraße 5"}});
}

TEST(JapaneseAddress, ANumbersPlaceSaysWhatItIs) {
  const Parts parts = PartsOf(kPostal, "〒105-0014 東京都港区芝2-1-3 青山ビル4階");
  EXPECT_THAT(
      parts,
      testing::IsSupersetOf(Parts{
          {kPostcode, "105-0014"}, {kChome, "2丁"}, {kLot, "1"}, {kHouse, "3"}, {kFloor, "4"}}));
  ExpectOneAddress({{"港区芝二丁目1番3号", "港区芝2-1-3"},
                    {"港区芝２丁目１－３ 青山ビル4階", "港区芝2-1-3"},
                    {"港区松ヶ丘2-1-3", "港区松が丘2-1-3"}});
  ExpectAnother(kChome, {{"港区芝3-1-3", "港区芝2-1-3"}});
  ExpectAnother(kLot, {{"港区芝2-3-1", "港区芝2-1-3"}});
  ExpectAnother(kHouse, {{"港区芝2-1-4", "港区芝2-1-3"}});
  ExpectAnother(kTown, {{"中野区東松原2-1-3", "中野区松原2-1-3"}});
}

TEST(Address, ASmallDifferenceMakesAnotherPlace) {
  for (const auto& [a, b] : std::initializer_list<std::pair<const char*, const char*>>{
           {"부산 동래구 가람로 24 가동 301호", "부산 동래구 가람로 24 다동 301호"},
           {"부산 동래구 가람로 24 B301호", "부산 동래구 가람로 24 301호"},
           {"Lindenweg 4, 01067 Dresden", "Lindenplatz 4, 01067 Dresden"},
           {"Marktstraße 4, 01067 Neustadt", "Marktstraße 4, 67433 Neustadt"},
           {"東京都港区赤2-4-1", "東京都港区赤坂2-4-1"},
           {"7 Bell Lane Oakmere", "7 Dell Lane Oakmere"},
           {"7 Lower Weir Lane Oakmere", "7 Weir Lane Oakmere"},
           {"Top Floor Flat, 7 Weir Lane", "Ground Floor Flat, 7 Weir Lane"},
           {"PO Box 5120 Oakmere", "PO Box 5210 Oakmere"}}) {
    EXPECT_NE(Comparison(ColumnKind::kAddress, a, b).Gravest(), Severity::kNone) << a;
  }
}

TEST(Address, AFlatOrAHouseMayBeWrittenOtherwise) {
  for (const auto& [a, b] : std::initializer_list<std::pair<const char*, const char*>>{
           {"2/31 Weir Lane Oakmere", "Unit 2, 31 Weir Lane Oakmere"},
           {"One Weir Lane Oakmere", "1 Weir Lane Oakmere"}}) {
    EXPECT_EQ(Comparison(ColumnKind::kAddress, a, b).Gravest(), Severity::kNone) << a;
  }
}

}  // namespace
}  // namespace akin
