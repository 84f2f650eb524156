#include <set>

#include "tests/e2e/entities/fixture.h"

namespace akin {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using EntitiesCommand = EntityTest;

TEST_F(EntitiesCommand, GivesEveryRowWithItsEntity) {
  EXPECT_THAT(Told("entities people -o out.csv"), HasSubstr("5 rows in 3 entities, at version 1."));
  const Table table = Read("out.csv");
  EXPECT_EQ(table.header, Texts({"_Entity", "id", "name", "town", "note", "source", "updated"}));
  ASSERT_EQ(table.rows.size(), 5);
  for (const Texts& row : table.rows) EXPECT_EQ(row[0], EntityOf(row[1]));
  EXPECT_EQ(Here("entities people --key 002 --select id"), "id\n001\n002\n003\n");
}

TEST_F(EntitiesCommand, AreCountedWithTheIndex) {
  Decide("004,005,different\n");
  EXPECT_THAT(Here("index show people"), HasSubstr("entities    3\ndecisions   1\n"));
  EXPECT_THAT(Here("index list"), HasSubstr(",entities,decisions\npeople,5,2,,3,1\n"));
}

TEST_F(EntitiesCommand, MergesByEachRule) {
  const std::string merge = "entities people --merge --select _size,name,note ";
  EXPECT_THAT(Here(merge + "--keep note=longest"), HasSubstr("\n3,Ada Quill,the longest\n"));
  EXPECT_THAT(Here(merge + "--keep note=newest:updated"), HasSubstr("\n3,Ada Quill,newest\n"));
  EXPECT_THAT(Here(merge + "--keep note=preferred:source:fax,shop,crm"),
              HasSubstr("\n3,Ada Quill,old\n"));
  EXPECT_THAT(Here(merge + "--keep preferred:source:crm"),
              HasSubstr("\n3,ADA QUILL,the longest\n"));
  for (const char* rule : {"note=newest", "note=best", "note=longest:x", "preferred:source:"}) {
    EXPECT_THAT(Refused(merge + "--keep " + rule), HasSubstr("--keep: give COL=frequent")) << rule;
  }
  EXPECT_THAT(Refused(merge + "--keep nose=longest"), HasSubstr("nose"));
}

TEST_F(EntitiesCommand, KeepTheirIdsAndRulesThroughRebuilds) {
  const std::string before = Here("entities people");
  Here("index rebuild people --keep note=preferred:source:shop,crm --keep longest");
  EXPECT_THAT(Told("index rebuild people --on town,name"), HasSubstr("5 rows in 3 entities"));
  EXPECT_EQ(Here("entities people"), before);
  EXPECT_THAT(Here("index show people"),
              HasSubstr("keeps       note=preferred:source:shop,crm\nkeeps       longest\n"));
  EXPECT_EQ(Here("entities people --merge --key 003 --select note"), "note\nold\n");
}

TEST_F(EntitiesCommand, CanBeTurnedOffAndOn) {
  Here("index rebuild people --no-entities");
  EXPECT_THAT(Refused("entities people"), HasSubstr("--entities"));
  EXPECT_THAT(Here("lookup people.csv --index people"), Not(HasSubstr("_Entity")));
  EXPECT_THAT(Refused("index rebuild people --keep longest"), HasSubstr("needs --entities"));
  EXPECT_THAT(Refused("index rebuild people --entities --no-entities"), HasSubstr("not both"));
  EXPECT_THAT(Told("index rebuild people --entities"), HasSubstr("5 rows in 3 entities"));
}

TEST_F(EntitiesCommand, FollowsAnOldIdAndLogsWhy) {
  const std::set<std::string> ids = {EntityOf("004"), EntityOf("005")};
  Decide("004,005,same\n");
  const std::string kept = EntityOf("004");
  const std::string gone = kept == *ids.begin() ? *ids.rbegin() : *ids.begin();
  const Outcome old = Try("entities people --select _Entity,id --entity " + gone + here_);
  EXPECT_EQ(old.out, "_Entity,id\n" + kept + ",004\n" + kept + ",005\n");
  EXPECT_THAT(old.err, HasSubstr("Entity " + gone + " was merged into it."));

  Here("index remove people 001");
  const Outcome log =
      Try("entities people --since 1 --select _Version,_Event,_Entity,_Former_entity" + here_);
  EXPECT_EQ(log.out, "_Version,_Event,_Entity,_Former_entity\n2,merged," + kept + "," + gone +
                         "\n3,left,," + EntityOf("002") + "\n");
  EXPECT_THAT(log.err, HasSubstr("2 events. For what follows, give --since 3."));

  // An empty log replaces a full one, which for any other output would look cut off.
  Here("entities people --since 0 -o log.csv");
  Here("entities people --since 3 -o log.csv");
  EXPECT_EQ(folder_.Read("log.csv"), "_Version,_Event,_Key,_Entity,_Former_entity\n");
}

TEST_F(EntitiesCommand, NamesTheCauseOfAFailure) {
  EXPECT_THAT(Refused("entities people --since last"), HasSubstr("--since: give a version"));
  EXPECT_THAT(Refused("entities people --entity 0"), HasSubstr("--entity: give a number"));
  EXPECT_THAT(Refused("entities people --entity 999"), HasSubstr("999"));
  EXPECT_THAT(Refused("entities people --since 1 --key 001"), HasSubstr("only one of"));
  EXPECT_THAT(Refused("entities people --keep longest"), HasSubstr("--keep is for --merge"));
  EXPECT_THAT(Refused("entities people -o people.csv"), HasSubstr("also an input"));
  EXPECT_THAT(Refused("entities peeple"), HasSubstr("\"people\""));
}

TEST_F(EntitiesCommand, KeepsAColumnThatHasTheNameOfOurs) {
  Here("entities people -o out.csv");
  Here("index create again --reference out.csv --key id --on name --entities");
  EXPECT_THAT(Here("entities again"), testing::StartsWith("_Entity,_Entity_1,id,"));
}

TEST_F(EntitiesCommand, AreTheSameThroughAServer) {
  const std::string merged = Here("entities people --merge");
  const ServerProcess server(folder_.Path("data"));
  here_ = " --server " + server.address();
  EXPECT_EQ(Here("entities people --merge"), merged);
  EXPECT_THAT(Decide("001,002,different\n"), HasSubstr("1 decision stored"));
  EXPECT_NE(EntityOf("001"), EntityOf("002"));

  here_ += "," + server.address();
  for (const char* command : {"entities people", "review people", "decide people answers.csv",
                              "lookup people.csv --index people --keep-reviews"}) {
    EXPECT_THAT(Refused(command), AllOf(HasSubstr("several replicas"), HasSubstr("one server")));
  }
}

TEST_F(EntitiesCommand, CanBeDeclared) {
  folder_.Write("akin.yaml", R"yaml(
sources: {crm: people.csv}
indexes:
  crm:
    source: crm
    key: id
    columns: [name, town]
    entities: true
    merge_rules: [{column: note, pick: newest, by: updated}]
)yaml");
  const ServerProcess server(folder_.Path("declared"),
                             {.arguments = {"--config", folder_.Path("akin.yaml")}});
  EXPECT_THAT(Akin("entities crm --merge --select _size,note --server " + server.address()),
              HasSubstr("\n3,newest\n"));
}

}  // namespace
}  // namespace akin
