#include "fmt/format.h"
#include "tests/cleanse/job_test.h"

namespace akin {
namespace {

using testing::HasSubstr;

class JobMatch : public JobTest {
 protected:
  void ExpectSame(const std::string& input, const std::string& step, const std::string& command) {
    Cleanse(fmt::format("read: {}\nsteps:\n- {}\n- write: job.csv", input, step));
    Akin(command + " -o command.csv");
    EXPECT_EQ(folder_.Read("job.csv"), folder_.Read("command.csv")) << step;
  }
};

TEST_F(JobMatch, LookupGivesTheBytesOfTheCommand) {
  folder_.Write("in.csv",
                "\xEF\xBB\xBFname,town,_Verdict\nTern Frt Ltd,LEEDS,x\nHeron,York,y\n,,z\n");
  folder_.Write("words.csv", "a,b\nFrt,Freight\n");
  ExpectSame("in.csv", "lookup: {reference: firms.csv, columns: [name, town: city]}",
             "lookup in.csv --reference firms.csv --on name,town=city");
  ExpectSame(
      "in.csv",
      "lookup: {reference: firms.csv, columns: [name, town=city], weight: {name: 3}, rest: yes,"
      " distinguish: {town: [case, accents]}, synonyms: [words.csv, companies], max_matches: 3,"
      " min_confidence: 0, exhaustive: true, rename: {ref_id: firm}, reference_encoding: utf-8}",
      "lookup in.csv --reference firms.csv --on name,town=city --weight name=3 --rest"
      " --distinguish town=case --distinguish town=accents --synonyms words.csv"
      " --synonyms companies --max-matches 3 --min-confidence 0 --exhaustive"
      " --rename ref_id=firm");
}

TEST_F(JobMatch, GroupGivesTheBytesOfTheCommand) {
  const std::string input = SourcePath("examples/customers.csv");
  ExpectSame(input, "group: {columns: [name, address], report: job.html}",
             "group " + input + " --on name,address");
  EXPECT_THAT(folder_.Read("job.html"), HasSubstr("Kestrel"));
  ExpectSame(input, "group: {columns: name, merge: true, canonical: highest, canonical_column: id}",
             "group " + input + " --on name --merge --canonical highest --canonical-column id");
}

TEST_F(JobMatch, UsesAStoredIndexHereOrOnAServer) {
  Akin("index create firms --reference firms.csv --key id --on name --data-dir data");
  const std::string command = "lookup orders.csv --reference firms.csv --on name";
  ExpectSame("orders.csv", "lookup: {index: firms, data_dir: data}", command);

  const std::string tokens = folder_.Write("token", "a-token-for-this-test-only\n");
  const ServerProcess server(folder_.Path("data"), {.arguments = {"--matching-tokens", tokens}});
  const std::string there = fmt::format("lookup: {{index: firms, server: '{}'", server.address());
  ExpectSame("orders.csv", there + ", token_file: token}", command);
  EXPECT_THAT(Failure(fmt::format("read: orders.csv\nsteps:\n- {}}}", there), "--check"),
              HasSubstr("needs a token"));
  EXPECT_THAT(Cleanse("read: orders.csv\nsteps: [lookup: {index: firms}]",
                      "--token-file token --server " + server.address()),
              HasSubstr("lookup firms: 1 match, 0 review, 1 none"));
}

TEST_F(JobMatch, RowsKeepTheirOrderAndPlacesThroughManyBatches) {
  std::string rows = "n,name\n";
  for (int n = 0; n < 30'000; ++n) rows += fmt::format("{},Tern Freight\n", n);
  const std::string job = R"(read: in.csv
steps:
  - lookup: {reference: firms.csv, columns: name, select: [n, name]}
  - lookup: {reference: firms.csv, columns: name, select: [n, name]}
  - derive: {n: n + 0}
  - write: out.csv)";
  folder_.Write("in.csv", rows);
  Cleanse(job);
  EXPECT_TRUE(folder_.Read("out.csv") == rows);
  folder_.Write("in.csv", rows + "many,Tern Freight\n" + rows.substr(rows.find('0')));
  EXPECT_THAT(Failure(job), HasSubstr("job.yaml:5: n: in.csv:30002: n is not a number"));
  folder_.Write("in.csv", rows + "1," + std::string(70'000, 'x'));
  EXPECT_THAT(Failure(job), HasSubstr("job.yaml:3: lookup: in.csv:30002"));
}

TEST_F(JobMatch, TakesNoRows) {
  folder_.Write("in.csv", "name\n");
  Cleanse(R"(read: in.csv
steps:
  - lookup: {reference: firms.csv, columns: name, select: [name, ref_id]}
  - group: {columns: name, merge: true}
  - write: out.csv)");
  EXPECT_EQ(folder_.Read("out.csv"), "_key_out,_size,name,ref_id\n");
}

}  // namespace
}  // namespace akin
