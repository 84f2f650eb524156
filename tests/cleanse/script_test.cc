#include <csignal>

#include "fmt/format.h"
#include "tests/cleanse/job_test.h"

namespace akin {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class JobScript : public JobTest {
 protected:
  JobScript() {
    std::string rows = "n,text\n";
    for (int n = 0; n < 20'000; ++n) rows += fmt::format("{},{}\n", n, std::string(200, 'x'));
    folder_.Write("large.csv", rows);
  }

  static std::string Between(const std::string& input, const std::string& script) {
    return fmt::format("read: {}\nsteps:\n- script: {}\n- write: out.csv", input, script);
  }
};

TEST_F(JobScript, IsASource) {
  Cleanse(R"(script: {run: [printf, 'b,pin,a\n$HOME; *,1234,007\n'], columns: [a, b, pin]}
exclude: [pin]
steps: [write: out.csv])");
  EXPECT_EQ(folder_.Read("out.csv"), "a,b\n007,$HOME; *\n");
}

TEST_F(JobScript, TransformsAnyAmountInEitherDirection) {
  // One prints as it reads, and the other only once it has read all.
  for (const char* script : {"[cat]", "[sh, -c, 'tac | tac']"}) {
    Cleanse(Between("large.csv", script));
    EXPECT_TRUE(folder_.Read("out.csv") == folder_.Read("large.csv")) << script;
  }
  Cleanse(Between("large.csv", "[sh, -c, 'cat large.csv; cat >/dev/null']"));
  EXPECT_TRUE(folder_.Read("out.csv") == folder_.Read("large.csv"));
  Cleanse(Between("orders.csv", "{run: [sed, 's/$/,new/'], adds: [new], same_count: true}"));
  EXPECT_THAT(folder_.Read("out.csv"), HasSubstr("town,new\n007,TERN FREIGHT,Leeds,new\n"));
}

TEST_F(JobScript, IsADestinationThatRunsOnlyIfAllElseIsWell) {
  Cleanse("read: large.csv\nsteps: [script: [sh, -c, 'cat >copy.csv']]");
  EXPECT_TRUE(folder_.Read("copy.csv") == folder_.Read("large.csv"));
  EXPECT_THAT(Failure(R"(read: large.csv
steps:
  - split: [{when: n < 19999, steps: [script: [sh, -c, 'cat >part.csv']]}])"),
              HasSubstr("fits no branch"));
  EXPECT_THAT(
      Failure("read: firms.csv\nsteps: [write: a.csv, write: 'sqlite:a.db#t', script: [false]]"),
      HasSubstr("false failed with exit code 1"));
}

TEST_F(JobScript, FailsTheJobWithItsCause) {
  for (const char* input : {"firms.csv", "large.csv"}) {
    EXPECT_THAT(Failure(Between(input, "[sh, -c, 'cat; exit 3']")),
                HasSubstr("job.yaml:3: script: sh failed with exit code 3"));
    EXPECT_THAT(Failure(Between(input, "[sh, -c, 'kill -9 $$']")), HasSubstr("signal 9"));
    EXPECT_THAT(Failure(Between(input, "[true]")), HasSubstr("true ended before it had read all"));
    EXPECT_THAT(Failure(Between(input, "[sh, -c, 'cat >/dev/null']")),
                HasSubstr("printed nothing"));
    EXPECT_THAT(Failure(Between(input, "[sed, 1d]")),
                AllOf(HasSubstr("is not the header"), Not(HasSubstr("Tern"))));
    EXPECT_THAT(Failure(Between(input, "{run: [sed, 2d], same_count: true}")),
                HasSubstr("the rows do not add up"));
    EXPECT_THAT(Failure(fmt::format("read: {}\nsteps: [script: [true]]", input)),
                HasSubstr("ended before it had read all"));
  }
  EXPECT_THAT(Failure(Between("large.csv", "[head, -5]")), HasSubstr("ended before"));
  EXPECT_THAT(Failure(Between("firms.csv", "[sed, '3s/$/,more/']")),
              HasSubstr("the output of sed:3:"));
  EXPECT_THAT(Failure(Between("firms.csv", "sort -u"), "--check"), HasSubstr("Give a list"));
  EXPECT_THAT(
      Failure("script: {run: [sh, -c, 'cat firms.csv; exit 4'], columns: [id, name, city]}"),
      HasSubstr("exit code 4"));
}

TEST_F(JobScript, MustReadEvenASmallInputToItsEnd) {
  for (const char* script : {"[head, -2]", "[sed, 3q]"}) {
    EXPECT_THAT(Failure(Between("firms.csv", script)), HasSubstr("ended before")) << script;
  }
  Cleanse(Between("firms.csv", "[head, -4]"));
  EXPECT_EQ(folder_.Read("out.csv"), folder_.Read("firms.csv"));
}

TEST_F(JobScript, TakesItsChildrenWithItWhenAkinDies) {
  folder_.Write("job.yaml", Between("firms.csv", "[sh, child.sh]"));
  folder_.Write("child.sh", "(setsid sleep 600 & echo $! >pid); echo started >&2; sleep 600");
  for (const int signal : {SIGTERM, SIGKILL}) {
    Process job({.arguments = {"cleanse", "job.yaml"}, .folder = folder_.Path()});
    ASSERT_TRUE(job.AwaitLog("started"));
    const pid_t orphan = std::stoi(folder_.Read("pid"));
    ASSERT_EQ(kill(orphan, 0), 0);
    job.Stop(signal);
    EXPECT_TRUE(Eventually([&] { return kill(orphan, 0) != 0; })) << signal;
  }
}

TEST_F(JobScript, IsStoppedWhenAnotherStepFails) {
  EXPECT_THAT(Failure("script: {run: [yes], columns: [y]}\nsteps: [derive: {n: y + 1}]"),
              HasSubstr("row 1 from yes: y is not a number"));
  EXPECT_THAT(
      Failure("read: large.csv\nsteps: [script: {run: [yes], columns: [y]}, derive: {n: -y}]"),
      HasSubstr("y is not a number"));
}

}  // namespace
}  // namespace akin
