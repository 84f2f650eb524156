#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <numeric>

#include "table/open.h"
#include "tests/support.h"

namespace akin {
namespace {

using ::testing::ElementsAre;
using Cells = std::vector<std::vector<std::string>>;

absl::StatusOr<Table> Parse(const std::string& text, const std::string& name = "t.csv") {
  return ReadTable(Scratch().Write(name, text));
}

auto Refuses(const std::string& words) { return Fails(absl::StatusCode::kInvalidArgument, words); }

TEST(CsvReader, TakesWhatHasOneReading) {
  const Table table =
      Parse("\xEF\xBB\xBF\"a\",b\r\n5\" pipe, x \r\r\"1\r\n\"\"2\",\nshort").value();
  EXPECT_THAT(table.header, ElementsAre("a", "b"));
  EXPECT_EQ(table.rows, (Cells{{"5\" pipe", " x "}, {"1\r\n\"2", ""}, {"short", ""}}));
}

TEST(CsvReader, CutsTsvAtTabs) {
  EXPECT_THAT(Parse("a\tb\n1,2\t3\n", "t.TSV").value().rows[0], ElementsAre("1,2", "3"));
}

TEST(CsvReader, NamesTheLineOfAFault) {
  EXPECT_THAT(Parse(""), Refuses("t.csv is empty"));
  EXPECT_THAT(Parse("a,a\n"), Refuses("t.csv:1: two columns are named \"a\""));
  EXPECT_THAT(Parse("a\n\"1\n2\"\n\"3\n4\n"), Refuses("t.csv:4: a quote is never closed"));
  EXPECT_THAT(Parse("a\n\"1\n\"2\"\n"), Refuses("t.csv:2: text follows a closing quote"));
  EXPECT_THAT(Parse("a\n\n1,2\n"), Refuses("t.csv:3: the row has 2 values"));
  EXPECT_THAT(Parse("a,b\n\xC3,\xA9\n"), Refuses("t.csv:2: the text is not UTF-8"));
  EXPECT_THAT(Parse("a\n" + std::string(kMaxRowBytes + 1, ',')), Refuses("t.csv:2: the row is lo"));
  EXPECT_THAT(ReadTable(Scratch().Path("no.csv")), Fails(absl::StatusCode::kNotFound, "no.csv"));
}

TEST(CsvReader, RemembersWhereRowsWere) {
  const Scratch folder;
  const auto reader = OpenReader(folder.Write("t.csv", "a\n1\n\n\"2\n\"\n3\n4\n")).value();
  std::vector<std::string> places;
  for (int row = 1; row <= 4; ++row) ASSERT_TRUE(reader->Next().value());
  for (int row = 1; row <= 4; ++row)
    places.push_back(reader->Place(row).substr(folder.Path().size()));
  EXPECT_THAT(places, ElementsAre("t.csv:2", "t.csv:4", "t.csv:6", "t.csv:7"));
  EXPECT_THAT(reader->Find("b"), Refuses("has no column \"b\". Its columns are: a."));
}

TEST(CsvWriter, LeavesTheOldFileUntilItCommits) {
  const Scratch folder;
  const std::string path = folder.Write("t.csv", "old");
  EXPECT_THAT(OpenWriter(path, {std::string(100'000, 'a')}), IsOk());
  EXPECT_EQ(folder.Read("t.csv"), "old");
  EXPECT_THAT(OpenWriter(path, {"new"}).value()->Commit(), IsOk());
  EXPECT_EQ(folder.Read("t.csv"), "new\n");
  EXPECT_THAT(folder.List(), ElementsAre("t.csv"));
}

RC_GTEST_PROP(Csv, ReadsWhatItWrote, ()) {
  const std::string filler(9'001, 'x');  // Carries rows across the ends of the buffers.
  const auto cell = rc::gen::map(
      rc::gen::resize(4, rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
                             "a", " ", ",", "\"", "\n", "\r", "솔", filler))),
      [](const auto& parts) { return std::accumulate(parts.begin(), parts.end(), std::string()); });
  std::vector<std::string> header = {"a", "b", "c"};
  header.resize(*rc::gen::inRange(1, 4));
  const auto rows =
      *rc::gen::container<Cells>(rc::gen::container<std::vector<std::string>>(header.size(), cell));

  const Scratch folder;
  const auto writer = OpenWriter(folder.Path("t.csv"), header).value();
  for (const auto& row : rows) {
    RC_ASSERT(writer->Write(std::vector<std::string_view>(row.begin(), row.end())).ok());
  }
  RC_ASSERT(writer->Commit().ok());
  RC_ASSERT(ReadTable(folder.Path("t.csv")).value().rows == rows);
}

}  // namespace
}  // namespace akin
