#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <set>

#include "fmt/format.h"
#include "tests/e2e/entities/fixture.h"

namespace akin {
namespace {

class TwoMonthsExample : public testing::Test {
 protected:
  // Runs a copy of the example. Unless January's queue is `answered`, it comes back empty.
  static void RunIn(const Scratch& folder, bool answered) {
    std::filesystem::copy(SourcePath("examples/two-months"), folder.Path("example"));
    if (!answered) folder.Write("example/answers-january.csv", "_Key,_Other_key,_Decision\n");
    const std::string run =
        fmt::format("cd '{}' && PATH='{}':$PATH example/run.sh 2>log", folder.Path(),
                    std::filesystem::path(ProgramPath()).parent_path().native());
    ASSERT_EQ(std::system(run.c_str()), 0) << folder.Read("log");
  }

  // What each row is about: two keys, or a key and an input.
  static std::set<std::set<std::string>> Subjects(const std::string& path) {
    const Table table = ReadTable(path).value();
    const Texts keys = ColumnOf(table, "_Key");
    const Texts other_keys = ColumnOf(table, "_Other_key");
    const Texts inputs = ColumnOf(table, "_Input");
    std::set<std::set<std::string>> subjects;
    for (size_t i = 0; i < keys.size(); ++i) subjects.insert({keys[i], other_keys[i], inputs[i]});
    return subjects;
  }

  static size_t CountAnswered(const Scratch& folder, const std::string& queue) {
    const auto answers = Subjects(SourcePath("examples/two-months/answers-january.csv"));
    return std::ranges::count_if(Subjects(folder.Path(queue)),
                                 [&](const auto& subject) { return answers.contains(subject); });
  }

  static std::map<std::string, std::string> EntityByKey(const std::string& path) {
    std::map<std::string, std::string> entities;
    const Table table = ReadTable(path).value();
    for (const Texts& row : table.rows) entities[row[1]] = row[0];
    return entities;
  }
};

TEST_F(TwoMonthsExample, AsksNothingInFebruaryThatJanuaryAnswered) {
  const Scratch answered;
  const Scratch unanswered;
  RunIn(answered, true);
  RunIn(unanswered, false);
  EXPECT_GE(CountAnswered(answered, "queue-january.csv"), 5);
  EXPECT_GE(CountAnswered(unanswered, "queue-february.csv"), 5);
  EXPECT_EQ(CountAnswered(answered, "queue-february.csv"), 0);
  EXPECT_THAT(ColumnOf(ReadTable(answered.Path("matched-february.csv")).value(), "_Verdict"),
              testing::Each("match"));

  auto january = EntityByKey(answered.Path("entities-january.csv"));
  const auto february = EntityByKey(answered.Path("entities-february.csv"));
  january.erase("0016");  // This customer has left.
  EXPECT_THAT(february, testing::IsSupersetOf(january));
}

}  // namespace
}  // namespace akin
