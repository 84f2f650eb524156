// Tuning grouping on labelled pairs, and grouping with a stored index, through the command.

#include <array>

#include "absl/strings/str_split.h"
#include "fmt/format.h"
#include "tests/e2e/process.h"

namespace akin {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

constexpr int kHomes = 60;
constexpr std::string_view kPairsHeader = "_Key,_Other_key,_Decision\n";

// Rows 2i and 2i + 1 are a couple. Homes that follow each other share a street, and homes twenty
// apart a family name.
std::string Couples(int first_number) {
  constexpr std::array kGiven = {"Mary",  "John",  "Susan", "Peter", "Helen", "David", "Laura",
                                 "Frank", "Alice", "Simon", "Karen", "Brian", "Emma"};
  constexpr std::array kFamily = {"Quill",   "Harrow", "Fenwick", "Lockyer", "Marsh",
                                  "Oakley",  "Pryor",  "Rudd",    "Sayer",   "Thorne",
                                  "Upton",   "Vance",  "Wicks",   "Yardley", "Ashby",
                                  "Bramley", "Cobb",   "Dunne",   "Ellery",  "Garland"};
  constexpr std::array kStreets = {"Heron", "Mill", "Orchard", "Chapel", "Station", "Willow"};
  std::string rows;
  for (int row = 0; row < 2 * kHomes; ++row) {
    const int home = row / 2;
    rows +=
        fmt::format("{},{} {},{} {} Road\n", row, kGiven[row % kGiven.size()],
                    kFamily[home % kFamily.size()], first_number + 7 * home, kStreets[home / 10]);
  }
  return rows;
}

class Households : public CommandTest {
 protected:
  Households() {
    folder_.Write("people.csv", "id,name,address\n" + Couples(1));
    folder_.Write("others.csv", "n,who,address\n" + Couples(500));
    for (int row = 0; row < 80; row += 2) {
      same_ += fmt::format("{},{},same\n", row, row + 1);
      different_ += fmt::format("{0},{1},different\n{0},{2},Different\n", row, row + 2, row + 40);
    }
    Akin("index create homes --reference people.csv --key id --on name,address --data-dir d");
  }

  std::string TuneOn(const std::string& pairs) const {
    folder_.Write("pairs.csv", std::string(kPairsHeader) + pairs);
    return "index tune homes --pairs pairs.csv --data-dir d";
  }

  // The number of groups that are exactly one couple.
  static int CouplesIn(const std::string& output) {
    std::vector<std::string> groups;
    for (const auto line : absl::StrSplit(output, '\n', absl::SkipEmpty())) {
      groups.push_back(std::vector<std::string>(absl::StrSplit(line, ','))[1]);
    }
    int couples = 0;
    for (size_t row = 1; row + 1 < groups.size(); row += 2) {
      couples += groups[row] == groups[row + 1] && std::ranges::count(groups, groups[row]) == 2;
    }
    return couples;
  }

  const std::string group_ = "group people.csv --index homes --data-dir d";
  std::string same_;
  std::string different_;
};

TEST_F(Households, CountAsOneAfterTuningAndARestart) {
  const std::string lookup =
      "lookup others.csv --index homes --on who=name --max-matches 3 --data-dir d";
  const std::string looked_up = Akin(lookup);
  EXPECT_EQ(Akin(group_), Akin("group people.csv --on name,address"));
  EXPECT_LT(CouplesIn(Akin(group_)), 10);

  const Outcome tuned = Try(TuneOn(same_ + different_ + "1,0,same\nnobody,5,\n"));
  EXPECT_THAT(tuned.out, AllOf(ContainsRegex("before +[0-9.]+ +0.[01]"),
                               ContainsRegex("validated. +(1.0|0.9)[0-9]* +(1.0|0.9)")));
  EXPECT_THAT(tuned.err, HasSubstr("tuned on 120 pairs"));
  EXPECT_GE(CouplesIn(Akin(group_)), kHomes - 3);
  EXPECT_EQ(Akin(lookup), looked_up);

  const ServerProcess server(folder_.Path("d"));
  const std::string others =
      Akin("group others.csv --index homes --on who=name --server " + server.address());
  EXPECT_THAT(others, HasSubstr(",_Similarity_who,_Similarity_address,"));
  EXPECT_GE(CouplesIn(others), kHomes - 3);
}

TEST_F(Households, NeitherTuningErasesTheOther) {
  const std::string lookup = "lookup others.csv --index homes --on who=name --data-dir d";
  const std::string untuned = Akin(lookup);
  Akin(TuneOn(same_ + different_));
  const std::string grouped = Akin(group_);
  Akin("index tune homes others.csv --on who=name --answer n --data-dir d");
  EXPECT_EQ(Akin(group_), grouped);
  const std::string tuned = Akin(lookup);
  EXPECT_NE(tuned, untuned);
  Akin(TuneOn(same_ + different_));
  EXPECT_EQ(Akin(lookup), tuned);
  EXPECT_EQ(Akin(group_), grouped);
}

TEST_F(Households, AJobGroupsAsTheCommandDoes) {
  Akin(TuneOn(same_ + different_));
  folder_.Write(
      "job.yaml",
      "read: people.csv\nsteps:\n- group: {index: homes, data_dir: d}\n- write: out.csv\n");
  Akin("cleanse job.yaml");
  EXPECT_EQ(folder_.Read("out.csv"), Akin(group_));
}

TEST_F(Households, APairThatIsNotComparedCountsAgainstRecall) {
  folder_.Write("blank.csv", "id,name,address\nblank,,\n");
  Akin("index upsert homes blank.csv --data-dir d");
  EXPECT_THAT(Akin(TuneOn(same_ + different_ + "119,blank,same\n")),
              AllOf(ContainsRegex("validated. +[0-9.]+ +0.9"), HasSubstr("does not compare")));
}

TEST_F(Households, BadInputIsRefusedWithItsCause) {
  const auto refusal = [&](const std::string& pairs) { return Refusal(TuneOn(pairs)); };
  const std::string good = same_ + different_;
  EXPECT_THAT(
      refusal("0,1,\n0,x,same\n" + good),
      AllOf(HasSubstr("pairs.csv:3:"), HasSubstr("no row of the index"), HasSubstr("_Other_key")));
  EXPECT_THAT(refusal(good + "0,,same\n"), HasSubstr("needs both"));
  EXPECT_THAT(refusal(good + "4,4,same\n"), HasSubstr("with itself"));
  EXPECT_THAT(refusal(good + "1,0,different\n"), HasSubstr("contradict"));
  EXPECT_THAT(refusal(good + "1,2,same\n"), HasSubstr("contradict"));
  EXPECT_THAT(refusal(good + "1,2,maybe\n"), HasSubstr("_Decision must be"));
  EXPECT_THAT(refusal("0,1,same\n0,2,different\n"), HasSubstr("2 distinct pairs"));
  EXPECT_THAT(refusal(same_), HasSubstr("0 of the pairs are \"different\""));
  EXPECT_THAT(refusal(""), HasSubstr("no pairs"));
  EXPECT_THAT(Refusal("index tune homes --data-dir d"), HasSubstr("either a SAMPLE or --pairs"));
  EXPECT_THAT(Akin("index show homes --data-dir d"), HasSubstr("tuned       no"));

  EXPECT_THAT(Refusal(group_ + " --kind name=text"), HasSubstr("part of a stored index"));
  EXPECT_THAT(Refusal(group_ + " --on id"), HasSubstr("the index compares name, address"));
  EXPECT_THAT(Refusal("group others.csv --index homes --data-dir d"), HasSubstr("\"name\""));
  EXPECT_THAT(Refusal("group people.csv --index none --data-dir d"), HasSubstr("\"none\""));
}

}  // namespace
}  // namespace akin
