#include "matcher/kinds/detect.h"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"

namespace akin {
namespace {

using testing::ElementsAre;
using Values = std::vector<std::string>;

const Values kPeople = {"Helen Corvane", "Peter Brack", "Maria Oakmere", "David Norvik"};
const Values kGivenNames = {"Helen", "Peter", "Maria", "David"};
const Values kRareNames = {"Corvane", "Brack", "Oakmere", "Norvik"};
const Values kFirms = {"Heron Tools Ltd", "Norvik GmbH", "Tern Freight Inc", "Plover Dyeworks"};
const Values kStreets = {"4 Quay Lane", "71 Kiln Road", "9 Tallow St", "12 Elm Avenue"};
const Values kPhones = {"212-555-0172", "(646) 555-0119", "+44 113 496 0172", "010-5550-0172"};
const Values kPostcodes = {"10036", "97082", "60614", "30301"};

template <typename Field>
std::vector<Field> Detected(Field ColumnProfile::* field, const std::vector<ColumnSample>& table) {
  std::vector<Field> fields;
  for (const ColumnProfile& profile : DetectProfiles(table)) fields.push_back(profile.*field);
  return fields;
}

std::string_view KindNamed(const ColumnSample& column) {
  return kKindNames.at(static_cast<size_t>(Detected(&ColumnProfile::kind, {column}).at(0)));
}

TEST(Detection, NeedsNoHeader) {
  for (const auto& [kind, values] : std::vector<std::pair<std::string_view, Values>>{
           {"person", kPeople},
           {"person", {"박지훈", "김민서", "이수진", "최영호"}},
           {"organisation", kFirms},
           {"address", kStreets},
           {"address", {"서울 강남구 솔내로 12", "경기 가평군 청평면 솔내리 3"}},
           {"phone", kPhones},
           {"email", {"helen@example.org", "pb@example.net"}},
           {"date", {"1984-03-25", "7 Nov 1991", "12/30/2001"}},
           {"code", {"AB-441702", "ZK-908355", "AB-100293"}},
           {"number", {"$12.50", "1,500", "0.75"}},
           {"text", {"Steel kettle", "Two-slot toaster", "Descaler 500 ml"}}}) {
    EXPECT_EQ(KindNamed({.values = values}), kind) << values[0];
  }
}

TEST(Detection, ADoubtfulOrEmptyColumnIsText) {
  EXPECT_EQ(KindNamed({.values = {kPeople[0], kStreets[0], kPhones[0], "Steel kettle"}}), "text");
  EXPECT_EQ(KindNamed({.header = "phone", .values = {"", "N/A", "\xFF"}}), "text");
}

TEST(Detection, BlanksAndPlaceholdersDoNotCount) {
  Values values(40, "n/a");
  values.resize(80);
  values.insert(values.end(), kPhones.begin(), kPhones.end());
  EXPECT_EQ(KindNamed({.values = values}), "phone");
}

TEST(Detection, AHeaderBreaksATieButDoesNotOverruleTheValues) {
  EXPECT_EQ(KindNamed({.values = kRareNames}), "text");
  EXPECT_EQ(KindNamed({.header = "lastName", .values = kRareNames}), "person");
  EXPECT_EQ(KindNamed({.header = "company", .values = kRareNames}), "organisation");
  EXPECT_EQ(KindNamed({.header = "전화번호", .values = {"55500172", "49601720"}}), "phone");
  EXPECT_EQ(KindNamed({.header = "email", .values = kPhones}), "phone");
  EXPECT_EQ(KindNamed({.header = "phone", .values = kPeople}), "person");
}

TEST(Detection, AKindThatIsGivenStands) {
  EXPECT_EQ(KindNamed({.kind = ColumnKind::kCode, .values = kPhones}), "code");
  EXPECT_EQ(KindNamed({.kind = ColumnKind::kText, .values = kPeople}), "text");
}

TEST(Detection, NeighboursArePartsOfOneThing) {
  using enum Part;
  const auto roles = [](const std::vector<Values>& columns) {
    std::vector<ColumnSample> table;
    table.reserve(columns.size());
    for (const Values& values : columns) table.push_back({.values = values});
    return Detected(&ColumnProfile::role, table);
  };
  EXPECT_THAT(roles({kGivenNames, kRareNames}), ElementsAre(kGiven, kFamily));
  EXPECT_THAT(roles({kStreets, kRareNames, kPostcodes}), ElementsAre(kNone, kTown, kPostcode));
  EXPECT_THAT(roles({{"1984", "1991"}, {"3", "11"}, {"25", "7"}}),
              ElementsAre(kYear, kMonth, kDay));
  EXPECT_THAT(Detected(&ColumnProfile::kind, {{.values = {"37.50012", "35.17961"}},
                                              {.values = {"127.03651", "129.07562"}}}),
              ElementsAre(ColumnKind::kLatitude, ColumnKind::kLongitude));
}

TEST(Detection, APartThatComesAgainStartsASecondThing) {
  const ColumnProfile given{ColumnKind::kPerson, Part::kGiven};
  const ColumnProfile family{ColumnKind::kPerson, Part::kFamily};
  const ColumnProfile phone{ColumnKind::kPhone};
  EXPECT_TRUE(Continues(std::vector{given}, family));
  EXPECT_FALSE(Continues(std::vector{given, family}, given));
  EXPECT_FALSE(Continues(std::vector{given, phone}, family));
  EXPECT_FALSE(Continues(std::vector{phone}, phone));
}

TEST(Detection, TheSubjectIsANameAndFailingThatAnAddress) {
  const auto subjects = [](const Values& a, const Values& b) {
    return Detected(&ColumnProfile::subject, {{.values = a}, {.values = b}});
  };
  EXPECT_THAT(subjects(kStreets, kPeople), ElementsAre(false, true));
  EXPECT_THAT(subjects(kFirms, kStreets), ElementsAre(true, false));
  EXPECT_THAT(subjects(kPhones, kStreets), ElementsAre(false, true));
  EXPECT_THAT(subjects(kGivenNames, kRareNames), ElementsAre(true, true));
  EXPECT_THAT(subjects(kFirms, kPeople), ElementsAre(true, true));
}

TEST(Detection, ANumberThatTooManyShareIsAPlaceholderButANameIsNot) {
  std::vector<ColumnSample> table = {{.kind = ColumnKind::kPerson}, {}};
  for (int i = 0; i < 120; ++i) {
    const std::string name = {static_cast<char>('A' + i % 26), "aeiou"[i / 26], 'n'};
    table[0].values.push_back(i % 4 == 1 ? "John Smith" : name + " Corvane");
    table[1].values.push_back(i % 4 == 0 ? "212-555-0100" : absl::StrCat("646-555-0", 100 + i));
  }
  EXPECT_THAT(Detected(&ColumnProfile::placeholders, table),
              ElementsAre(Values{}, Values{"212-555-0100"}));
}

}  // namespace
}  // namespace akin
