// What lookup, suggest and group say of entities and pairs.

#include <set>

#include "fmt/format.h"
#include "tests/e2e/entities/fixture.h"

namespace akin {
namespace {

using testing::HasSubstr;
using EntityMatching = EntityTest;

TEST_F(EntityMatching, ALookupGivesEachEntityOnce) {
  folder_.Write("in.csv", "name,town\nAda Quil,Leeds\nzzzz,qqqq\n");
  EXPECT_EQ(Here("lookup in.csv --index people --select _Entity,_Verdict"),
            "_Entity,_Verdict\n" + EntityOf("001") + ",match\n,none\n");
  Here("lookup in.csv --index people --max-matches 3 -o out.csv");
  EXPECT_THAT(ColumnOf(Read("out.csv"), "_Entity"), testing::Contains(EntityOf("001")).Times(1));
}

TEST_F(EntityMatching, SuggestsRowsForTheStartOfAName) {
  EXPECT_EQ(Here("suggest people 'yus dem' --select id,_Entity"),
            "id,_Entity\n004," + EntityOf("004") + "\n");
  EXPECT_EQ(Here("suggest people ㄱㅎㄴ --select id"), "id\n005\n");
  EXPECT_EQ(Here("suggest people lut --on name"),
            "id,name,town,note,source,updated,_Entity,_score\n");
  EXPECT_THAT(Told("suggest people l --limit 1"), HasSubstr("1 suggestion."));
}

TEST_F(EntityMatching, OneToOneGivesARowToItsBestInput) {
  folder_.Write("in.csv", "name\nTern Freigt Co\nTern Freight\n");
  const std::string lookup = "lookup in.csv --reference firms.csv --on name --select ref_id";
  EXPECT_EQ(Akin(lookup), "ref_id\n1\n1\n");
  EXPECT_EQ(Akin(lookup + " --one-to-one"), "ref_id\n\"\"\n1\n");
}

TEST_F(EntityMatching, OneToOneTakesMoreInputsThanAreEverInFlight) {
  std::string inputs = "name,padding\n";
  for (int i = 0; i < 300; ++i) inputs += fmt::format("Tern Freigt,{:x>10000}\n", i);
  folder_.Write("in.csv", inputs + "Tern Freight,\n");
  Akin("lookup in.csv --reference firms.csv --on name --one-to-one -o out.csv");
  Texts expected(300);
  expected.emplace_back("1");
  EXPECT_EQ(ColumnOf(Read("out.csv"), "ref_id"), expected);
}

TEST_F(EntityMatching, GroupWritesItsPairs) {
  folder_.Write("in.csv", "name\nTern Freight Lines\nHeron Tools\nTern Freigt Lines\n");
  const std::string group = "group in.csv --on name --threshold 0.5 ";
  EXPECT_EQ(Akin(group + "--pairs pairs.csv"), Akin(group));
  EXPECT_THAT(
      folder_.Read("pairs.csv"),
      testing::MatchesRegex(
          "_key_in,_other_key_in,_score,_Grouped,name,other_name,_Similarity_name,"
          "_Confidence\n1,3,0.[0-9]{4},yes,Tern Freight Lines,Tern Freigt Lines,[0-9.,]+\n"));

  Akin(group + "--merge -o sqlite:out.db#groups --pairs sqlite:out.db#pairs");
  EXPECT_EQ(ColumnOf(ReadTable("sqlite:" + folder_.Path("out.db#pairs")).value(), "_Grouped"),
            Texts{"yes"});
}

TEST_F(EntityMatching, GroupWritesAllOfItsOutputsOrNone) {
  const std::string group = "group people.csv --on name -o out.csv --report r.html --pairs ";
  const std::set<std::string> before = folder_.List();
  EXPECT_THAT(Refusal(group + "people.csv"), HasSubstr("also an input. Give --pairs another"));
  EXPECT_THAT(Refusal(group + "./out.csv"), HasSubstr("the table already goes to"));
  EXPECT_THAT(Refusal(group + "r.html"), HasSubstr("the report already goes to"));
  EXPECT_THAT(Refusal(group + "firms.csv"), HasSubstr("firms.csv exists"));
  EXPECT_THAT(Refusal(group + "/dev/full"), HasSubstr("No space left"));
  EXPECT_THAT(Refusal("group people.csv --on name -o /dev/full --pairs pairs.csv"),
              HasSubstr("No space left"));
  EXPECT_THAT(Refusal("group people.csv --on name --pairs -"), HasSubstr("already goes to"));
  EXPECT_EQ(folder_.List(), before);
}

}  // namespace
}  // namespace akin
