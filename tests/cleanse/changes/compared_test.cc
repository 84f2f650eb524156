#include <filesystem>

#include "tests/cleanse/changes/history_test.h"

namespace akin {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr char kFile[] = "table: t.csv, key: [id]";

class ComparedTest : public HistoryTest {
 protected:
  ComparedTest() { folder_.Write("t.csv", "id,name\n007,Ann\n7,Bo\n"); }
};

TEST_F(ComparedTest, GivesTheNetChangesOfAFile) {
  EXPECT_THAT(Cleanse(Job(kFile)), AllOf(HasSubstr("2 insert"), HasSubstr("Keep ")));
  EXPECT_THAT(News(), ElementsAre("007,Ann,insert,1", "7,Bo,insert,2"));
  folder_.Write("t.csv", "\xEF\xBB\xBFid,name\r\n7,Bo\r\n007,Ann\r\n\r\n");
  Cleanse(Job(kFile));
  EXPECT_THAT(News(), IsEmpty());
  folder_.Write("t.csv", "id,name\n8,Cy\n7,\n");
  Cleanse(Job(kFile));
  EXPECT_THAT(News(), ElementsAre("007,Ann,delete,3", "8,Cy,insert,4", "7,,update,5"));
}

TEST_F(ComparedTest, RecordsMassDeletesOnlyIfForced) {
  std::string rows = "id,name\n";
  for (int id = 1; id <= 40; ++id) rows += fmt::format("{},Ann\n", id);
  folder_.Write("t.csv", rows);
  Cleanse(Job(kFile));
  EXPECT_EQ(News().size(), 40);
  for (const char* few : {"id,name\n", "id,name\n1,Ann\n"}) {
    folder_.Write("t.csv", few);
    EXPECT_THAT(Failure(Job(kFile)), HasSubstr("the last run has 40 rows"));
    EXPECT_THAT(News(), IsEmpty());
  }
  EXPECT_THAT(Cleanse(Job(kFile), "--force"), HasSubstr("39 delete"));
}

TEST_F(ComparedTest, TakesAKeyOfSeveralColumnsAndCanSkipTheFirstRows) {
  const std::string job = Job("table: t.csv, key: [id, name], existing: skip, state: other.db");
  Cleanse(job);
  folder_.Write("t.csv", "id,name\n007,Ann\n7,Bo\n7,\n");
  Cleanse(job);
  EXPECT_THAT(News(), ElementsAre("7,,insert,1"));
  EXPECT_THAT(folder_.List(),
              AllOf(testing::Contains("other.db"), Not(testing::Contains("job.state"))));
}

TEST_F(ComparedTest, KeepsNoExcludedValueEvenOfAnEarlierRun) {
  folder_.Write("t.csv", "id,pin,card\n1,hunter2,4111-1111\n");
  Cleanse(Job(kFile, "pin", "{write: out.csv}"));
  EXPECT_THAT(folder_.Read("job.state"), AllOf(Not(HasSubstr("hunter2")), HasSubstr("4111-1111")));
  EXPECT_EQ(std::filesystem::status(folder_.Path("job.state")).permissions(),
            std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
  folder_.Write("t.csv", "id,pin,card\n1,other,other\n");
  Cleanse(Job(kFile, "pin, card", "{write: out.csv}"));
  EXPECT_THAT(folder_.Read("job.state"), Not(HasSubstr("4111-1111")));
  EXPECT_EQ(folder_.Read("out.csv"), "id,_Operation,_Time,_Number\n");
}

TEST_F(ComparedTest, ChangesNothingInACheckAPeekOrAFailure) {
  const std::string failing = Job(kFile, "", "{split: [{when: \"name = 'nobody'\"}]}");
  for (const char* rows : {"id,name\n1,Ann\n", "id,name\n1,Bo\n"}) {
    folder_.Write("t.csv", rows);
    folder_.Write("job.yaml", "");
    const auto files = folder_.List();
    const std::string state = folder_.Read("job.state");
    Cleanse(Job(kFile), "--check");
    EXPECT_THAT(Akin("cleanse job.yaml --peek 5"), HasSubstr(state.empty() ? "insert" : "update"));
    EXPECT_THAT(Failure(failing),
                HasSubstr(state.empty() ? "change 1 of t.csv" : "change 2 of t.csv"));
    EXPECT_EQ(folder_.List(), files);
    EXPECT_EQ(folder_.Read("job.state"), state);
    Cleanse(Job(kFile));
  }
  EXPECT_THAT(News(), ElementsAre("1,Ann,insert,1", "1,Bo,update,2"));
}

TEST_F(ComparedTest, GivesTheSameRowsAgainAfterAKill) {
  Cleanse(Job(kFile));
  News();
  folder_.Write("t.csv", "id,name\n007,Ann\n7,Cy\n");
  folder_.Write("job.yaml", Job(kFile, "", BeforeCommit("kill -9 $PPID")));
  EXPECT_NE(Try("cleanse job.yaml").code, 0);
  EXPECT_THAT(News(), IsEmpty());
  folder_.Write("t.csv", "id,name\n007,Ann\n7,Bo\n");
  EXPECT_THAT(Cleanse(Job(kFile)), HasSubstr("given again"));
  EXPECT_THAT(News(), ElementsAre("7,Cy,update,3", "7,Bo,update,4"));
}

TEST_F(ComparedTest, RepeatsNothingThatEveryDestinationHas) {
  const std::string steps =
      "{write: {table: history.csv, append: true}}, "
      "{write: {table: 'sqlite:copy.db#history', append: true}}";
  Cleanse(Job(kFile, "", steps));
  // Puts the state back to how a kill just after the last commit would have left it.
  folder_.Write("t.csv", "id,name\n007,Ann\n");
  const std::string saving =
      fmt::format("{}, {{script: [sh, -c, 'cat >/dev/null; cp job.state saved']}}", steps);
  const std::string copy = folder_.Read("copy.db");
  Cleanse(Job(kFile, "", saving));
  folder_.Write("job.state", folder_.Read("saved"));
  EXPECT_THAT(Cleanse(Job(kFile, "", steps)), Not(HasSubstr("given again")));
  EXPECT_THAT(News(), ElementsAre("007,Ann,insert,1", "7,Bo,insert,2", "7,Bo,delete,3"));

  // Now one destination lacks the row.
  folder_.Write("job.state", folder_.Read("saved"));
  folder_.Write("copy.db", copy);
  Cleanse(Job(kFile, "", steps));
  EXPECT_THAT(News(), ElementsAre("7,Bo,delete,3"));
}

TEST_F(ComparedTest, MakesWayForItsOwnColumns) {
  folder_.Write("t.csv", "id,_Time\n1,noon\n");
  EXPECT_THAT(Cleanse(Job(kFile)), HasSubstr("_Time is now _Time_2"));
  EXPECT_THAT(folder_.Read("history.csv"),
              testing::StartsWith("id,_Time_2,_Operation,_Time,_Number\n"));
}

TEST_F(ComparedTest, SaysWhatIsWrong) {
  EXPECT_THAT(Failure("changes: t.csv"),
              HasSubstr("job.yaml:1: changes: give the table and its key"));
  EXPECT_THAT(Failure(Job("table: t.csv")), HasSubstr("key: [id]"));
  EXPECT_THAT(Failure(Job("table: t.csv, key: nmae")), HasSubstr("nmae"));
  EXPECT_THAT(Failure(Job(kFile, "id")), HasSubstr("cannot be part of the key"));
  EXPECT_THAT(Failure(Job("table: t.csv, key: id, uninstall: true")),
              HasSubstr("only for changes"));
  EXPECT_THAT(Failure(Job("table: t.csv, key: id, existing: no")), HasSubstr("insert or skip"));
  EXPECT_THAT(Failure(Job("table: t.csv, key: id, state: t.csv")), HasSubstr("also read"));
  EXPECT_THAT(Failure(Job("table: t.csv, key: id, state: firms.csv")),
              HasSubstr("not the state of a job"));
  Cleanse(Job(kFile));
  EXPECT_THAT(Failure(Job("table: t.csv, key: name")), HasSubstr("comparison by id"));
  folder_.Write("t.csv", "id,name\n1,a\n2,b\n1,c\n");
  EXPECT_THAT(Failure(Job(kFile)), HasSubstr("t.csv:4 has the same key as"));
  for (const std::string blank : {"", "\" \""}) {
    folder_.Write("t.csv", "id,name\n1,a\n" + blank + ",b\n");
    EXPECT_THAT(Failure(Job(kFile)), HasSubstr("t.csv:3: the row has no key"));
  }
}

}  // namespace
}  // namespace akin
