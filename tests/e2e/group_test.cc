#include "tests/e2e/process.h"

namespace akin {
namespace {

using ::testing::HasSubstr;

class GroupCommand : public CommandTest {
 protected:
  GroupCommand() {
    folder_.Write("seen.csv",
                  "name,country,phone,year\nTern Freight,GB,555,9\nHeron Tools,GB,,5\n"
                  "TERN FREIGHT,GB,,10\n");
  }

  const std::string group_ = "group seen.csv --on name,country --exact country ";
  const std::string newest_ = "--canonical highest --canonical-column year ";
};

TEST_F(GroupCommand, WritesTheSsisColumnsAndThenTheConfidence) {
  const Outcome outcome = Try(group_ + newest_ + "--threshold 0.8");
  EXPECT_THAT(outcome.out,
              testing::MatchesRegex(
                  "_key_in,_key_out,_score,name,country,phone,year,name_clean,country_clean,"
                  "_Similarity_name,_Confidence\n"
                  "1,3,1.0000,Tern Freight,GB,555,9,TERN FREIGHT,GB,1.0000,[01].[0-9]{4}\n"
                  "2,2,1.0000,Heron Tools,GB,,5,Heron Tools,GB,1.0000,[01].[0-9]{4}\n"
                  "3,3,1.0000,TERN FREIGHT,GB,,10,TERN FREIGHT,GB,1.0000,[01].[0-9]{4}\n"));
  EXPECT_THAT(outcome.err,
              testing::MatchesRegex("akin: 3 rows in 2 groups. 3 rows written in [0-9.]+ s.\n"
                                    "akin: Kinds: name=[a-z]+.\n"));
}

TEST_F(GroupCommand, PicksTheCanonicalRowAsAsked) {
  for (const char* rule : {"complete", "lowest --canonical-column year"}) {
    EXPECT_EQ(Akin(group_ + "--select _key_out --canonical " + rule), "_key_out\n1\n2\n1\n");
  }
}

TEST_F(GroupCommand, Merges) {
  EXPECT_EQ(Akin(group_ + newest_ + "--merge"),
            "_key_out,_size,name,country,phone,year\n2,1,Heron Tools,GB,,5\n"
            "3,2,TERN FREIGHT,GB,555,10\n");
}

TEST_F(GroupCommand, TakesAnEmptyTable) {
  folder_.Write("seen.csv", "name,country\n");
  EXPECT_EQ(Akin(group_ + "--select _key_in"), "_key_in\n");
}

TEST_F(GroupCommand, NamesTheCauseOfAFailure) {
  EXPECT_THAT(Refusal("group seen.csv --on name=firm"), HasSubstr("grouping has one table"));
  EXPECT_THAT(Refusal(group_ + "--canonical highest"), HasSubstr("canonical_column: name the"));
  EXPECT_THAT(Refusal(group_ + "--canonical-column year"), HasSubstr("highest or lowest"));
  EXPECT_THAT(Refusal(group_ + "--threshold 0.5 --min-confidence 0.5"), HasSubstr("only one"));
}

}  // namespace
}  // namespace akin
