#include <chrono>
#include <csignal>
#include <future>
#include <thread>

#include "fmt/format.h"
#include "tests/e2e/serve/fixture.h"

namespace akin {
namespace {

using absl::StatusCode;
using ::testing::HasSubstr;
using Limits = ServeTest;

Client Impatient(const Replica& server) {
  return Client::Connect(server.address(), {.patience = std::chrono::seconds(0)}).value();
}

absl::Status GroupFirms(const Client& client, const RowSource& rows, bool exhaustive = false,
                        Deadline deadline = Deadline::max()) {
  v1::GroupRequest::Start start;
  *start.mutable_definition() = FirmsDefinition();
  start.mutable_options()->set_exhaustive(exhaustive);
  start.mutable_options()->set_threshold(0.99);
  start.mutable_options()->set_threads(1);
  const auto ignore = [](Cells, Cells, const v1::Member&) { return absl::OkStatus(); };
  return client.Group(start, rows, {.member = ignore}, deadline);
}

TEST_F(Limits, RefusesAnEndlessTable) {
  const Replica server(folder_, "data", "--max-table-rows 100 --max-table-mib 1");
  const Client client = Impatient(server);
  EXPECT_THAT(GroupFirms(client, Firms(100, 1, 0)), IsOk());
  EXPECT_THAT(GroupFirms(client, Firms(-1, 1, 0)),
              Fails(StatusCode::kResourceExhausted, "input row 101: "));
  EXPECT_THAT(GroupFirms(client, Firms(-1, 1, 100'000)),
              Fails(StatusCode::kResourceExhausted, "input row 11: "));

  BulkLookup lookup{.reference = Firms(-1, 1, 0),
                    .inputs = Firms(0, 1, 0),
                    .plan = [](const v1::Definition&) { return LookupPlan(); }};
  *lookup.start.mutable_definition() = FirmsDefinition();
  EXPECT_THAT(client.Lookup(lookup), Fails(StatusCode::kResourceExhausted, "at most 100 rows"));
  for (int i = 0; i < 16'382; ++i) lookup.start.mutable_definition()->add_header(std::to_string(i));
  EXPECT_THAT(client.Lookup(lookup), Fails(StatusCode::kInvalidArgument, "at most 16384 columns"));
  EXPECT_THAT(GroupFirms(client, Firms(1, 1, 17 << 20)).code(), StatusCode::kResourceExhausted);
}

TEST_F(Limits, AFullServerShedsBulkWorkAndAnswersTheRest) {
  Replica server(folder_, "data", "--max-streams 1 --idle-seconds 3600");
  const Client client = Impatient(server);
  StalledLookup stalled(client);
  EXPECT_THAT(GroupFirms(client, Firms(1, 1, 0)), Fails(StatusCode::kUnavailable, "busy"));
  v1::LookupRequest request;
  request.set_index("firms");
  EXPECT_THAT(client.Lookup(request), IsOk());
  EXPECT_THAT(client.admin().GetIndex("firms"), IsOk());
  Akin("health" + server.flag());

  // A patient client gets its turn.
  auto waiting = std::async(std::launch::async, [&] {
    const auto patient = Client::Connect(server.address(), {.patience = std::chrono::minutes(2)});
    return GroupFirms(*patient, Firms(1, 1, 0));
  });
  EXPECT_TRUE(Eventually(
      [&] { return server.Metric(R"(akin_calls_total{code="UNAVAILABLE",method="Group"})") > 1; }));
  EXPECT_THAT(stalled.Finish(), IsOk());
  EXPECT_THAT(waiting.get(), IsOk());
}

TEST_F(Limits, AnIdleStreamGivesWay) {
  const Replica server(folder_, "data", "--max-streams 1 --idle-seconds 1");
  const Client client = Impatient(server);
  StalledLookup stalled(client);
  EXPECT_TRUE(Eventually([&] { return GroupFirms(client, Firms(1, 1, 0)).ok(); }));
  EXPECT_THAT(stalled.Finish(), Fails(StatusCode::kUnavailable, "idle"));
}

// Comparing all pairs of this many rows would take hours.
constexpr int kTooMany = 100'000;

TEST_F(Limits, AFullServerShedsLookups) {
  Replica server(folder_, "data", "--max-calls 1 --threads 1");
  const Client client = Impatient(server);
  v1::CreateIndexRequest::Start start;
  start.set_name("many");
  *start.mutable_definition() = FirmsDefinition();
  ASSERT_THAT(client.admin().CreateIndex(start, Firms(10'000, 10'000, 0)), IsOk());
  v1::LookupRequest slow;
  slow.set_index("many");
  const v1::LookupRequest quick = slow;
  slow.mutable_options()->set_exhaustive(true);
  for (int i = 0; i < 10'000; ++i) slow.add_rows()->add_values(fmt::format("Frim {}", i));
  auto running = std::async(std::launch::async, [&] { return client.Lookup(slow); });
  EXPECT_TRUE(
      Eventually([&] { return server.Metric(R"(akin_calls_running{kind="lookup"})") > 0; }));

  EXPECT_THAT(client.Lookup(quick), Fails(StatusCode::kUnavailable, "--max-calls of 1"));
  EXPECT_EQ(server.Metric(R"(akin_calls_total{code="UNAVAILABLE",method="Lookup"})"), 5);
  Akin("health" + server.flag());
  server.Stop(SIGKILL);
  EXPECT_EQ(running.get().status().code(), StatusCode::kUnavailable);
}

TEST_F(Limits, ADeadlineStopsTheWork) {
  const Replica server(folder_, "data", "");
  const Deadline soon = std::chrono::system_clock::now() + std::chrono::seconds(3);
  EXPECT_EQ(GroupFirms(Impatient(server), Firms(kTooMany, kTooMany, 0), true, soon).code(),
            StatusCode::kDeadlineExceeded);
  EXPECT_TRUE(Eventually([&] { return server.RunningBulkCalls() == 0; }));
}

TEST_F(Limits, TheWorkStopsWhenItsCallerDies) {
  std::string names = "name\n";
  for (int i = 0; i < kTooMany; ++i) names.append("Firm ").append(std::to_string(i)) += '\n';
  folder_.Write("names.csv", names);
  const Replica server(folder_, "data", "--threads 1");
  Process caller({.arguments = {"group", "names.csv", "--on", "name", "--exhaustive", "--server",
                                server.address()},
                  .folder = folder_.Path()});
  ASSERT_TRUE(Eventually([&] { return server.RunningBulkCalls() == 1; }));
  std::this_thread::sleep_for(std::chrono::seconds(1));  // Time for the rows to arrive.
  caller.Stop(SIGKILL);
  EXPECT_TRUE(Eventually([&] { return server.RunningBulkCalls() == 0; }));
  EXPECT_THAT(Refusal("group names.csv --on name --exhaustive --timeout 0.2" + server.flag()),
              HasSubstr("--timeout"));
}

// Far less than the tables below need.
constexpr rlim_t kLittleMemory = 400 << 20;

class LittleMemory : public ServeTest {
 protected:
  void SetUp() override {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "The sanitizer cannot start under a limit on memory.";
#endif
  }
};

TEST_F(LittleMemory, AServerSaysSoAndGoesOn) {
  const ServerProcess server(folder_.Path("data"), {.limits = {{RLIMIT_DATA, kLittleMemory}}});
  const Client client = Client::Connect(server.address()).value();
  v1::CreateIndexRequest::Start start;
  start.set_name("large");
  *start.mutable_definition() = FirmsDefinition();
  EXPECT_THAT(client.admin().CreateIndex(start, Firms(10'000, 10, 100'000)),
              Fails(StatusCode::kResourceExhausted, "out of memory"));
  EXPECT_THAT(Akin("lookup orders.csv --index firms --server " + server.address()),
              HasSubstr("Tern Freight"));
}

TEST_F(LittleMemory, TheCommandSaysSo) {
  const std::string line = fmt::format(
      "cd '{}' && ulimit -d {} && (echo name,note; yes Tern,{} | head -c 1G) | "
      "'{}' group - --on name -o out.csv 2>err",
      folder_.Path(), kLittleMemory >> 10, std::string(10'000, 'x'), ProgramPath());
  const int status = std::system(line.c_str());
  EXPECT_EQ(WEXITSTATUS(status), 1);
  EXPECT_THAT(folder_.Read("err"), HasSubstr("akin: out of memory."));
  EXPECT_FALSE(folder_.List().contains("out.csv"));
}

}  // namespace
}  // namespace akin
