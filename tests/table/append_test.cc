#include <thread>

#include "base/status.h"
#include "table/open.h"
#include "tests/support.h"

namespace akin {
namespace {

using enum absl::StatusCode;
using namespace std::string_literals;  // NOLINT(google-build-using-namespace)
using Rows = std::vector<std::vector<std::string>>;

absl::Status Append(const std::string& table, WriteOptions options = {}) {
  options.append = true;
  AKIN_ASSIGN_OR_RETURN(const auto writer, OpenWriter(table, {"b", "a"}, options));
  AKIN_RETURN_IF_ERROR(writer->Write(std::vector<std::string_view>{"가", "007"}));
  return writer->Commit();
}

TEST(Append, FollowsTheFileThatIsThere) {
  const Scratch folder;
  for (const auto& [old, added] : std::vector<std::pair<std::string, std::string>>{
           {"", "b,a\n가,007\n"},
           {"a,b\n1,2", "\n007,가\n"},
           {"\uFEFFA title\r\n\r\nA;B\r\n1;2\r\n", "007;가\r\n"},
           {",a,b\n,1,2\n", ",007,가\n"},
           {"a, b\n1, 2\n", "007, 가\n"},
           {"\xFF\xFE"
            "a\0\t\0b\0\n\0"s,
            "0\0"
            "0\0"
            "7\0\t\0\0\xAC\n\0"s}}) {
    ASSERT_THAT(Append(folder.Write("t.csv", old)), IsOk()) << old;
    EXPECT_EQ(folder.Read("t.csv"), old + added);
  }
  ASSERT_THAT(Append(folder.Write("t.csv", "a,b\n\xB3\xAA,\n"), {.encoding = "cp949"}), IsOk());
  EXPECT_EQ(folder.Read("t.csv"), "a,b\n\xB3\xAA,\n007,\xB0\xA1\n");
}

TEST(Append, LeavesAFileThatDoesNotAgree) {
  const Scratch folder;
  for (const std::string old : {"a,c\n", "a,b,c\n", "a\n", "a,b\n1,\"2\n"}) {
    EXPECT_THAT(Append(folder.Write("t.csv", old)), Fails(kInvalidArgument, "t.csv"));
    EXPECT_EQ(folder.Read("t.csv"), old);
  }
}

TEST(Append, KeepsWhatAnotherProgramWroteMeanwhile) {
  const Scratch folder;
  const auto late =
      OpenWriter(folder.Write("t.csv", "a,b\n"), {"a", "b"}, {.append = true}).value();
  ASSERT_THAT(late->Prepare(), IsOk());
  folder.Write("t.csv", "a,b\n1,2\n");
  EXPECT_THAT(late->Commit(), Fails(kAborted, "was changed"));
  EXPECT_EQ(folder.Read("t.csv"), "a,b\n1,2\n");
}

TEST(Append, LosesNoRowOfWritersThatRunAtOnce) {
  constexpr size_t kWriters = 4;
  constexpr size_t kRounds = 10;
  const Scratch folder;
  for (const std::string& table : {folder.Path("t.csv"), folder.Path("t.xlsx")}) {
    std::vector<std::jthread> writers(kWriters);
    for (std::jthread& writer : writers) {
      writer = std::jthread([&] {
        for (size_t i = 0; i < kRounds; ++i) EXPECT_THAT(Append(table), IsOk());
      });
    }
    writers.clear();
    EXPECT_EQ(ReadTable(table).value().rows, Rows(kWriters * kRounds, {"가", "007"}));
  }
}

TEST(Append, LeavesNoNewFileUnlessItCommits) {
  const Scratch folder;
  EXPECT_THAT(OpenWriter(folder.Path("t.csv"), {"a"}, {.append = true}).value()->Prepare(), IsOk());
  EXPECT_THAT(folder.List(), testing::IsEmpty());
}

TEST(Append, AddsToAWorkbookOfOurOwn) {
  const Scratch folder;
  ASSERT_THAT(Append(folder.Path("t.xlsx#Log")), IsOk());
  ASSERT_THAT(Append(folder.Path("t.xlsx")), IsOk());
  EXPECT_EQ(ReadTable(folder.Path("t.xlsx#Log"))->rows, (Rows{{"가", "007"}, {"가", "007"}}));
}

TEST(Exclude, TakesColumnsOutOfAFile) {
  const Scratch folder;
  const std::string file = folder.Write("t.csv", "Pin,a,PIN\n1,2,3\n");
  EXPECT_EQ(ReadTable(file, {.excluded = {"Pin"}})->rows, Rows{{"2"}});
  EXPECT_THAT(ReadTable(file, {.excluded = {"b"}}), Fails(kInvalidArgument, "\"b\" to exclude"));
  EXPECT_THAT(ReadTable(file, {.excluded = {"a", "pin"}}), Fails(kInvalidArgument, "every column"));
}

}  // namespace
}  // namespace akin
