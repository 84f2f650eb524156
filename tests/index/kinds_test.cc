// What the kinds of column do for lookups and groups, with no option given.

#include "absl/strings/str_cat.h"
#include "tests/index/groups.h"
#include "tests/index/lookups.h"

namespace akin {
namespace {

using testing::ElementsAre;
using Kinds = Lookup;

const Lines kNames = {"Helen Oakmere", "Peter Brack",    "Maria Tolvane", "David Norvik",
                      "Susan Plover",  "Thomas Wexcomb", "Laura Gannet",  "Oscar Fenwick"};
const Lines kFirms = {"Heron Tools Ltd",   "Norvik Kettle GmbH",  "Tern Freight Inc",
                      "Maple Dental Corp", "Plover Dyeworks Ltd", "Gannet Weaving LLC"};
const Lines kRoads = {"서울특별시 강남구 은행로 7", "부산광역시 중구 청운로 112",
                      "경기도 파주시 금촌로 40", "대전광역시 동구 다온로5길 19"};
// Name, e-mail address, telephone number, date of birth and address.
const Lines kClients = {
    "Helen Oakmere|helen.o@example.org|212-555-0172|1984-03-25|4 Quay Lane, Leeds",
    "Peter Brack|pbrack@example.net|646-555-0119|1991-11-07|71 Kiln Road, York",
    "Maria Tolvane|tolvane@example.com|312-555-0143|1969-06-18|9 Tallow Street, Hull",
    "David Norvik|dn77@example.org|415-555-0188|1977-01-30|12 Elm Avenue, Derby",
    "Susan Plover|splover@example.net|206-555-0126|1958-09-14|230 Mill Road, Bath",
    "Thomas Wexcomb|wexcomb@example.com|617-555-0154|2001-12-21|58 Ferry Lane, Ely"};

// The groups that have several rows, when `rows` come before the clients.
Sets Duplicates(const Lines& rows) {
  Sets sets = Groups(Plus(rows, kClients));
  std::erase_if(sets, [](const std::vector<int>& set) { return set.size() == 1; });
  return sets;
}

TEST_F(Kinds, AreDetectedWhenTheIndexIsBuilt) {
  using enum ColumnKind;
  std::vector<ColumnKind> kinds;
  const auto index = IndexOf(kClients, [](Definition& d) { d.columns[2].kind = kCode; });
  for (const ColumnProfile& profile : index->definition().profiles) kinds.push_back(profile.kind);
  EXPECT_THAT(kinds, ElementsAre(kPerson, kEmail, kCode, kDate, kAddress));
}

// The table has more rows than detection looks at, and its first rows are not like the others.
TEST_F(Kinds, DoNotDependOnTheOrderOfTheRows) {
  Lines rows;
  for (int i = 0; i < 6'000; ++i) {
    rows.push_back(i < 2'100 ? absl::StrCat("crate ", i)
                             : absl::StrCat("client", i, "@example.org"));
  }
  const auto index = IndexOf(rows);
  EXPECT_EQ(index->definition().profiles.at(0).kind, ColumnKind::kEmail);
  EXPECT_EQ(Reversed(*index, {2})->definition().profiles, index->definition().profiles);
}

TEST_F(Kinds, AValueOfNoKindIsStillFound) {
  const std::string odd = "???|ask at the desk|ex-directory|in spring|no fixed abode";
  EXPECT_THAT(Found({"|ask at desk|ex directory|in spring|no fixed abdoe"}, Plus({odd}, kClients)),
              ElementsAre(odd));
}

TEST_F(Kinds, ANicknameBeatsANearName) {
  EXPECT_THAT(Found({"Bill Corvane"}, Plus({"Jill Corvane", "William Corvane"}, kNames)),
              ElementsAre("William Corvane"));
  EXPECT_FALSE(IsSure("Bill Corvane", Plus({"Jill Corvane"}, kNames)));
  EXPECT_FALSE(IsSure("Paul Corvane Jr", Plus({"Paul Corvane Sr"}, kNames)));
}

TEST_F(Kinds, AnEqualEmailAddressBeatsANearOne) {
  const Lines rows = {"Ruth Corvane|ruth.corvane@example.org|||",
                      "Ruth Corvane|ruthcorvane@example.org|||"};
  const Answer answer = Ask("|Ruth.Corvane@example.org|||", Plus(rows, kClients),
                            {.min_confidence = 0, .max_matches = 2});
  EXPECT_EQ(LineOf(answer.at(0).row), rows[0]);
  EXPECT_GT(answer[0].confidence, 10 * answer.at(1).confidence);
  EXPECT_EQ(SureRow("R Corvane|Ruth.Corvane@example.org|||", Plus(rows, kClients)), rows[0]);
}

TEST_F(Kinds, AnotherHouseOrRoadIsNeverSure) {
  const std::string house = "인천광역시 서구 매화로34번길 23";
  const Lines reference = Plus({house}, kRoads);
  EXPECT_EQ(SureRow("인천 서구 매화로 34번길 23, 2층", reference), house);
  EXPECT_EQ(SureRow("인천 서구 매화로34번길 55", reference), "");
  EXPECT_EQ(SureRow("인천 서구 매화북로34번길 23", reference), "");
}

TEST_F(Kinds, TheDetailOfAnAddressIsAsItWasTyped) {
  const auto detail = [&](const std::string& input, const Lines& reference) {
    return Ask(input, reference, {.min_confidence = 0, .detail = true}).at(0).details.at(0);
  };
  EXPECT_EQ(detail("(06236) 서울 강남구 은행로 7, 101동 202호 (역삼동)", kRoads), "101동 202호");
  EXPECT_EQ(detail("서울 강남구 은행로 7 지하 1층", kRoads), "지하 1층");
  EXPECT_EQ(detail("서울 강남구 은행로 7", kRoads), "");
  EXPECT_EQ(detail("Flat 3B, 4 Quay Lane, Leeds", {"4 Quay Lane, Leeds", "71 Kiln Road, York"}),
            "Flat 3B");
  EXPECT_EQ(detail("港区芝2-1-3 青山ビル4階", {"東京都港区芝二丁目1-3", "東京都港区芝三丁目5-2"}),
            "青山ビル4階");
  EXPECT_EQ(detail("Heron Tools Unit 4", kFirms), "");
}

TEST_F(Kinds, AcronymsAreFoundThroughTheIndex) {
  const std::string full = "Northern Rowing League Supplies Ltd";
  EXPECT_THAT(Found({"NRLS"}, Plus({full}, kFirms)), ElementsAre(full));
  EXPECT_THAT(Found({full}, Plus({"NRLS Ltd"}, kFirms)), ElementsAre("NRLS Ltd"));
}

TEST_F(Kinds, OtherScriptsAreFoundThroughTheIndex) {
  const Lines foreign = {"Борис Корванов", "Νίκος Μαρκάκης", "박지훈", "タナカ ハルキ"};
  const Lines latin = {"Boris Korvanov", "Nikos Markakis", "Park Ji-hun", "Tanaka Haruki"};
  EXPECT_EQ(Found(latin, Plus(foreign, kNames)), foreign);
  EXPECT_EQ(Found(foreign, Plus(latin, kNames)), latin);
}

TEST_F(Kinds, AKoreanAddressIsFoundInLatinLettersAndFromTheWrongKeyboard) {
  EXPECT_THAT(Found({"7 Eunhaeng-ro, Gangnam-gu, Seoul", "tjdnf rkdskarn dmsgodfh 7"}, kRoads),
              testing::Each(kRoads[0]));
}

TEST_F(Kinds, StrangersWhoSharePlaceholdersStayStrangers) {
  const std::string filler = "|none@example.org|000-000-0000|1900-01-01|N/A";
  EXPECT_FALSE(IsSure("Ruth Corvane" + filler, Plus({"Alan Sedge" + filler}, kClients)));
  EXPECT_EQ(Duplicates({"Ruth Corvane" + filler, "Alan Sedge" + filler}), Sets{});
}

TEST_F(Kinds, ACoupleTwinsAndAFatherAndSonAreTwoPeopleEach) {
  const std::string home = "|33 Osier Road, Ashby";
  EXPECT_EQ(Duplicates({"Paul Corvane||718-555-0101|1970-02-16" + home,
                        "Paula Corvane||718-555-0101|1973-08-29" + home}),
            Sets{});
  EXPECT_EQ(Duplicates({"Ella Corvane||718-555-0101|2004-02-16" + home,
                        "Emma Corvane||718-555-0101|2004-02-16" + home}),
            Sets{});
  EXPECT_EQ(Duplicates(
                {"Paul Corvane Sr||718-555-0101|" + home, "Paul Corvane Jr||718-555-0101|" + home}),
            Sets{});
}

TEST_F(Kinds, OneWhoMovesOrMarriesIsOnePerson) {
  const std::string before =
      "Margaret Corvane|mcorv@example.org|718-555-0101|1970-02-16|33 Osier Road, Ashby";
  for (const char* after :
       {"Peggy Corvane|MCorv+shop@example.org|+17185550101|16 Feb 1970|810 Sedge Avenue, Rye",
        "Margaret Sallow|mcorv@example.org|718-555-0101|1970-02-16|33 Osier Rd, Ashby"}) {
    EXPECT_EQ(Duplicates({before, after}), (Sets{{1, 2}})) << after;
    EXPECT_EQ(SureRow(after, Plus({before}, kClients)), before) << after;
  }
}

}  // namespace
}  // namespace akin
