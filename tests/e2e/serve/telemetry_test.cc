#include <csignal>
#include <filesystem>

#include "absl/strings/str_split.h"
#include "nlohmann/json.hpp"
#include "tests/e2e/serve/fixture.h"

namespace akin {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;
using Telemetry = ServeTest;

TEST_F(Telemetry, MetricsFollowCallsAndIndexes) {
  const Replica server(folder_, "data", "");
  EXPECT_THAT(server.Port("metrics"), StartsWith("127.0.0.1:"));
  Akin("lookup orders.csv --index firms" + server.flag());
  Refusal("lookup orders.csv --index invented" + server.flag());
  EXPECT_EQ(server.Metric("akin_ready"), 1);
  EXPECT_EQ(server.Metric(R"(akin_calls_total{code="OK",method="StreamLookup"})"), 1);
  EXPECT_EQ(server.Metric(R"(akin_calls_total{code="NOT_FOUND",method="StreamLookup"})"), 1);
  EXPECT_EQ(server.Metric(R"(akin_call_seconds_count{method="StreamLookup"})"), 2);
  EXPECT_EQ(server.Metric(R"(akin_answers_total{verdict="match"})"), 1);
  EXPECT_EQ(server.Metric(R"(akin_answers_total{verdict="none"})"), 1);
  EXPECT_EQ(server.Metric(R"(akin_index_rows{index="firms"})"), 3);
  EXPECT_EQ(server.Metric(R"(akin_index_version{index="firms"})"), 1);
  EXPECT_THAT(server.Scrape(), Not(HasSubstr("invented")));
  Akin("index drop firms" + server.flag());
  EXPECT_THAT(server.Scrape(), Not(HasSubstr("firms")));
}

TEST_F(Telemetry, TheLogIsJsonWhateverIsInIt) {
  const std::string odd = "a\"b\n\xFF";
  std::filesystem::rename(folder_.Path("data"), folder_.Path(odd));
  folder_.Write(odd + "/indexes/firms/rows.db", "This is not what was written.");
  Replica server(folder_, odd, "");
  Akin("group orders.csv --on name" + server.flag());
  ASSERT_EQ(server.Stop(SIGTERM), 0);
  std::vector<nlohmann::json> calls;
  const std::string log = server.log();
  for (const auto text : absl::StrSplit(log, '\n', absl::SkipEmpty())) {
    const auto line = nlohmann::json::parse(std::string(text));
    EXPECT_TRUE(line.contains("time") && line.contains("level")) << text;
    if (line.at("message") == "call") calls.push_back(line);
  }
  EXPECT_THAT(server.log(), HasSubstr(R"(a\"b\n)"));
  ASSERT_EQ(calls.size(), 1);
  EXPECT_EQ(calls[0].at("method"), "Group");
  EXPECT_EQ(calls[0].at("code"), "OK");
}

// Each secret and each value has the word "marker".
TEST_F(Telemetry, SecretsAndValuesAreInNoLogMetricOrError) {
  folder_.Write("good.csv", "id,name\nmarker1,marker one\nmarker2,marker two\n");
  folder_.Write("twice.csv", "id,name\nmarker1,marker one\nmarker1,marker two\n");
  folder_.Write("long.csv", "id,name\nmarker1,marker" + std::string(70'000, 'x') + "\n");
  folder_.Write("wrong", "marker-unknown-token");
  folder_.Write("password", "marker-password\n");
  // The socket's folder is the test's own, and has no database.
  const std::string database = "postgresql:///crm?host=" + folder_.Path();
  folder_.Write("akin.yaml", "sources:\n  apart: {table: '" + database +
                                 "#t', password_file: password}\n  within: '" + database +
                                 "&password=marker-password#t'\n");
  Replica server(folder_, "data",
                 "--config akin.yaml --log-level debug --matching-tokens matching "
                 "--admin-tokens admin");
  const std::string admin = server.flag() + " --token-file admin";
  const std::string create = "index create --key id --on name" + admin;
  Akin(create + " good --reference good.csv");
  EXPECT_THAT(Akin("lookup good.csv --index good" + admin), HasSubstr("marker one"));
  Akin("group good.csv --on name" + admin);
  std::string errors;
  errors += Refusal(create + " twice --reference twice.csv");
  errors += Refusal(create + " apart --source apart");
  errors += Refusal(create + " within --source within");
  errors += Refusal("lookup long.csv --index good" + admin);
  errors += Refusal("index list --token-file wrong" + server.flag());
  errors += Refusal("index list --token-file matching" + server.flag());
  EXPECT_THAT(errors, Not(HasSubstr("marker")));
  EXPECT_THAT(errors, HasSubstr(".s.PGSQL"));
  EXPECT_THAT(server.Scrape(), Not(HasSubstr("marker")));
  ASSERT_EQ(server.Stop(SIGTERM), 0);
  EXPECT_THAT(server.log(), HasSubstr("UNAUTHENTICATED"));
  EXPECT_THAT(server.log(), Not(HasSubstr("marker")));
}

}  // namespace
}  // namespace akin
