#include <cstdlib>

#include "fmt/format.h"
#include "tests/e2e/entities/fixture.h"

namespace akin {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

class ReviewCommand : public EntityTest {
 protected:
  // The queue is then one question, on a lookup.
  ReviewCommand() {
    folder_.Write("in.csv", "first,last,town\n\"=Y, \"\"Joe\"\"\",Demirci,Luton\n");
    Here("index rebuild people --no-entities");
    Here(lookup_ + " --keep-reviews");
  }

  const std::string lookup_ =
      "lookup in.csv --index people --on first+last=name --select ref_id,_Verdict" + doubting_;
};

TEST_F(ReviewCommand, PutsAnInputBesideItsRow) {
  EXPECT_THAT(Told("review people -o queue.csv"), HasSubstr("1 open question."));
  const Table queue = Read("queue.csv");
  EXPECT_EQ(queue.header,
            Texts({"_Key", "_Other_key", "_Decision", "name", "other_name", "town", "other_town",
                   "note", "other_note", "source", "other_source", "updated", "other_updated",
                   "_Confidence", "_Settles", "_Reasons", "_Question", "_Input"}));
  ASSERT_EQ(queue.rows.size(), 1);
  EXPECT_EQ(
      Texts(queue.rows[0].begin(), queue.rows[0].begin() + 9),
      Texts({"", "004", "", "=Y, \"Joe\" Demirci", "Yusuf Demirci", "Luton", "Luton", "", "=1+1"}));
  EXPECT_EQ(ColumnOf(queue, "_Question"), Texts{"lookup"});
  EXPECT_THAT(ColumnOf(queue, "_Reasons"), Not(Contains("")));
  EXPECT_THAT(folder_.Read("queue.csv"),
              AllOf(testing::StartsWith("\xEF\xBB\xBF"), HasSubstr(",'=1+1,")));
}

TEST_F(ReviewCommand, AsksNothingOfALookupThatKeepsNothing) {
  Here("lookup --value 'Ada Q' --value York --index people" + doubting_);
  EXPECT_THAT(Told("review people"), HasSubstr("1 open question."));
  EXPECT_THAT(Refusal("lookup in.csv --reference people.csv --on town --keep-reviews"),
              HasSubstr("--keep-reviews needs --index"));
}

TEST_F(ReviewCommand, ReplacesAQueueOnlyOnceItsAnswersAreStored) {
  Here("review people -o queue.xlsx");
  Here("review people -o queue.xlsx");
  Answer(Read("queue.xlsx"), "same", "queue.xlsx");
  EXPECT_THAT(Refused("review people -o queue.xlsx"), HasSubstr("would be lost"));
  EXPECT_THAT(Failure("review: {index: people}\nsteps: [write: queue.xlsx]", here_),
              HasSubstr("would be lost"));
  Here("decide people queue.xlsx");
  EXPECT_THAT(Told("review people -o queue.xlsx"), HasSubstr("0 open questions."));
  EXPECT_THAT(Read("queue.xlsx").rows, testing::IsEmpty());
}

TEST_F(ReviewCommand, RefusesAnInputThatWasTamperedWith) {
  folder_.Write("queue.csv", "_Key,_Other_key,_Decision,_Input\n,004,same,Y Demirci\n");
  EXPECT_THAT(Refused("decide people queue.csv"), HasSubstr("queue.csv:2: _Input is not as"));
}

TEST_F(ReviewCommand, AnAnswerFollowsItsColumnsThroughARebuild) {
  Here("review people -o queue.csv");
  Answer(Read("queue.csv"), "same", "queue.csv");
  Here("index rebuild people --on town,note");
  EXPECT_THAT(Refused("decide people queue.csv"), HasSubstr("_Input is of other columns"));
  Here("index rebuild people --on town,name");
  Here("decide people queue.csv");
  EXPECT_THAT(Here(lookup_), HasSubstr("004,match"));
}

TEST_F(ReviewCommand, ComesBackWholeFromLibreOffice) {
  Here("review people -o queue.xlsx");
  const Table queue = Read("queue.xlsx");
  Answer(queue, "Same", "queue.xlsx");
  const std::string save = fmt::format(
      "cd '{}' && LC_ALL=C.UTF-8 soffice -env:UserInstallation=file://$PWD/profile --headless "
      "--convert-to xlsx --outdir saved queue.xlsx >log 2>&1",
      folder_.Path());
  ASSERT_EQ(std::system(save.c_str()), 0) << folder_.Read("log");
  for (const char* column : {"_Other_key", "name", "other_note", "_Input"}) {
    EXPECT_EQ(ColumnOf(Read("saved/queue.xlsx"), column), ColumnOf(queue, column));
  }
  EXPECT_THAT(Told("decide people saved/queue.xlsx"), HasSubstr("1 decision stored"));
  EXPECT_EQ(Here(lookup_), "ref_id,_Verdict\n004,match\n");
}

}  // namespace
}  // namespace akin
