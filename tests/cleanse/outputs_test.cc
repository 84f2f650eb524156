// What the outputs of the command and of jobs may replace, and who can read them.

#include <sys/stat.h>

#include <filesystem>

#include "fmt/format.h"
#include "tests/cleanse/job_test.h"

namespace akin {
namespace {

using testing::HasSubstr;

class Outputs : public JobTest {
 protected:
  void WriteInput(int rows) const {
    std::string text = "id,name\n";
    for (int id = 1; id <= rows; ++id) text += fmt::format("{0},Depot {0}\n", id);
    folder_.Write("in.csv", text);
  }

  int CountRows(const std::string& table) const {
    folder_.Write("count.yaml", fmt::format(R"(read: "{}"
steps: [sql: SELECT count(*) AS n FROM flow, write: "-"])",
                                            table));
    return std::stoi(Akin("cleanse count.yaml").substr(2));
  }

  mode_t ModeOf(const std::string& file) const {
    return static_cast<mode_t>(std::filesystem::status(folder_.Path(file)).permissions());
  }
};

TEST_F(Outputs, ReplaceAnUnrelatedFileOnlyWithOverwrite) {
  const std::string orders = folder_.Read("orders.csv");
  const std::string group = "group firms.csv --on name ";
  EXPECT_THAT(Refusal(group + "-o orders.csv"), HasSubstr("--overwrite"));
  EXPECT_THAT(Refusal(group + "-o out.csv --report orders.csv"), HasSubstr("an earlier report"));
  EXPECT_THAT(Failure("read: firms.csv\nsteps: [write: orders.csv]"), HasSubstr("`overwrite`"));
  EXPECT_THAT(Failure("read: firms.csv", "--json orders.csv"), HasSubstr("the counts of a job"));
  EXPECT_EQ(folder_.Read("orders.csv"), orders);

  Akin(group + "-o orders.csv --overwrite");
  EXPECT_THAT(folder_.Read("orders.csv"), HasSubstr("_key_out"));
  folder_.Write("orders.csv", orders);
  Cleanse("read: firms.csv\nsteps: [write: {table: orders.csv, overwrite: true}]");
  EXPECT_EQ(folder_.Read("orders.csv"), folder_.Read("firms.csv"));
}

TEST_F(Outputs, ReplaceEarlierOnesWithNoOption) {
  for (const char* select : {"name", "id,_score"}) {
    Akin(fmt::format("group firms.csv --on name -o out.csv --report r.html --select {}", select));
    Cleanse("read: firms.csv", "--json counts.json");
  }
  EXPECT_THAT(folder_.Read("out.csv"), testing::StartsWith("id,_score\n"));
}

TEST_F(Outputs, NeverReplaceTheSourceOfTheIndex) {
  const std::string firms = folder_.Read("firms.csv");
  Akin("index create firms --reference firms.csv --key id --on name --data-dir data");
  const auto expect_refusals = [&](const std::string& service) {
    EXPECT_THAT(Refusal("lookup orders.csv --index firms -o firms.csv --overwrite " + service),
                HasSubstr("is also an input"));
    EXPECT_THAT(Failure(R"(read: orders.csv
steps: [lookup: {index: firms}, select: [id: ref_id, name, city: town], write: firms.csv])",
                        service),
                HasSubstr("is also read"));
  };
  expect_refusals("--data-dir data");
  const ServerProcess server(folder_.Path("data"));
  expect_refusals("--server " + server.address());
  EXPECT_EQ(folder_.Read("firms.csv"), firms);
}

TEST_F(Outputs, OfAJobShrinkDrasticallyOnlyIfForced) {
  for (const std::string table : {"out.csv", "out.xlsx", "sqlite:out.db#t"}) {
    const std::string job = fmt::format("read: in.csv\nsteps: [write: '{}']\n", table);
    WriteInput(100);
    Cleanse(job);
    for (const int rows : {0, 49}) {
      WriteInput(rows);
      EXPECT_THAT(Failure(job), HasSubstr(fmt::format("has 100 rows, but {} came in", rows)));
      EXPECT_EQ(CountRows(table), 100);
    }
    WriteInput(50);
    Cleanse(job);
    WriteInput(1);
    Cleanse(job, "--force");
    EXPECT_EQ(CountRows(table), 1);
    WriteInput(0);
    Cleanse(job + "force: true");
    EXPECT_EQ(CountRows(table), 0);
  }
}

TEST_F(Outputs, OfABranchMayBecomeEmpty) {
  WriteInput(100);
  for (const int least : {0, 100}) {
    Cleanse(fmt::format(
        "read: in.csv\nsteps: [split: [{{when: id > {}, steps: [write: out.csv]}}, steps: []]]",
        least));
    EXPECT_EQ(CountRows("out.csv"), 100 - least);
  }
}

TEST_F(Outputs, OfTheCommandOutliveAnInputThatIsCutOff) {
  for (const auto& [table, rows] : {std::pair("out.csv", 0), {"sqlite:out.db#t", 3}}) {
    const std::string command = fmt::format("group in.csv --on name -o '{}'", table);
    WriteInput(40);
    Akin(command);
    WriteInput(rows);
    EXPECT_THAT(Refusal(command), HasSubstr("may be cut off"));
    EXPECT_EQ(CountRows(table), 40);
    Akin(command + " --overwrite");
    EXPECT_EQ(CountRows(table), rows);
  }
}

TEST_F(Outputs, AreAsPrivateAsTheirInputs) {
  const mode_t usual = umask(022);
  Akin("lookup orders.csv --reference firms.csv --on name -o public.csv");
  chmod(folder_.Path("firms.csv").c_str(), 0600);
  Akin("lookup orders.csv --reference firms.csv --on name -o a.csv --report a.html");
  Cleanse(R"(read: orders.csv
steps:
  - lookup: {reference: firms.csv, columns: name, report: b.html}
  - write: b.xlsx
  - write: {table: b.csv, append: true})");
  umask(usual);
  EXPECT_EQ(ModeOf("public.csv"), 0644);
  for (const char* file : {"a.csv", "a.html", "b.html", "b.xlsx", "b.csv"}) {
    EXPECT_EQ(ModeOf(file), 0600) << file;
  }
}

TEST_F(Outputs, HaveTheCanonicalRowWithTheHighestAmount) {
  for (const auto& [low, high] : {std::pair("900", "1,500"),
                                  {"$900", "$1,500.00"},
                                  {"900,5", "1.500"},
                                  {"(20)", "-3"},
                                  {"-30", "20-"},
                                  {"900", "１５００"}}) {
    folder_.Write("in.csv", fmt::format("name;sales\nKestrel;{}\nKestrel;{}\n", low, high));
    EXPECT_EQ(Akin("group in.csv --on name --merge --canonical highest --canonical-column sales "
                   "--select sales --output-separator ';'"),
              fmt::format("sales\n{}\n", high));
  }
}

}  // namespace
}  // namespace akin
