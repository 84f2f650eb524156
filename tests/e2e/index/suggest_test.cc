// Suggestions from a stored index, through the command.

#include "absl/strings/str_split.h"
#include "tests/e2e/process.h"

namespace akin {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class SuggestCommand : public CommandTest {
 protected:
  SuggestCommand() {
    folder_.Write("shops.csv",
                  "id,name,town,state\n1,Heron Tools,Reno,NV\n2,Heron Tools,Reno,NV\n"
                  "3,Kestrel Bakery,Hereford,TX\n");
  }

  void Create(const std::string& options) const {
    Akin(
        "index create shops --reference shops.csv --key id --on name,town,state --exact state "
        "--data-dir d " +
        options);
  }

  std::vector<std::string> Ids(const std::string& arguments) const {
    const std::string out = Akin("suggest shops --select id --data-dir d " + arguments);
    std::vector<std::string> lines =
        absl::StrSplit(out, absl::ByAnyChar("\r\n"), absl::SkipEmpty());
    lines.erase(lines.begin());
    return lines;
  }
};

TEST_F(SuggestCommand, PassesOnItsOptions) {
  Create("");
  EXPECT_THAT(Ids("her"), ElementsAre("1", "2", "3"));
  EXPECT_THAT(Ids("her --limit 1"), ElementsAre("1"));
  EXPECT_THAT(Ids("her --on town"), ElementsAre("3"));
  EXPECT_THAT(Ids("her --filters state=tx"), ElementsAre("3"));
  EXPECT_THAT(Refusal("suggest shops her --limit 101 --data-dir d"), HasSubstr("1 to 100"));
}

TEST_F(SuggestCommand, GivesOneRowOfEachEntity) {
  Create("--entities");
  EXPECT_THAT(Ids("her"), ElementsAre("1", "3"));
}

}  // namespace
}  // namespace akin
