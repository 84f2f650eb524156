// A masked column's values appear in no other column, and in no report.

#include "tests/cleanse/job_test.h"

namespace akin {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class JobMasking : public JobTest {
 protected:
  JobMasking() {
    folder_.Write("people.csv", "name,city\nAda Quillfeather,Leeds\nAda Quillfether,Leeds\n");
    folder_.Write("known.csv", "person,town\nAda Quillfeathers,Leeds\n");
  }

  // What comes out of the steps.
  std::string Masked(const std::string& steps) const {
    Cleanse("read: people.csv\nsteps:\n" + steps + "\n- write: out.csv");
    return folder_.Read("out.csv");
  }

  const std::string group_ = "- group: {columns: [name, city], threshold: 0.5, report: r.html}\n";
};

TEST_F(JobMasking, CoversTheCleanColumnAndTheReportOfAGrouping) {
  EXPECT_THAT(Masked(group_ + "- derive: {name: 'mask(name, 3)'}"),
              AllOf(HasSubstr("name_clean"), HasSubstr("Leeds,Ada***"), Not(HasSubstr("Quill"))));
  EXPECT_THAT(folder_.Read("r.html"), AllOf(HasSubstr("Leeds"), Not(HasSubstr("Quill"))));
}

TEST_F(JobMasking, CoversTheAnswerAndTheReportOfALookup) {
  EXPECT_THAT(Masked(R"yaml(
- lookup: {reference: known.csv, columns: [name: person, city: town], rest: true, report: r.html}
- derive: {name: 'mask(name, 3)'})yaml"),
              AllOf(HasSubstr("Leeds,Ada***"), Not(HasSubstr("Quill"))));
  EXPECT_THAT(folder_.Read("r.html"), AllOf(HasSubstr("Leeds"), Not(HasSubstr("Quill"))));
}

TEST_F(JobMasking, CoversEveryColumnThatIsJoinedWithIt) {
  folder_.Write("parts.csv", "first,last\nAda,Quillfeathers\n");
  EXPECT_THAT(Masked(R"yaml(
- lookup: {reference: parts.csv, columns: [name: first+last], threshold: 0, accept: 1, report: r.html}
- derive: {name: 'mask(name, 1)'})yaml"),
              HasSubstr("Leeds,A**,Q****"));
  EXPECT_THAT(folder_.Read("r.html"), AllOf(HasSubstr("(masked)"), Not(HasSubstr("Quill"))));

  folder_.Write("people.csv", "Staff list\n\nfirst,last\nAda,Quillfeather\nAda,Quillfether\n");
  for (const char* step :
       {"- lookup: {reference: known.csv, columns: [first+last: person], threshold: 0, accept: 1, "
        "rest: true, report: r.html}",
        "- group: {columns: first+last, threshold: 0.5, report: r.html}"}) {
    EXPECT_THAT(Masked(step + std::string("\n- derive: {last: mask(last)}")),
                AllOf(HasSubstr("Ada,****"), Not(HasSubstr("Quill"))));
    EXPECT_THAT(folder_.Read("r.html"), AllOf(HasSubstr("(masked)"), Not(HasSubstr("Quill"))));
  }
}

TEST_F(JobMasking, CoversTheDetailOfAnAddress) {
  folder_.Write("people.csv", "home\n9 Sedge Lane Flat 77\n");
  folder_.Write("known.csv", "street\n9 Sedge Lane\n");
  const std::string lookup =
      "- lookup: {reference: known.csv, columns: [home: street], kind: {home: address}, detail: "
      "true, select: [home, _Detail_home]}";
  EXPECT_THAT(Masked(lookup), HasSubstr(",Flat 77\n"));
  EXPECT_THAT(Masked(lookup + "\n- derive: {home: mask_digits(home)}"), HasSubstr(",Flat **\n"));
}

TEST_F(JobMasking, FollowsRenamesAndDrops) {
  for (const char* steps : {"- select: {rename: {name: who}}\n- derive: {who: mask(who)}",
                            "- select: {rename: {name_clean: best}}\n- derive: {name: mask(name)}",
                            "- derive: {hidden: mask(name)}\n- select: {drop: [name]}",
                            "- group: {columns: name_clean}\n- derive: {name: mask(name)}",
                            "- sql: SELECT * FROM flow\n- derive: {name: mask(name)}"}) {
    EXPECT_THAT(Masked(group_ + steps), AllOf(HasSubstr("****"), Not(HasSubstr("Quill")))) << steps;
    EXPECT_THAT(folder_.Read("r.html"), Not(HasSubstr("Quill"))) << steps;
  }
}

TEST_F(JobMasking, LeavesOtherColumnsThatHaveTheSameOptions) {
  EXPECT_THAT(Masked(R"yaml(
- group: {columns: [name, city], numerals: {name: both, city: both}}
- derive: {name: mask(name)}
- select: [city_clean])yaml"),
              testing::Eq("city_clean\nLeeds\nLeeds\n"));
}

TEST_F(JobMasking, LeavesACopyThatTheJobSetsItself) {
  EXPECT_THAT(Masked(group_ + "- derive: {name: mask(name), name_clean: name_clean}"),
              HasSubstr("*,Leeds,Ada Quill"));
}

}  // namespace
}  // namespace akin
