// A column that is blank at first gets its kind once it is filled.

#include <filesystem>

#include "fmt/format.h"
#include "tests/e2e/process.h"

namespace akin {
namespace {

// The parameter is the number of rows: a small index is built afresh by a change, and a large one
// by a compaction.
class BlankColumn : public CommandTest, public testing::WithParamInterface<int> {};

TEST_P(BlankColumn, IsDetectedWhenFilledWhileTheOthersKeepTheirKinds) {
  std::string first = "id,home,mail\n";
  std::string later = first;
  for (int i = 0; i < GetParam(); ++i) {
    first += fmt::format("{0},서울특별시 마포구 물빛로 {0},\n", i);
    if (i < 60) later += fmt::format("{0},home{0}@example.com,user{0}@example.com\n", i);
  }
  folder_.Write("first.csv", first);
  folder_.Write("later.csv", later);
  folder_.Write("in.csv", "home,mail\nhome7@example.com,user7@example.com\n");
  Akin("index create homes --reference first.csv --key id --on home,mail --data-dir d");
  EXPECT_THAT(Akin("index show homes --data-dir d"), testing::HasSubstr("mail as text"));
  Akin("index upsert homes later.csv --data-dir d");
  if (GetParam() > 1000) Akin("index compact homes --data-dir d");
  EXPECT_THAT(Akin("index show homes --data-dir d"), testing::HasSubstr("mail as email"));

  const std::string lookup = "lookup in.csv --index homes --data-dir d";
  const Outcome outcome = Try(lookup);
  EXPECT_THAT(outcome.err, testing::HasSubstr("Kinds: home=address, mail=email."));
  ASSERT_TRUE(std::filesystem::remove(folder_.Path("d/indexes/homes/tokens")));
  EXPECT_EQ(Akin(lookup), outcome.out);
}

INSTANTIATE_TEST_SUITE_P(Sizes, BlankColumn, testing::Values(60, 3000));

}  // namespace
}  // namespace akin
