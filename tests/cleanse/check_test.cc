#include "tests/cleanse/job_test.h"

namespace akin {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class JobCheck : public JobTest {
 protected:
  // The steps start on line 3.
  std::string Mistake(const std::string& steps) const {
    return Failure("read: firms.csv\nsteps:\n" + steps, "--check");
  }
};

TEST_F(JobCheck, NamesTheLineOfWhatIsUnknown) {
  EXPECT_THAT(Mistake("- count: a\n- wirte: a.csv"),
              HasSubstr("job.yaml:4: wirte: there is no such step. Did you mean \"write\"?"));
  EXPECT_THAT(Mistake("- write:\n    table: a.csv\n    apend: true"),
              HasSubstr("job.yaml:5: apend: there is no such key here. Did you mean \"append\"?"));
  EXPECT_THAT(
      Mistake("- select: [id]\n- split:\n  - steps:\n    - derive:\n        a: upper(name)"),
      HasSubstr("job.yaml:7: a: there is no column \"name\""));
  EXPECT_THAT(Mistake("- sql: SELECT nope(id) FROM flow"),
              HasSubstr(":3: sql: there is no function"));
  EXPECT_THAT(Mistake("- lookup: {reference: orders.csv, columns: name}\n- select: [ref_twon]"),
              HasSubstr(":4: select: there is no column \"ref_twon\". Did you mean \"ref_town\"?"));
  EXPECT_THAT(Failure("read: firms.csv\nexclude: [nmae]"), HasSubstr("nmae"));
}

TEST_F(JobCheck, SpeaksOfKeysAndNotOfFlags) {
  EXPECT_THAT(Mistake("- group:\n    columns: name\n    min_confidence: much"),
              HasSubstr("job.yaml:5: min_confidence: give a number"));
  EXPECT_THAT(Mistake("- group:\n    columns: name\n    threshold: 7"),
              HasSubstr("job.yaml:5: threshold"));
  EXPECT_THAT(Mistake("- lookup: {reference: orders.csv}"), HasSubstr("with `columns`"));
  EXPECT_THAT(Mistake("- group: {on: name}"), HasSubstr("this key is `columns`"));
}

TEST_F(JobCheck, RefusesAMisshapenTree) {
  EXPECT_THAT(Mistake("- write: a.csv\n  append: true"),
              HasSubstr(":4: append: the step is already"));
  EXPECT_THAT(Mistake("- split: [steps: []]\n- write: a.csv"),
              HasSubstr(":4: write: no rows get past"));
  EXPECT_THAT(Mistake("- split:\n  - steps: []\n  - when: id = 1"),
              HasSubstr(":5: split: the branch above"));
  EXPECT_THAT(Mistake("- select: [id, id]"), HasSubstr("two columns would be named \"id\""));
  EXPECT_THAT(Failure("steps: []"), HasSubstr("no source"));
}

TEST_F(JobCheck, RefusesYamlThatMeansSomethingElse) {
  EXPECT_THAT(Mistake("- derive:\n    a: 1\n    a: 2"),
              HasSubstr(":5: a: this key is given twice"));
  EXPECT_THAT(Mistake("- derive: {a: substr(name, 1, 2)}"), HasSubstr("put it in quotes"));
  EXPECT_THAT(Mistake("- derive: {a: 'KR'}"), HasSubstr("Text goes in single quotes"));
  EXPECT_THAT(Mistake("- count: [a"), HasSubstr("this is not YAML"));
  EXPECT_THAT(Mistake("- count: a\n---\nread: b.csv"), HasSubstr("second YAML document"));
  EXPECT_THAT(Mistake("- count: &a [*a]"), HasSubstr("too deep"));
  EXPECT_THAT(Mistake("- count: \xB0\xA1"), HasSubstr("job.yaml:3: the text is not UTF-8"));
}

TEST_F(JobCheck, TakesAJobAsWindowsSavesItAndScalarsAsTyped) {
  folder_.Write("odd.csv", "no,007\nx,y\n");
  Cleanse(
      "\xEF\xBB\xBFread: odd.csv\r\nsteps:\r\n- select: [007, no, on: 1.50, zip: '008']\r\n"
      "- sql: |\r\n    SELECT * -- all\r\n    FROM flow\r\n- write: out.csv\r\n\r\n");
  EXPECT_EQ(folder_.Read("out.csv"), "007,no,on,zip\ny,x,1.50,008\n");
}

TEST_F(JobCheck, RefusesToWriteATableTwiceOrOverAnInput) {
  std::filesystem::create_symlink("firms.csv", folder_.Path("link.csv"));
  EXPECT_THAT(Mistake("- write: a.csv\n- write: ./a.csv"), HasSubstr("also written on line 3"));
  EXPECT_THAT(Mistake("- write: link.csv"), HasSubstr("also read on line 1"));
  EXPECT_THAT(Mistake("- write: job.yaml"), HasSubstr("is the job itself"));
  EXPECT_THAT(Mistake("- write: {table: orders.csv, overwrite: true}\n"
                      "- lookup: {reference: orders.csv, columns: name}"),
              HasSubstr("also written on line 3"));
  EXPECT_THAT(Mistake("- group: {columns: name, report: firms.csv}"), HasSubstr("also read"));
  EXPECT_THAT(Mistake("- write: sqlite:a.db#t\n- write: sqlite:./a.db#t"),
              HasSubstr("also written"));
  EXPECT_THAT(Failure("read: firms.csv\nsteps: [write: '-']", "--json -"),
              HasSubstr("also written"));
}

TEST_F(JobCheck, LetsSqlOnlyRead) {
  for (const std::string sql : {"ATTACH 'x.db' AS x", "VACUUM INTO 'x.db'", "DELETE FROM flow",
                                "SELECT 1; ATTACH 'x.db' AS x", "PRAGMA user_version = 1",
                                "WITH a AS (SELECT 1) DELETE FROM flow RETURNING id"}) {
    EXPECT_THAT(Mistake("- sql: " + sql), HasSubstr("can only read")) << sql;
    EXPECT_THAT(Failure("read:\n  query: " + sql), HasSubstr("job.yaml:1: read: ")) << sql;
  }
}

TEST_F(JobCheck, ShowsNoPassword) {
  const std::string address = "postgresql://me:hunter2@/db?host=" + folder_.Path() + "#t";
  EXPECT_THAT(Mistake("- write: " + address), Not(HasSubstr("hunter2")));
  EXPECT_THAT(Mistake("- write: {\"" + address + "\"}"), Not(HasSubstr("hunter2")));
  EXPECT_THAT(Failure("read: firms.csv", "'" + address + "'"), Not(HasSubstr("hunter2")));
}

TEST_F(JobCheck, ReadsNoRowAndRunsNothing) {
  folder_.Write("in.csv", "name\nsound\nun,sound\n");
  const std::string job = R"(read: in.csv
steps:
  - lookup: {reference: firms.csv, columns: name, report: report.html}
  - write: sqlite:out.db#rows
  - write: out.xlsx
  - script: [touch, ran])";
  EXPECT_THAT(Cleanse(job, "--check"), HasSubstr("job.yaml is sound"));
  EXPECT_THAT(folder_.List(),
              testing::ElementsAre("firms.csv", "in.csv", "job.yaml", "orders.csv"));
  EXPECT_THAT(Failure(job),
              AllOf(HasSubstr("in.csv:3: the row has 2 values"), HasSubstr("`separator`")));
}

}  // namespace
}  // namespace akin
