#include <pwd.h>
#include <unistd.h>

#include "tests/e2e/entities/fixture.h"

namespace akin {
namespace {

using testing::HasSubstr;
using testing::Not;

class DecideCommand : public EntityTest {
 protected:
  // Runs a lookup of one row, and adds `decision` to its output in matched.csv.
  void LookUpAndAnswer(const std::string& lookup, const std::string& decision) const {
    std::string output = Here(lookup);
    output.insert(output.size() - 1, "," + decision);
    output.insert(output.find('\n'), ",_Decision");
    folder_.Write("matched.csv", output);
  }

  const std::string none_ = "_Key,_Other_key,_Decision\n";
  const std::string verdict_ = " --select ref_id,_Verdict";
};

TEST_F(DecideCommand, TakesTheWordsHoweverTheyAreTyped) {
  EXPECT_THAT(Decide("004,005, SAME \n001,004,\n001,005,\u00a0\n001,002,Different\n"),
              HasSubstr("2 decisions stored, 0 forgotten, 0 unchanged, 2 blank"));
  EXPECT_EQ(EntityOf("004"), EntityOf("005"));
  EXPECT_NE(EntityOf("001"), EntityOf("002"));

  EXPECT_THAT(Decide("005,004,ｆｏｒｇｅｔ\n001,002,different\n"),
              HasSubstr("0 decisions stored, 1 forgotten, 1 unchanged"));
  EXPECT_NE(EntityOf("004"), EntityOf("005"));
}

TEST_F(DecideCommand, NamesTheLineOfAMistakeAndChangesNothing) {
  const auto refusal = [&](const std::string& row) {
    folder_.Write("answers.csv", "Answers\n\n" + none_ + "004,005,same\n001,002,\n" + row);
    return Refused("decide people answers.csv");
  };
  EXPECT_THAT(refusal("001,004,diferent\n"),
              HasSubstr("answers.csv:6: _Decision must be same, different, forget or blank. Did "
                        "you mean \"different\"?"));
  EXPECT_THAT(refusal("001,4,same\n"), HasSubstr("answers.csv:6: no row of the index has"));
  EXPECT_THAT(refusal("001,,same\n"), HasSubstr("answers.csv:6: _Other_key is blank"));
  EXPECT_THAT(refusal(",001,same\n"), HasSubstr("answers.csv:6: _Key is blank"));
  EXPECT_THAT(refusal("005,004,different\n"), HasSubstr("answers.csv:6"));
  EXPECT_EQ(Decisions(), none_);

  EXPECT_THAT(Refused("decide people people.csv"), HasSubstr("no column \"_Decision\""));
  folder_.Write("answers.csv", "a,b,_Decision\n001,002,same\n");
  EXPECT_THAT(Refused("decide people answers.csv"), HasSubstr("nor ref_id"));
}

TEST_F(DecideCommand, RemembersWhoAndWhen) {
  folder_.Write("answers.csv",
                "_Key,_Other_key,_Decision,_Who\n004,005,same,\n001,002,same,Mina\n");
  Here("decide people answers.csv --who 'Tom Reed'");
  Decide("001,003,same\n");
  Here("decisions people -o decisions.xlsx");
  const Table table = Read("decisions.xlsx");
  EXPECT_THAT(ColumnOf(table, "_Who"),
              testing::UnorderedElementsAre("Tom Reed", "Mina", getpwuid(geteuid())->pw_name));
  EXPECT_THAT(ColumnOf(table, "_Time"),
              testing::Each(testing::MatchesRegex("2[0-9-]{9}T[0-9:]{8}Z")));

  Answer(table, "forget", "undo.xlsx");
  EXPECT_THAT(Refused("decide people undo.xlsx --forget-own-only"), HasSubstr("undo.xlsx"));
  EXPECT_THAT(Told("decide people undo.xlsx"), HasSubstr("3 forgotten"));
  EXPECT_EQ(Decisions(), none_);
}

TEST_F(DecideCommand, TakesALookupsOutput) {
  folder_.Write("in.csv", "name,town\nY Demir,Luton\n");
  const std::string lookup = "lookup in.csv --index people" + doubting_;
  EXPECT_EQ(Here(lookup + verdict_), "ref_id,_Verdict\n004,review\n");
  LookUpAndAnswer(lookup, "same");
  Here("decide people matched.csv");
  EXPECT_EQ(Here(lookup + verdict_), "ref_id,_Verdict\n004,match\n");
  EXPECT_THAT(Here("explain 'Y Demir' Luton --index people"), HasSubstr("a person decided"));

  // The list of decisions is a table that takes them back.
  Here("decisions people -o decisions.csv");
  Answer(Read("decisions.csv"), "forget", "undo.csv");
  Here("decide people undo.csv");
  EXPECT_EQ(Here(lookup + verdict_), "ref_id,_Verdict\n004,review\n");

  LookUpAndAnswer(lookup, "different");
  Here("decide people matched.csv");
  EXPECT_THAT(Here(lookup + verdict_), Not(HasSubstr("004")));
}

TEST_F(DecideCommand, ALookupDoesNotReplaceItsAnsweredOutput) {
  folder_.Write("matched.csv", "name,ref_id,_Decision,_Similarity_name\nY Demir,004,same,0.5\n");
  EXPECT_THAT(Refused("lookup people.csv --index people -o matched.csv"), HasSubstr("--overwrite"));
}

TEST_F(DecideCommand, SeesWhichColumnsALookupRenamed) {
  folder_.Write("in.csv", "name,buyer,town\nA decoy,Y Demir,Luton\n");
  const std::string lookup = "lookup in.csv --index people --on buyer=name" + doubting_;
  LookUpAndAnswer(lookup, "same");
  Here("decide people matched.csv");
  EXPECT_EQ(Here(lookup + verdict_), "ref_id,_Verdict\n004,match\n");
}

TEST_F(DecideCommand, IsToldWhichColumnsALookupJoined) {
  Here("index rebuild people --no-entities");
  folder_.Write("in.csv", "first,last,town\nY,Demir,Luton\n");
  const std::string lookup = "lookup in.csv --index people --on first+last=name" + doubting_;
  LookUpAndAnswer(lookup, "same");
  EXPECT_THAT(Refused("decide people matched.csv"), HasSubstr("the --on that the lookup had"));
  Here("decide people matched.csv --on first+last=name");
  EXPECT_EQ(Here(lookup + verdict_), "ref_id,_Verdict\n004,match\n");
}

TEST_F(DecideCommand, AsksForTheColumnsWhereItWouldGuessWrong) {
  folder_.Write("firms.csv", "id,name,town,zip\n1,Tern Freight,Leeds,01\n");
  Here("index create firms --reference firms.csv --key id --on name,town,zip --exact zip");
  folder_.Write("in.csv", "name,town,zip,shipped\nTern Freigt,Leeds,99,01\n");
  LookUpAndAnswer("lookup in.csv --index firms --on shipped=zip", "same");
  EXPECT_THAT(Refused("decide firms matched.csv"), HasSubstr("the --on that the lookup had"));
  Here("decide firms matched.csv --on shipped=zip");

  folder_.Write("in.csv", "name,town,zip\nLeeds,Tern Freigt,01\n");
  LookUpAndAnswer("lookup in.csv --index firms --on town=name,name=town", "same");
  EXPECT_THAT(Refused("decide firms matched.csv"), HasSubstr("the --on that the lookup had"));
}

}  // namespace
}  // namespace akin
