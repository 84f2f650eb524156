#include "tests/e2e/entities/fixture.h"

namespace akin {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class EntityJobs : public EntityTest {
 protected:
  EntityJobs() { folder_.Write("in.csv", "name,town\nY Demir,Luton\n"); }

  const std::string keeping_ =
      "- lookup: {index: people, keep_reviews: true, accept: 1, min_confidence: 0}\n";
};

TEST_F(EntityJobs, SourcesGiveWhatTheCommandsDo) {
  Decide("004,005,different\n");
  for (const auto& [source, command] :
       {std::pair("entities: {index: people}", "entities people"),
        std::pair("entities: {index: people, merge: true, keep: {note: 'newest:updated'}}",
                  "entities people --merge --keep note=newest:updated"),
        std::pair("entities: {index: people, since: 0}", "entities people --since 0"),
        std::pair("entities: {index: people, since: 2}", "entities people --since 2"),
        std::pair("decisions: {index: people}", "decisions people")}) {
    Cleanse(source + std::string("\nsteps: [write: out.csv]"), here_);
    EXPECT_EQ(folder_.Read("out.csv"), Here(command)) << source;
  }
  EXPECT_THAT(Failure("entities: {merge: true}", here_), HasSubstr("name the index"));
  EXPECT_THAT(Failure("entities: {index: people, since: x}", here_), HasSubstr(":1: since: give"));
  EXPECT_THAT(Failure("entities: {index: people}\nexclude: [note]", here_),
              HasSubstr(":2: exclude: this is for a table"));
}

TEST_F(EntityJobs, KeepReviewsOnlyWhenTheyRun) {
  const std::string job =
      "read: in.csv\nsteps:\n- lookup: {index: people, select: [name, town]}\n" + keeping_ +
      "- write: out.csv";
  Cleanse(job, "--check" + here_);
  Cleanse(job, "--peek 1" + here_);
  EXPECT_THAT(Here("review people"), Not(HasSubstr("Y Demir,")));
  Cleanse(job, here_);
  EXPECT_EQ(ColumnOf(Read("out.csv"), "_Entity"), Texts{EntityOf("004")});
  EXPECT_THAT(Here("review people"), HasSubstr("Y Demir,"));
}

TEST_F(EntityJobs, MaskBothSidesOfAQuestion) {
  Cleanse("read: in.csv\nsteps:\n" + keeping_, here_);
  Cleanse("review: {index: people}\nsteps: [derive: {name: 'mask(name, 1)'}, write: queue.csv]",
          here_);
  EXPECT_THAT(folder_.Read("queue.csv"), AllOf(HasSubstr("Luton,Luton"), Not(HasSubstr("Demir"))));
}

TEST_F(EntityJobs, DecideLastOfAll) {
  const std::string job = R"yaml(read: in.csv
steps:
- lookup: {index: people, accept: 1, min_confidence: 0}
- derive: {_Decision: "CASE WHEN town = ref_town THEN 'same' END"}
- decide: {index: people, who: the town rule}
)yaml";
  Cleanse(job, "--peek 1" + here_);
  EXPECT_THAT(Failure(job + "- write: /dev/full", here_), HasSubstr("No space left"));
  EXPECT_EQ(Decisions(), "_Key,_Other_key,_Decision\n");
  EXPECT_THAT(Cleanse(job, here_), HasSubstr("decide people: 1 stored"));
  EXPECT_EQ(Here("decisions people --select _Other_key,_Who"),
            "_Other_key,_Who\n004,the town rule\n");
}

TEST_F(EntityJobs, NameTheLineOfABadDecision) {
  const std::string job = "read: answers.csv\nsteps: [decide: {index: people}, write: copy.csv]";
  for (const std::string row : {"001,404,same\n", "001,002,maybe\n"}) {
    folder_.Write("answers.csv", "_Key,_Other_key,_Decision\n001,002,\n004,005,same\n" + row);
    EXPECT_THAT(Failure(job, here_), AllOf(HasSubstr("job.yaml:2"), HasSubstr("answers.csv:4")));
  }
}

TEST_F(EntityJobs, MaskThePairsOfAGrouping) {
  folder_.Write("in.csv", "name,town\nAda Quillfeather,Leeds\nAda Quillfether,Leeds\n");
  const std::string job = "read: in.csv\nsteps:\n- group: {columns: name, pairs: pairs.csv}\n";
  Cleanse(job, "--peek 1");
  EXPECT_FALSE(folder_.List().contains("pairs.csv"));
  EXPECT_THAT(Failure(job + "- write: pairs.csv"), HasSubstr("also written on line 3"));
  EXPECT_THAT(Cleanse(job), HasSubstr("1 pairs"));
  EXPECT_THAT(folder_.Read("pairs.csv"), HasSubstr(",Ada Quillfeather,Ada Quillfether,Leeds,"));
  Cleanse(job + "- derive: {name: mask(name)}");
  EXPECT_THAT(folder_.Read("pairs.csv"), HasSubstr(",(masked),(masked),Leeds,Leeds,"));
}

}  // namespace
}  // namespace akin
