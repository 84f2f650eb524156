// Kinds of column, and the details and explanations that rest on them, through the command.

#include <filesystem>

#include "fmt/format.h"
#include "tests/e2e/process.h"

namespace akin {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class ColumnKinds : public CommandTest {
 protected:
  ColumnKinds() {
    std::string rows = "id,mail,home,zone\n";
    for (int i = 1; i <= 60; ++i) {
      rows += fmt::format("{0},user{0}@example.com,서울특별시 마포구 물빛로 {0},A\n", i);
    }
    folder_.Write("homes.csv", rows);
    folder_.Write(
        "in.csv",
        "mail,typed,zone\nuser7@example.com,서울 마포구 물빛로 7 101동 1203호,A\n,zzzz,A\n");
  }

  std::string Shown() const { return Akin("index show homes --data-dir d"); }

  const std::string lookup_ =
      "lookup in.csv --reference homes.csv --on zone,mail,typed=home "
      "--exact zone ";
  const std::string create_ = "index create homes --reference homes.csv --key id --data-dir d ";
};

TEST_F(ColumnKinds, AreInTheSummary) {
  EXPECT_THAT(Try(lookup_).err, HasSubstr("Kinds: mail=email, typed=address.\n"));
  EXPECT_THAT(Try(lookup_ + "--kind home=text").err, HasSubstr("mail=email, typed=text.\n"));
  EXPECT_THAT(Try("group homes.csv --on home,mail --kind mail=code --merge").err,
              HasSubstr("Kinds: home=address, mail=code.\n"));
  EXPECT_THAT(Try(create_ + "--on home").err, HasSubstr("Kinds: home=address.\n"));
  EXPECT_THAT(Try("lookup homes.csv --index homes --data-dir d").err,
              HasSubstr("Kinds: home=address.\n"));
}

TEST_F(ColumnKinds, NameTheCauseOfAFailure) {
  EXPECT_THAT(Refusal(lookup_ + "--kind mail=post"), HasSubstr("--kind: give one of text, person"));
  EXPECT_THAT(Refusal(lookup_ + "--kind zone=code"), HasSubstr("only a fuzzy column has a kind"));
  Akin(create_ + "--on home");
  EXPECT_THAT(Refusal("lookup homes.csv --index homes --data-dir d --kind home=text"),
              HasSubstr("--kind is part of a stored index"));
}

TEST_F(ColumnKinds, AreDetectedAgainByARebuildUnlessTheyWereGiven) {
  Akin(create_ + "--on home,mail --kind mail=text");
  EXPECT_THAT(Shown(), AllOf(HasSubstr("home as address (detected)\n"),
                             HasSubstr("mail as text (given)\n")));
  std::string rows = folder_.Read("homes.csv");
  folder_.Write("homes.csv", rows.replace(0, rows.find('\n'), "id,home,mail,zone"));
  Akin("index sync homes --data-dir d");
  EXPECT_THAT(Shown(), HasSubstr("home as address (detected)\n"));
  Akin("index rebuild homes --data-dir d");
  EXPECT_THAT(Shown(),
              AllOf(HasSubstr("home as email (detected)\n"), HasSubstr("mail as text (given)\n")));
}

TEST_F(ColumnKinds, GiveADetailForEachAddress) {
  const std::string wanted =
      "_Similarity_mail,_Similarity_typed,_Detail_typed\n.*,101동 1203호\n"
      ".*,none,0.0000,0.0000,\n";
  const std::string temporary = Akin(lookup_ + "--detail");
  EXPECT_THAT(temporary, ContainsRegex(wanted));
  Akin(create_ + "--on zone,mail,home --exact zone");
  const ServerProcess server(folder_.Path("d"));
  const std::string where = " --detail --server " + server.address();
  EXPECT_EQ(Akin(lookup_ + where), temporary);
  EXPECT_EQ(Akin("lookup in.csv --index homes --on typed=home" + where), temporary);

  // Such an output is known as an earlier one, and so may be replaced.
  Akin(lookup_ + "--detail -o out.csv");
  Akin(lookup_ + "-o out.csv");
  folder_.Write("in.csv", "mail,typed,zone\n");
  EXPECT_THAT(Akin(lookup_ + "--detail"), testing::EndsWith(",_Detail_typed\n"));
}

TEST_F(ColumnKinds, RefuseADetailWhereNoColumnIsAnAddress) {
  folder_.Write("odd.csv", "id,typed\n1,Sedge End\n");
  folder_.Write("in.csv", "typed\nSedge End Flat 3\n");
  const std::string lookup = "lookup in.csv --detail --reference odd.csv --on typed ";
  EXPECT_THAT(Refusal(lookup), HasSubstr("--kind COL=address"));
  EXPECT_EQ(Akin(lookup + "--kind typed=address --threshold 0 --select _Detail_typed"),
            "_Detail_typed\nFlat 3\n");
  Akin("index create odd --reference odd.csv --key id --on typed --data-dir d");
  EXPECT_THAT(Refusal("lookup in.csv --detail --index odd --data-dir d"),
              HasSubstr("no compared column was recognised as an address"));
}

TEST_F(ColumnKinds, ExplainWhyNotAChosenRow) {
  const std::string explain = "explain '서울 마포구 물빛로 55' ";
  const std::string temporary = explain + "--reference homes.csv --on home ";
  const std::string why_not = Akin(temporary + "--row id=23");
  EXPECT_THAT(why_not, ContainsRegex("^review: 23 .*\n\nWhy\n  house numbers differ: 55, 23\n"
                                     ".*Words\n.*Nearest rival: 55 "));
  EXPECT_THAT(Akin(temporary), Not(HasSubstr("numbers differ")));
  Akin(create_ + "--on home");
  EXPECT_EQ(Akin(explain + "--index homes --data-dir d --row 23"), why_not);
  EXPECT_EQ(Akin(explain + "--index homes --data-dir d --row MAIL=user23@example.com"), why_not);

  EXPECT_THAT(Refusal(temporary + "--row 23"), HasSubstr("--row: the reference has no key"));
  EXPECT_THAT(Refusal(temporary + "--row id=99"), HasSubstr("--row: no row"));
  EXPECT_THAT(Refusal(temporary + "--row no=1"), HasSubstr("--row: the table has no column"));
}

TEST_F(ColumnKinds, GiveAReportItsReasons) {
  folder_.Write("in.csv", "home\n서울 마포구 물빛로 700\n");
  Akin("lookup in.csv --reference homes.csv --on home --threshold 0 --report r.html");
  EXPECT_THAT(folder_.Read("r.html"), HasSubstr("house numbers differ: 700, "));
}

TEST_F(ColumnKinds, ComeToATunedIndexOfRelease01) {
  std::filesystem::create_directories(folder_.Path("d/indexes/homes"));
  std::filesystem::copy_file(SourcePath("tests/index/store/format-1-tuned.backup"),
                             folder_.Path("d/indexes/homes/rows.db"));
  EXPECT_THAT(Shown(),
              AllOf(HasSubstr("name as person (detected)"),
                    HasSubstr("address as address (detected)"), HasSubstr("tuned       yes")));
  EXPECT_THAT(Akin("explain 'Bill Dunmarrow' '3 Sedge Ln Fenwick' --index homes --data-dir d"),
              AllOf(HasSubstr(": 1 | William Dunmarrow"), HasSubstr("nickname")));
}

}  // namespace
}  // namespace akin
