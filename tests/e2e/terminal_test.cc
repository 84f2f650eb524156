// The command at a real terminal, and when it is cut short.

#include <fcntl.h>
#include <pty.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "cleanse/report/progress.h"
#include "fmt/format.h"
#include "tests/e2e/process.h"

namespace akin {
namespace {

using cleanse::ProgressLine;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class AtATerminal : public CommandTest {
 protected:
  ~AtATerminal() override {
    if (pid_ > 0 && kill(pid_, SIGKILL) == 0) waitpid(pid_, nullptr, 0);
    close(terminal_);
    close(endless_);
  }

  void Start(const std::string& arguments, const std::string& setup = "true") {
    const std::string command = fmt::format("cd '{}' && {} && exec '{}' {}", folder_.Path(), setup,
                                            ProgramPath(), arguments);
    pid_ = forkpty(&terminal_, nullptr, nullptr, nullptr);
    if (pid_ != 0) return;
    for (const int signal : {SIGINT, SIGPIPE}) std::signal(signal, SIG_DFL);
    execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
    _exit(EXIT_FAILURE);
  }

  // Makes endless.csv, a pipe that has many rows and then never ends.
  void MakeEndlessInput() {
    ASSERT_EQ(mkfifo(folder_.Path("endless.csv").c_str(), S_IRWXU), 0);
    endless_ = open(folder_.Path("endless.csv").c_str(), O_RDWR | O_CLOEXEC);
    std::string rows = "name\n";
    while (rows.size() < 500'000) rows += "Tern Freight\n";
    ASSERT_GT(fcntl(endless_, F_SETPIPE_SZ, 1 << 20), 0);
    ASSERT_EQ(write(endless_, rows.data(), rows.size()), rows.size());
  }

  // Reads on until the screen has `words`, or the program has ended.
  bool Await(const std::string& words) {
    for (std::array<char, 4096> bytes{}; screen_.find(words) == std::string::npos;) {
      const ssize_t size = read(terminal_, bytes.data(), bytes.size());
      if (size <= 0) return false;
      screen_.append(bytes.data(), size);
    }
    return true;
  }

  // Gives the status from waitpid().
  int Finish() {
    Await("words that never come");
    int status = -1;
    waitpid(std::exchange(pid_, 0), &status, 0);
    return status;
  }

  pid_t pid_ = 0;
  int terminal_ = -1;
  int endless_ = -1;
  std::string screen_;
};

TEST_F(AtATerminal, ResultsAreAligned) {
  Start("lookup firms.csv --reference firms.csv --on name --select name,ref_id 2>/dev/null");
  EXPECT_EQ(Finish(), 0);
  EXPECT_EQ(screen_,
            "name          ref_id\r\nTern Freight  1\r\nHeron, Tools  2\r\n푸른솔 상회   3\r\n");
}

TEST_F(AtATerminal, ProgressShowsAndCtrlCLeavesNothingBehind) {
  MakeEndlessInput();
  folder_.Write("out.xlsx", "good");
  Start(
      "lookup endless.csv --reference firms.csv --on name -o out.xlsx --overwrite --report "
      "out.html");
  ASSERT_TRUE(Await(" a second")) << screen_;
  EXPECT_THAT(screen_, HasSubstr("looking up: "));
  ASSERT_EQ(write(terminal_, "\x03", 1), 1);
  EXPECT_EQ(WTERMSIG(Finish()), SIGINT);
  EXPECT_THAT(screen_, testing::EndsWith("\r\033[K"));
  EXPECT_EQ(folder_.Read("out.xlsx"), "good");
  EXPECT_THAT(folder_.List(), ElementsAre("endless.csv", "firms.csv", "orders.csv", "out.xlsx"));
}

TEST_F(AtATerminal, AClosedPipeEndsTheRunInSilence) {
  MakeEndlessInput();
  Start(
      "lookup endless.csv --reference firms.csv --on name --select name --report r.html 2>errors | "
      "head -2");
  EXPECT_EQ(Finish(), 0);
  EXPECT_EQ(screen_, "name\r\nTern Freight\r\n");
  EXPECT_EQ(folder_.Read("errors"), "");
  EXPECT_THAT(folder_.List(), ElementsAre("endless.csv", "errors", "firms.csv", "orders.csv"));
}

TEST_F(AtATerminal, AWorkbookThatDoesNotFitIsNotHalfWritten) {
  std::string rows = "name\n";
  // Too many for the limit, even when they are compressed.
  for (int i = 0; i < 10'000; ++i) rows += "Tern Freight\n";
  folder_.Write("orders.csv", rows);
  Start("group orders.csv --on name -o out.xlsx", "ulimit -f 32");
  EXPECT_EQ(WEXITSTATUS(Finish()), 1);
  EXPECT_THAT(screen_, HasSubstr("out.xlsx: File too large."));
  EXPECT_THAT(folder_.List(), ElementsAre("firms.csv", "orders.csv"));
}

TEST(ProgressLine, GivesTheRateAndTheTimeLeft) {
  EXPECT_EQ(ProgressLine("looking up", 20'000, 1'000'000, 4),
            "looking up: 20,000 rows, 5,000 a second, 2%, 3 min 16 s left");
  EXPECT_EQ(ProgressLine("reading", 10, 0, 2), "reading: 10 rows, 5 a second");
  EXPECT_EQ(ProgressLine("grouping", 0, 10, 7500), "grouping: 2 h 5 min");
}

}  // namespace
}  // namespace akin
