// gzip and zstd, against their own programs.

#include <cstdlib>

#include "fmt/format.h"
#include "table/open.h"
#include "table/stream/input_stream.h"
#include "tests/support.h"

namespace akin {
namespace {

class Compressed : public testing::TestWithParam<std::string> {
 protected:
  // Runs a shell command in the folder, in which $PACK is the program.
  void Shell(const std::string& command) const {
    ASSERT_EQ(
        std::system(
            fmt::format("cd '{}' && PACK={} && {}", folder_.Path(), GetParam(), command).c_str()),
        0)
        << command;
  }

  std::string Name(const std::string& plain) const {
    return plain + (GetParam() == "gzip" ? ".gz" : ".zst");
  }

  const Scratch folder_;
};

TEST_P(Compressed, IsReadUnderAnyNameAndInSeveralFrames) {
  Shell("(echo n; seq 40000) | $PACK >t.dat && seq 40001 90000 | $PACK >>t.dat");
  const absl::StatusOr<Table> table = ReadTable(folder_.Path("t.dat"));
  ASSERT_THAT(table, IsOk());
  ASSERT_EQ(table->rows.size(), 90'000);
  for (size_t i = 0; i < table->rows.size(); ++i)
    ASSERT_EQ(table->rows[i][0], std::to_string(i + 1));
}

TEST_P(Compressed, IsWrittenAsItsNameSays) {
  const auto writer = OpenWriter(folder_.Path(Name("t.tsv")), {"n", "m"}).value();
  std::string expected = "n\tm\n";
  for (int i = 0; i < 50'000; ++i) {
    const std::string number = std::to_string(i * 7919 % 100'003);
    ASSERT_THAT(writer->Write(std::vector<std::string_view>{number, "솔"}), IsOk());
    expected += number + "\t솔\n";
  }
  ASSERT_THAT(writer->Prepare(), IsOk());
  ASSERT_THAT(writer->Commit(), IsOk());
  Shell("$PACK -dc t.tsv.* >plain");
  EXPECT_TRUE(folder_.Read("plain") == expected);
}

TEST_P(Compressed, IsRefusedWhereverItIsCutOffOrChanged) {
  Shell("(echo n; seq 60) | $PACK >whole");
  const std::string whole = folder_.Read("whole");
  for (size_t size = 4; size < whole.size(); ++size) {
    EXPECT_THAT(ReadTable(folder_.Write(Name("t.csv"), whole.substr(0, size))),
                IsInvalid("the file is cut off"))
        << size;
  }
  std::string changed = whole;
  changed[changed.size() - 6] ^= 1;
  EXPECT_THAT(ReadTable(folder_.Write(Name("t.csv"), changed)), IsInvalid("data is damaged"));
}

TEST_P(Compressed, IsRefusedIfItGrowsBeyondReason) {
  Shell("head -c 50000000 /dev/zero | tr '\\0' x | $PACK >line.csv && cp line.csv line.jsonl");
  EXPECT_THAT(ReadTable(folder_.Path("line.csv")), IsInvalid("the row is longer"));
  EXPECT_THAT(ReadTable(folder_.Path("line.jsonl")), IsInvalid("the row has more than 1 MiB"));
  InputStream bytes;
  ASSERT_THAT(bytes.Open(folder_.Path("line.csv")), IsOk());
  absl::StatusOr<std::string_view> block = bytes.Read();
  while (block.ok() && !block->empty()) block = bytes.Read();
  EXPECT_THAT(block, IsInvalid("more than 200 times its size"));
}

INSTANTIATE_TEST_SUITE_P(Programs, Compressed, testing::Values("gzip", "zstd"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace akin
