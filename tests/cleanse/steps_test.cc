#include "absl/strings/str_replace.h"
#include "fmt/format.h"
#include "tests/cleanse/job_test.h"

namespace akin {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class JobSteps : public JobTest {
 protected:
  JobSteps() {
    folder_.Write("pay.csv",
                  "id,name,salary\n9,Ada,900\n010,김철수,3000.50\n11,Zoë,\n100,Bo,12000\n");
  }

  // What comes out of the steps.
  std::string Through(const std::string& steps) const {
    Cleanse("read: pay.csv\nsteps:\n" + steps + "\n- write: out.csv");
    return folder_.Read("out.csv");
  }
};

TEST_F(JobSteps, SplitGivesARowToTheFirstBranchOnly) {
  EXPECT_THAT(Cleanse(R"(read: pay.csv
steps:
  - split:
      - when: salary > 10000
      - {when: salary >= 3000, steps: [count: well paid, write: high.csv]}
      - steps: [select: [id], write: rest.csv])"),
              HasSubstr(R"( in  out  step
       4  read pay.csv
  4    4  split
          ├─ when salary > 10000
  1    0  │  discard
          ├─ when salary >= 3000
  1    1  │  count well paid
  1    1  │  write high.csv
          └─ the rest
  2    2     select
  2    2     write rest.csv
)"));
  EXPECT_EQ(folder_.Read("high.csv"), "id,name,salary\n010,김철수,3000.50\n");
  EXPECT_EQ(folder_.Read("rest.csv"), "id\n9\n11\n");
}

TEST_F(JobSteps, SplitFailsOnARowThatFitsNowhere) {
  EXPECT_THAT(
      Failure("read: pay.csv\nsteps:\n- split: [{when: salary > 0, steps: [write: a.csv]}]"),
      HasSubstr("job.yaml:3: split: pay.csv:4: the row fits no branch"));
  EXPECT_THAT(Failure("read: pay.csv\nsteps:\n- split: [when: name]"),
              HasSubstr("neither true nor false"));
}

TEST_F(JobSteps, MulticastReadsItsSourceOnce) {
  folder_.Write("job.yaml", R"(read: "-"
steps:
  - derive: {draw: random()}
  - multicast: [steps: [write: a.csv], steps: [write: b.csv]])");
  Akin("cleanse job.yaml <pay.csv");
  EXPECT_THAT(folder_.Read("a.csv"), HasSubstr("100,Bo,12000,"));
  EXPECT_EQ(folder_.Read("a.csv"), folder_.Read("b.csv"));
}

TEST_F(JobSteps, DeriveSeesTheRowAsItCameAndEarlierNewColumns) {
  EXPECT_THAT(
      Through("- derive: {id: name, name: id, year: salary * 12, rich: year > 20000}"),
      HasSubstr("id,name,salary,year,rich\nAda,9,900,10800,0\n김철수,010,3000.50,36006,1\n"));
}

TEST_F(JobSteps, SelectKeepsRenamesAndDrops) {
  EXPECT_THAT(Through("- select: [Name, {code: id, n: length(name)}]"),
              HasSubstr("name,code,n\nAda,9,3\n김철수,010,3\n"));
  EXPECT_THAT(Through("- select: {drop: [salary], rename: {id: code}}"),
              HasSubstr("code,name\n9,Ada\n"));
}

TEST_F(JobSteps, SqlOrdersAndAddsCellsAsNumbers) {
  EXPECT_EQ(
      Through(R"(- sql: >
    SELECT row_number() OVER () AS n, id, salary,
           sum(salary) OVER (ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) AS so_far
    FROM flow ORDER BY id;)"),
      "n,id,salary,so_far\n1,9,900,900\n2,010,3000.50,3900.5\n3,11,,3900.5\n4,100,12000,15900.5\n");
  EXPECT_EQ(Through(R"(- sql: >
    SELECT sum(salary), min(salary) AS least, max(salary) AS most, count(*) FILTER (WHERE id < 11) AS n,
           (SELECT name FROM flow ORDER BY length(name) DESC, name DESC LIMIT 1) AS longest
    FROM flow)"),
            "sum(salary),least,most,n,longest\n15900.5,900,12000,2,김철수\n");
  EXPECT_EQ(Through(R"(- sql: >
    WITH mean AS (SELECT avg(salary) AS pay FROM flow)
    SELECT DISTINCT a.* FROM flow a JOIN flow b ON a.id = b.id, mean WHERE a.salary > pay)"),
            "id,name,salary\n100,Bo,12000\n");
}

TEST_F(JobSteps, SqlOrdersWhatIsMadeOfCellsAsNumbersToo) {
  EXPECT_EQ(Through("- sql: SELECT id FROM flow ORDER BY coalesce(nullif(salary, ''), 5000), 1"),
            "id\n9\n010\n11\n100\n");
  EXPECT_EQ(Through("- sql: SELECT trim(id) AS n FROM flow ORDER BY n DESC LIMIT 1, 2"),
            "n\n11\n010\n");
  EXPECT_EQ(Through("- sql: SELECT count(*) OVER (ORDER BY id RANGE 1 PRECEDING) AS n FROM flow"),
            "n\n1\n2\n2\n1\n");
}

TEST_F(JobSteps, SqlTakesCellsAndNumbersForOneKind) {
  for (const auto& [query, rows] : std::initializer_list<std::pair<std::string, std::string>>{
           {"SELECT iif(id = 9, salary, id * 20) AS n FROM flow ORDER BY n", "200 220 900 2000"},
           {"SELECT id AS n FROM flow UNION ALL SELECT sum(id) FROM flow ORDER BY 1",
            "9 010 11 100 130"},
           {"SELECT id + 2 AS n FROM flow EXCEPT SELECT id FROM flow ORDER BY id + 2", "12 13 102"},
           {"WITH a AS (SELECT 50 AS n) SELECT n FROM a UNION SELECT id FROM flow ORDER BY n",
            "9 010 11 50 100"},
           {"WITH a AS (SELECT id AS n FROM flow) SELECT n FROM a UNION SELECT 9 ORDER BY n",
            "9 010 11 100"},
           {"SELECT n FROM (SELECT iif(id = 9, salary, id * 20) AS n FROM flow) ORDER BY n",
            "200 220 900 2000"},
           {"WITH a AS (SELECT coalesce(nullif(salary, ''), 900) AS s FROM flow) "
            "SELECT count(DISTINCT s) AS n FROM a",
            "3"},
           {"SELECT n FROM (SELECT 50 AS n UNION SELECT id FROM flow UNION SELECT 9) ORDER BY n",
            "9 010 11 50 100"},
           {"SELECT id AS n FROM (SELECT * FROM flow UNION ALL SELECT 50, '', 0) ORDER BY id",
            "9 010 11 50 100"},
           {"WITH a AS (SELECT id, id / 7 AS q FROM flow) "
            "SELECT id AS n FROM a WHERE q = (SELECT coalesce(max(q), 0) FROM a)",
            "100"},
           {"WITH a AS (SELECT coalesce(nullif(salary, ''), (SELECT sum(id) * 10 FROM flow)) AS n "
            "FROM flow) "
            "SELECT n FROM a ORDER BY n",
            "900 1300 3000.50 12000"},
           {"SELECT f.id AS n FROM flow f, json_each('[10]') WHERE f.id = value", "010"},
           {"SELECT max(coalesce(nullif(salary, ''), 50000)) AS n FROM flow", "50000"},
           {"SELECT count(*) AS n FROM flow GROUP BY coalesce(nullif(salary, ''), 900) ORDER BY n",
            "1 1 2"},
           {"SELECT id AS n FROM flow WHERE id + 1 IN (SELECT id FROM flow ORDER BY name, id)",
            "9 010"},
           {"WITH a AS NOT MATERIALIZED (SELECT max(id) m FROM flow), b AS (SELECT 50 * 2 n) "
            "SELECT n FROM a JOIN b ON m = n",
            "100"},
           {"WITH RECURSIVE h(x) AS (SELECT 1.0 UNION ALL SELECT x / 2 FROM h WHERE x > 0.3) "
            "SELECT x AS n FROM h",
            "1 0.5 0.25"},
           {"SELECT iif(id = 9, 'b', name) COLLATE NOCASE AS n FROM flow ORDER BY n LIMIT 2",
            "b Bo"}}) {
    EXPECT_EQ(Through("- sql: >\n    " + query),
              absl::StrReplaceAll("n " + rows + " ", {{" ", "\n"}}))
        << query;
  }
}

TEST_F(JobSteps, SqlRefusesToOrderNumbersWithMarks) {
  folder_.Write("pay.csv", "pay\n$1234568\n$9000\n");
  const auto job = [](const char* query) {
    return fmt::format("read: pay.csv\nsteps:\n- sql: {}\n- write: out.csv", query);
  };
  for (const char* query :
       {"SELECT max(pay) FROM flow", "SELECT pay FROM flow ORDER BY pay",
        "SELECT pay FROM flow ORDER BY 1 LIMIT 1", "SELECT rank() OVER (ORDER BY pay) FROM flow"}) {
    EXPECT_THAT(Failure(job(query)), HasSubstr("replace()")) << query;
  }
  Cleanse(job("SELECT pay FROM flow ORDER BY replace(pay, '$', '') LIMIT 1"));
  EXPECT_EQ(folder_.Read("out.csv"), "pay\n$9000\n");
  folder_.Write("pay.csv", "pay\n\"1,234,568\"\n\"9,000\"\n");
  Cleanse(job("SELECT pay FROM flow ORDER BY pay LIMIT 1"));
  EXPECT_EQ(folder_.Read("out.csv"), "pay\n\"9,000\"\n");
}

TEST_F(JobSteps, AnExcludedColumnComesNeitherAsAReferenceNorInAnError) {
  folder_.Write("users.csv", "name,pin\nAda,marker\n");
  Cleanse(
      "read: users.csv\nexclude: [pin]\nsteps:\n- lookup: {reference: ./users.csv, columns: "
      "[name]}\n- write: out.csv");
  EXPECT_THAT(folder_.Read("out.csv"),
              testing::AllOf(HasSubstr("ref_name"), testing::Not(HasSubstr("marker"))));
  folder_.Write("users.csv", "Ada,marker\n");
  EXPECT_THAT(Failure("read: users.csv\nexclude: [pin]"), testing::Not(HasSubstr("marker")));
}

TEST_F(JobSteps, ANegationThatYamlWouldDropIsRefused) {
  EXPECT_THAT(Failure("read: firms.csv\nsteps:\n- split:\n  - when: ! (id = 1)\n  - steps: []"),
              HasSubstr("for a tag"));
}

TEST_F(JobSteps, SqliteIsNotLeftToRoundALongAmount) {
  const std::string job =
      "read: firms.csv\nsteps:\n- select: [pay: 0.5]\n- write: sqlite:pay.db#pay";
  Cleanse(job);
  const std::string append =
      "read: pay.csv\nsteps:\n- write: {table: 'sqlite:pay.db#pay', append: true}";
  folder_.Write("pay.csv", "pay\n0.3333333333333333\n12345678901234.50\n");
  Cleanse(append);
  folder_.Write("pay.csv", "pay\n0.33333333333333333333\n");
  EXPECT_THAT(Failure(append), HasSubstr("would round"));
  folder_.Write("pay.csv", "pay\n12345678901234567.89\n");
  EXPECT_THAT(Failure(append), HasSubstr("would round"));
}

TEST_F(JobSteps, ReadSkipsATitleAndTotals) {
  folder_.Write("pay.csv", "Pay in 2024\nname,salary\nAda,900\nBo,1200\nTotal,2100\n");
  EXPECT_THAT(
      Cleanse("read: pay.csv\nsteps: [sql: SELECT sum(salary) AS n FROM flow, write: out.csv]"),
      AllOf(HasSubstr("is its row 2"), HasSubstr("totals in pay.csv:5 were skipped")));
  EXPECT_EQ(folder_.Read("out.csv"), "n\n2100\n");
}

TEST_F(JobSteps, ReadGeneratesRowsFromAQuery) {
  Cleanse(R"(read:
  query: >
    WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 50)
    SELECT n, random() AS draw FROM s
steps:
  - sql: SELECT sum(n) AS sum, count(DISTINCT draw) AS draws FROM flow
  - write: out.csv)");
  EXPECT_EQ(folder_.Read("out.csv"), "sum,draws\n1275,50\n");
}

TEST_F(JobSteps, AnExcludedColumnIsUnknownToEveryStep) {
  Cleanse("read: pay.csv\nexclude: [salary]\nsteps: [write: out.csv]");
  EXPECT_THAT(folder_.Read("out.csv"), HasSubstr("id,name\n9,Ada\n"));
  EXPECT_THAT(Failure("read: pay.csv\nexclude: salary\nsteps: [derive: {a: salary}]"),
              HasSubstr("no column \"salary\""));
}

TEST_F(JobSteps, WriteReplacesOrAppendsInEveryKindOfTable) {
  const std::string rows = folder_.Read("pay.csv").substr(sizeof "id,name,salary");
  for (const std::string table : {"a.csv", "a.tsv", "a.xlsx", "sqlite:a.db#pay"}) {
    for (const std::string append : {"false", "false", "true"}) {
      Cleanse(
          fmt::format("read: pay.csv\nsteps: [write: {{table: '{}', append: {}}}]", table, append));
    }
    folder_.Write("job.yaml", fmt::format("read: '{}'\nsteps: [write: '-']", table));
    EXPECT_EQ(Akin("cleanse job.yaml"), fmt::format("id,name,salary\n{0}{0}", rows)) << table;
  }
}

TEST_F(JobSteps, ADatabaseGetsNumbersAndNulls) {
  Cleanse("read: pay.csv\nsteps: [derive: {year: salary * 12}, write: 'sqlite:a.db#pay']");
  Cleanse(R"(read: {table: "sqlite:a.db", query: "SELECT typeof(id) a, typeof(year) b FROM pay"}
steps: [write: out.csv])");
  EXPECT_EQ(folder_.Read("out.csv"), "a,b\ntext,integer\ntext,integer\ntext,null\ntext,integer\n");
}

TEST_F(JobSteps, ReadAndWriteTakeEncodings) {
  Cleanse("read: firms.csv\nsteps: [write: {table: a.txt, encoding: cp949, separator: ';'}]");
  EXPECT_THAT(Failure("read: a.txt"), AllOf(HasSubstr("`encoding`"), Not(HasSubstr("--"))));
  Cleanse("read: {table: a.txt, encoding: cp949}\nsteps: [write: {table: b.csv, encoding: utf-8}]");
  EXPECT_EQ(folder_.Read("b.csv"), folder_.Read("firms.csv"));
}

}  // namespace
}  // namespace akin
