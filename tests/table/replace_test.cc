// Which files an output may replace.

#include <filesystem>

#include "base/status.h"
#include "table/core/output_file.h"
#include "table/open.h"
#include "tests/support.h"

namespace akin {
namespace {

absl::Status WriteHeader(const std::string& table, const std::vector<std::string>& header,
                         const WriteOptions& options = {}) {
  AKIN_ASSIGN_OR_RETURN(const auto writer, OpenWriter(table, header, options));
  return writer->Commit();
}

TEST(Replace, NeedsOverwriteForAnUnrelatedFile) {
  const Scratch folder;
  for (const std::string old : {"x,y\n1,2\n", "a,b,c\n", "Dear Ada,\n\"", "\x89PNG",
                                "a,_Verdict,_Similarity_a,checked by\n"}) {
    const std::string file = folder.Write("t.csv", old);
    EXPECT_THAT(WriteHeader(file, {"a", "b"}), IsInvalid("--overwrite")) << old;
    EXPECT_EQ(folder.Read("t.csv"), old);
    EXPECT_THAT(WriteHeader(file, {"a", "b"}, {.overwrite = true}), IsOk());
    EXPECT_EQ(folder.Read("t.csv"), "a,b\n");
  }
}

TEST(Replace, TakesAnEarlierResultOrTheSameColumns) {
  const Scratch folder;
  for (const std::string old :
       {"", "B;A\n1;2\n", "x,ref_x,_Verdict,_Similarity_x\n", "_key_out,_size,x\n"}) {
    EXPECT_THAT(WriteHeader(folder.Write("t.csv", old), {"a", "b"}), IsOk()) << old;
    EXPECT_EQ(folder.Read("t.csv"), "a,b\n");
  }
}

TEST(Replace, TakesAnyOutputUntilItIsEdited) {
  const Scratch folder;
  for (const std::string& file : {folder.Path("t.xlsx"), folder.Path("t.csv")}) {
    ASSERT_THAT(WriteHeader(file, {"a"}), IsOk());
    ASSERT_TRUE(IsUnchangedOutput(file)) << "the tests' folder must take extended attributes";
    EXPECT_THAT(WriteHeader(file, {"b"}), IsOk());
  }
  EXPECT_THAT(WriteHeader(folder.Write("t.csv", "b\ntyped\n"), {"c"}), IsInvalid("--overwrite"));
}

TEST(Replace, NeedsOverwriteForAFileThatWasAppendedTo) {
  const Scratch folder;
  for (const std::string& file : {folder.Path("t.xlsx"), folder.Path("t.csv")}) {
    ASSERT_THAT(WriteHeader(file, {"a"}, {.append = true}), IsOk());
    EXPECT_THAT(WriteHeader(file, {"b"}), IsInvalid("--overwrite"));
  }
}

TEST(Replace, KeepsAResultToWhichDecisionsWereAdded) {
  const Scratch folder;
  const std::string path = folder.Write("t.csv", "a,_Decision,_Similarity_a\nx,same,1\n");
  EXPECT_THAT(WriteHeader(path, {"a", "_Similarity_a"}), IsInvalid("neither an earlier result"));
}

TEST(Replace, RefusesANameThatPromisesAnotherFormat) {
  const Scratch folder;
  for (const char* name : {"t.avro", "t.JSON", "t.csv.bz2", "t.xlsx.gz", "t.tar.gz", "t.xls",
                           "t.xlsm", "t.db#orders"}) {
    EXPECT_THAT(WriteHeader(folder.Path(name), {"a"}, {.overwrite = true}), IsInvalid("/t."))
        << name;
  }
  EXPECT_THAT(folder.List(), testing::IsEmpty());
  EXPECT_THAT(WriteHeader(folder.Path("t.txt"), {"a"}), IsOk());
}

}  // namespace
}  // namespace akin
