#include <sys/wait.h>

#include <csignal>

#include "fmt/format.h"
#include "nlohmann/json.hpp"
#include "tests/cleanse/job_test.h"
#include "tests/table/sql/postgres_server.h"

namespace akin {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using JobRun = JobTest;

const std::string kEndless = R"(read:
  query: WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s) SELECT n FROM s
)";

TEST_F(JobRun, TakesPathsFromTheJobsFolder) {
  std::filesystem::create_directory(folder_.Path("jobs"));
  folder_.Write("jobs/in.csv", "name\nTern Freight\n");
  folder_.Write("jobs/job.yaml", R"(read: in.csv
steps:
  - lookup: {reference: ../firms.csv, columns: name, report: report.html}
  - write: sqlite:out.db#rows
  - script: [sh, -c, 'cat >out.csv'])");
  Akin("cleanse jobs/job.yaml --json counts.json");
  EXPECT_THAT(folder_.List("jobs"),
              ElementsAre("in.csv", "job.yaml", "out.csv", "out.db", "report.html"));
  EXPECT_THAT(folder_.List(), testing::Contains("counts.json"));
}

TEST_F(JobRun, GivesTheTreeAsJson) {
  Cleanse(R"(read: orders.csv
steps:
  - lookup: {reference: firms.csv, columns: name}
  - split: [{when: "_Verdict = 'match'", steps: [count: sure]}, steps: []])",
          "--json counts.json");
  const auto steps = nlohmann::json::parse(folder_.Read("counts.json"))["steps"];
  EXPECT_EQ(steps[0]["out"], 2);
  EXPECT_EQ(steps[1]["counts"]["none"], 1);
  EXPECT_EQ(steps[2]["branches"][0]["steps"][0].dump(),
            R"({"in":1,"label":"sure","line":4,"out":1,"step":"count"})");
  EXPECT_EQ(steps[2]["branches"][1]["steps"][0]["step"], "discard");
}

TEST_F(JobRun, ChangesNothingIfTheLastRowFails) {
  const std::string job = R"yaml(read: in.csv
steps:
  - write: out.csv
  - write: {table: "sqlite:out.db#log", append: true}
  - derive: {day: "reformat_date(day, '%Y%m%d')"})yaml";
  folder_.Write("in.csv", "day\n20240131\n");
  Cleanse(job);
  const std::string database = folder_.Read("out.db");
  folder_.Write("in.csv", "day\n20240201\n20240230\n");
  EXPECT_THAT(Failure(job), HasSubstr("job.yaml:5: day: in.csv:3: the date"));
  EXPECT_EQ(folder_.Read("out.csv"), "day\n20240131\n");
  EXPECT_TRUE(folder_.Read("out.db") == database);
}

TEST_F(JobRun, LoadsADatabaseInOneTransaction) {
  PostgresServer& server = PostgresServer::Shared();
  const std::string database = server.Url(server.NewDatabase());
  const auto load = [&](const std::string& change) {
    return fmt::format(R"yaml(read: firms.csv
steps:
  - write: {{table: "{0}#names", append: true}}
  - derive: {{id: "{1}"}}
  - write: "{0}#numbers")yaml",
                       database, change);
  };
  Cleanse(load("id + 0"));
  EXPECT_THAT(Failure(load("name")), HasSubstr("job.yaml:5: write"));
  Cleanse(fmt::format(R"yaml(read:
  table: "{}"
  query: SELECT count(*) AS names, (SELECT sum(id) FROM numbers) AS sum FROM names
steps: [write: out.csv])yaml",
                      database));
  EXPECT_EQ(folder_.Read("out.csv"), "names,sum\n3,6\n");
}

TEST_F(JobRun, PeeksAtEveryStepAndStops) {
  folder_.Write("job.yaml", kEndless + R"(steps:
  - split:
      - {when: n % 100 = 0, steps: [write: a.csv, write: "sqlite:a.db#t"]}
      - steps: [derive: {twice: n * 2}, script: [touch, ran]])");
  const std::string shown = Akin("cleanse job.yaml --peek 2");
  EXPECT_THAT(shown, HasSubstr("== line 5: write a.csv\nn\n100\n200\n\n"));
  EXPECT_THAT(shown, HasSubstr("== line 6: derive twice\nn  twice\n1  2\n2  4\n\n"));
  Cleanse("read: firms.csv\nsteps: [group: {columns: name, report: a.html}, write: a.csv]",
          "--peek 9");
  EXPECT_THAT(folder_.List(), ElementsAre("firms.csv", "job.yaml", "orders.csv"));
}

TEST_F(JobRun, LeavesNoFileWhenInterruptedOrKilled) {
  folder_.Write("job.yaml", kEndless + R"(steps:
  - write: a.csv
  - write: {table: log.csv, append: true}
  - script: [sh, -c, 'echo started >&2; exec cat']
  - write: b.xlsx)");
  for (const int signal : {SIGTERM, SIGKILL}) {
    Process job({.arguments = {"cleanse", "job.yaml"}, .folder = folder_.Path()});
    ASSERT_TRUE(job.AwaitLog("started"));
    EXPECT_EQ(WTERMSIG(job.Stop(signal)), signal);
    EXPECT_THAT(folder_.List(), ElementsAre("firms.csv", "job.yaml", "orders.csv"));
  }
}

}  // namespace
}  // namespace akin
