#include <filesystem>

#include "fmt/format.h"
#include "tests/e2e/process.h"

namespace akin {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class IndexCommand : public CommandTest {
 protected:
  IndexCommand() { Akin(Index("create firms --reference firms.csv --key id --on name,city")); }

  static std::string Index(const std::string& arguments) {
    return "index " + arguments + " --data-dir data";
  }

  const std::string lookup_ = "lookup orders.csv --index firms --data-dir data --select ref_id ";
};

TEST_F(IndexCommand, ListsShowsAndDrops) {
  EXPECT_EQ(Akin(Index("list")), "name,rows,version,problem,entities,decisions\nfirms,3,1,,,0\n");
  EXPECT_EQ(Akin(Index("show firms")),
            "name        firms\nversion     1\nrows        3\nheader      id, name, city\n"
            "key         id\ncompares    name as organisation (detected)\n"
            "compares    city as text (detected)\nsynonyms    0 sets\n"
            "tuned       no\nsource      " +
                std::filesystem::canonical(folder_.Path("firms.csv")).native() + "\n");
  Akin(Index("drop firms"));
  EXPECT_EQ(Akin(Index("list")), "name,rows,version,problem,entities,decisions\n");
  EXPECT_THAT(Refusal(Index("show firms")), HasSubstr("no index \"firms\""));
}

TEST_F(IndexCommand, AMisspeltDataDirectoryIsNotMade) {
  for (const std::string command : {"list", "sync firms", "rebuild firms", "drop firms"}) {
    EXPECT_THAT(Refusal("index " + command + " --data-dir dtaa"), HasSubstr("cannot open dtaa"));
  }
  EXPECT_FALSE(std::filesystem::exists(folder_.Path("dtaa")));
}

TEST_F(IndexCommand, MapsInputColumnsButKeepsItsShape) {
  EXPECT_EQ(Akin(lookup_ + "--on town=city"), "ref_id\n1\n\"\"\n");
  EXPECT_EQ(Akin(lookup_ + "--on town=city,name"), "ref_id\n1\n\"\"\n");
  for (const char* option : {"--on name", "--on order=id", "--exact name", "--weight name=2",
                             "--numerals name=both", "--distinguish name=case",
                             "--ignore-symbols name", "--delimiters ''", "--synonyms companies"}) {
    EXPECT_THAT(Refusal(lookup_ + option), HasSubstr("akin index rebuild")) << option;
  }
}

TEST_F(IndexCommand, RebuildAmendsOptionsUnlessItIsGivenColumns) {
  Akin(Index("rebuild firms --exact city --synonyms companies"));
  Akin(Index("rebuild firms --weight name=2"));
  EXPECT_THAT(Akin(Index("show firms")),
              testing::AllOf(HasSubstr("name (weight: 2)"), HasSubstr("city (exact: true)"),
                             Not(HasSubstr(" 0 sets"))));
  Akin(Index("rebuild firms --on name"));
  EXPECT_THAT(Akin(Index("show firms")),
              HasSubstr("id\ncompares    name as organisation (detected)\nsynonyms    0 sets"));
}

TEST_F(IndexCommand, RebuildTakesNewRowsButNotNoneByMistake) {
  folder_.Write("new.csv", "city,name,id\nLeeds,Tern Freight,44\n");
  Akin(Index("rebuild firms --reference new.csv"));
  folder_.Write("new.csv", "city,name,id\n");
  EXPECT_THAT(Refusal(Index("rebuild firms --reference new.csv")), HasSubstr("force"));
  EXPECT_EQ(Akin(lookup_ + "--on town=city"), "ref_id\n44\n\"\"\n");
  Akin(Index("rebuild firms --reference new.csv --force"));
  EXPECT_THAT(Akin(Index("list")), HasSubstr("firms,0,3,"));
}

TEST_F(IndexCommand, NamesTheLineOfABadKey) {
  const std::string create = Index("create new --reference new.csv --key id --on name");
  folder_.Write("new.csv", "id,name\n1,\"two\nlines\"\n2,b\n1,c\n");
  EXPECT_THAT(Refusal(create),
              HasSubstr("new.csv:5: the key \"id\" is a duplicate of that at new.csv:2."));
  folder_.Write("new.csv", "id,name\n1,a\n,b\n");
  EXPECT_THAT(Refusal(create), HasSubstr("new.csv:3: the key \"id\" is blank"));
  EXPECT_THAT(folder_.List("data/indexes"), testing::ElementsAre("firms"));
}

TEST_F(IndexCommand, TuningChangesConfidenceForGood) {
  // Half of these near copies mean no row, which the default calibration cannot know.
  std::string firms = "id,name,city\n";
  std::string sample = "name,town,ref_id\n";
  int id = 0;
  for (const char* bird : {"Tern", "Heron", "Plover", "Gannet", "Curlew", "Osprey", "Petrel"}) {
    for (const char* trade : {"Freight", "Weaving", "Dyeworks", "Bakery", "Joinery", "Printers"}) {
      ++id;
      firms += fmt::format("{},{} {},Leeds\n", id, bird, trade);
      sample += fmt::format("{} {}x,Leeds,{}\n", bird, trade, id % 2 ? std::to_string(id) : "");
    }
  }
  folder_.Write("firms.csv", firms);
  folder_.Write("sample.csv", sample);
  Akin(Index("rebuild firms --reference firms.csv"));
  const std::string lookup =
      "lookup sample.csv --index firms --data-dir data --on town=city --select _Confidence";
  const std::string before = Akin(lookup);

  EXPECT_THAT(Refusal(Index("tune firms orders.csv --on town=city")), HasSubstr("--answer"));
  EXPECT_THAT(Akin(Index("tune firms sample.csv --on town=city")), HasSubstr("\n0.9 "));
  const std::string after = Akin(lookup);
  EXPECT_NE(after, before);
  Akin(Index("rebuild firms"));
  EXPECT_EQ(Akin(lookup), after);
  EXPECT_THAT(Akin(Index("show firms")), HasSubstr("tuned       yes"));
}

}  // namespace
}  // namespace akin
