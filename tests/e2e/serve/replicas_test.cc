#include <netdb.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <optional>
#include <set>
#include <string_view>

#include "fmt/format.h"
#include "tests/e2e/serve/fixture.h"

namespace akin {

// The linker sends the client's calls of getaddrinfo() here, so that two names have two addresses.
int RealResolve(const char* host, const char* port, const addrinfo* wanted,
                addrinfo** found) asm("__real_getaddrinfo");
int Resolve(const char* host, const char* port, const addrinfo* wanted,
            addrinfo** found) asm("__wrap_getaddrinfo");
int Resolve(const char* host, const char* port, const addrinfo* wanted, addrinfo** found) {
  const std::string_view name = host;
  if (!name.ends_with(".test")) return RealResolve(host, port, wanted, found);
  if (const int error = RealResolve("127.0.0.1", port, wanted, found); error != 0) return error;
  addrinfo** end = found;
  while (*end != nullptr) end = &(*end)->ai_next;
  return RealResolve(name == "dual-stack.test" ? "::1" : "127.0.0.2", port, wanted, end);
}

namespace {

using absl::StatusCode;
using ::testing::HasSubstr;

constexpr int kNames = 50;
// Many batches, and each batch of inputs gets several replies.
constexpr int kInputs = 12'000;
constexpr size_t kInputPadding = 300;
constexpr size_t kReferencePadding = 1000;
const std::string kLookups = R"(akin_calls_total{code="OK",method="Lookup"})";

class Replicas : public ServeTest {
 protected:
  void Store(const Replica& server, const v1::Definition& definition = FirmsDefinition()) const {
    v1::CreateIndexRequest::Start start;
    start.set_name("wide");
    *start.mutable_definition() = definition;
    const Client client = Client::Connect(server.address()).value();
    ASSERT_THAT(client.admin().CreateIndex(start, Firms(kNames, kNames, kReferencePadding)),
                IsOk());
  }

  void KillTheBusyOne() { (one_.RunningBulkCalls() == 1 ? one_ : two_).Stop(SIGKILL); }

  // Calls `interrupt` early on, and checks that each row is answered once, in order and rightly.
  absl::Status LookUpAll(BulkLookup lookup, const std::function<void()>& interrupt) {
    int read = 0;
    int answered = 0;
    lookup.inputs = [&, rows = Firms(kInputs, kNames, kInputPadding)] {
      ++read;
      return rows();
    };
    const auto sink = [&](Cells input, const v1::Answer& answer) {
      if (input[0] != std::to_string(answered) || answer.matches().empty() ||
          answer.matches(0).row(1) != input[1]) {
        return absl::DataLossError("a row is lost, repeated or wrongly answered");
      }
      if (++answered == 1000) interrupt();
      return absl::OkStatus();
    };
    lookup.plan = [&](const v1::Definition& /*index*/) { return LookupPlan{{1}, sink}; };
    absl::Status status = client_.Lookup(lookup);
    if (status.ok()) {
      EXPECT_EQ(answered, kInputs);
      EXPECT_EQ(read, kInputs + 1);
    }
    return status;
  }

  static BulkLookup Stored() {
    BulkLookup lookup;
    lookup.start.set_index("wide");
    return lookup;
  }

  Replica one_{folder_, "one", ""};
  Replica two_{folder_, "two", ""};
  const Client client_ =
      Client::Connect(one_.address() + "," + two_.address(), {.patience = std::chrono::minutes(2)})
          .value();
};

TEST_F(Replicas, ShareLookupsAndHideADeath) {
  Store(one_);
  Store(two_);
  v1::LookupRequest request;
  request.set_index("wide");
  EXPECT_TRUE(Eventually([&] {
    EXPECT_THAT(client_.Lookup(request), IsOk());
    return one_.Metric(kLookups) > 1 && two_.Metric(kLookups) > 1;
  }));
  one_.Stop(SIGKILL);
  for (int i = 0; i < 20; ++i) EXPECT_THAT(client_.Lookup(request), IsOk());
  EXPECT_THAT(client_.admin().GetIndex("wide"), IsOk());
}

TEST_F(Replicas, AChangeThatWouldReachOnlyOneIsRefused) {
  Store(one_);
  Store(two_);
  folder_.Write("new.csv", "id,name,padding\n0,Tern,\n");
  const std::string both = fmt::format(" --server {},{}", one_.address(), two_.address());
  for (const std::string command :
       {"upsert wide new.csv", "remove wide 0", "rebuild wide", "drop wide",
        "create new --reference new.csv --key id --on name"}) {
    EXPECT_THAT(Refusal(fmt::format("index {}{}", command, both)),
                HasSubstr("would reach only one"));
  }
  for (const std::string& where : {one_.flag(), two_.flag(), both}) {
    EXPECT_EQ(Akin("index list" + where),
              "name,rows,version,problem,entities,decisions\nwide,50,1,,,0\n");
  }
}

TEST(ReplicaNames, SeveralAddressesOfOneFamilyAreSeveralServers) {
  EXPECT_THAT(RequireOneServer("replicas.test:7411"),
              Fails(StatusCode::kFailedPrecondition, "several replicas"));
  EXPECT_THAT(RequireOneServer("dual-stack.test:7411"), IsOk());
}

TEST_F(Replicas, ALookupInAStoredIndexResumes) {
  Store(one_);
  Store(two_);
  EXPECT_THAT(LookUpAll(Stored(), [&] { KillTheBusyOne(); }), IsOk());
  const double rest =
      (one_.Running() ? one_ : two_).Metric(R"(akin_answers_total{verdict="match"})");
  EXPECT_GT(rest, 0);
  EXPECT_LE(rest, kInputs - 1000);
}

TEST_F(Replicas, ALookupInATemporaryIndexResumes) {
  BulkLookup lookup{.reference = Firms(kNames, kNames, kReferencePadding)};
  *lookup.start.mutable_definition() = FirmsDefinition();
  EXPECT_THAT(LookUpAll(lookup, [&] { KillTheBusyOne(); }), IsOk());
}

TEST_F(Replicas, ALookupWaitsForItsOnlyServerToComeBack) {
  Store(one_);
  two_.Stop(SIGKILL);
  std::optional<Replica> again;
  const auto restart = [&] {
    one_.Stop(SIGKILL);
    again.emplace(folder_, "one", "--listen " + one_.address(), Replica::Until::kListening);
  };
  EXPECT_THAT(LookUpAll(Stored(), restart), IsOk());
}

TEST_F(Replicas, ALookupDoesNotResumeInADifferentIndex) {
  v1::Definition other = FirmsDefinition();
  other.mutable_columns(0)->set_exact(true);
  Store(one_);
  Store(two_, other);
  EXPECT_THAT(LookUpAll(Stored(), [&] { KillTheBusyOne(); }),
              Fails(StatusCode::kFailedPrecondition, "same definition"));
}

TEST_F(Replicas, AOneToOneLookupSendsAllOfItsInputsAgain) {
  // Two inputs want each row. If only the unanswered were sent again, some rows would go twice.
  constexpr int kRows = 3000;
  BulkLookup lookup{.reference = Firms(kRows, kRows, 4 * kReferencePadding),
                    .inputs = Firms(2 * kRows, kRows, kInputPadding)};
  *lookup.start.mutable_definition() = FirmsDefinition();
  lookup.start.mutable_options()->set_one_to_one(true);
  int answered = 0;
  std::multiset<std::string> given;
  const auto sink = [&](Cells input, const v1::Answer& answer) {
    if (input[0] != std::to_string(answered++)) return absl::DataLossError("a row is out of place");
    if (answer.matches().empty()) return absl::OkStatus();
    given.insert(answer.matches(0).row(0));
    if (given.size() != 100) return absl::OkStatus();
    EXPECT_EQ(one_.RunningBulkCalls() + two_.RunningBulkCalls(), 1);
    KillTheBusyOne();
    return absl::OkStatus();
  };
  lookup.plan = [&](const v1::Definition& /*index*/) { return LookupPlan{{1}, sink}; };
  EXPECT_THAT(client_.Lookup(lookup), IsOk());
  EXPECT_EQ(answered, 2 * kRows);
  EXPECT_EQ(given.size(), kRows);
  EXPECT_EQ(std::ranges::adjacent_find(given), given.end());
  EXPECT_GT((one_.Running() ? one_ : two_).Metric(R"(akin_answers_total{verdict="none"})"), 0);
}

TEST_F(Replicas, AGroupingStartsAgain) {
  v1::GroupRequest::Start start;
  *start.mutable_definition() = FirmsDefinition();
  start.mutable_options()->set_threshold(1);
  int read = 0;
  const RowSource rows = [&, firms = Firms(kInputs, kNames, kInputPadding)] {
    if (++read == kInputs / 2) {
      EXPECT_TRUE(
          Eventually([&] { return one_.RunningBulkCalls() + two_.RunningBulkCalls() > 0; }));
      KillTheBusyOne();
    }
    return firms();
  };
  int members = 0;
  const auto check = [&](Cells row, Cells canonical, const v1::Member& /*member*/) {
    const bool right = row[0] == std::to_string(members++) && row[1] == canonical[1];
    return right ? absl::OkStatus() : absl::DataLossError("a row is out of place");
  };
  EXPECT_THAT(client_.Group(start, rows, {.member = check}), IsOk());
  EXPECT_EQ(members, kInputs);
}

using Stopping = ServeTest;

TEST_F(Stopping, ADrainingServerIsNotServingButFinishesItsCalls) {
  Replica server(folder_, "data", "--drain-seconds 3600");
  const Client client = Client::Connect(server.address()).value();
  StalledLookup running(client);
  ASSERT_EQ(kill(server.pid(), SIGTERM), 0);
  ASSERT_TRUE(server.AwaitLog("stopping"));
  EXPECT_THAT(Refusal("health" + server.flag()), HasSubstr("NOT_SERVING"));
  EXPECT_THAT(Refusal("health --server " + server.Port("health")), HasSubstr("NOT_SERVING"));
  EXPECT_THAT(Refusal("lookup orders.csv --index firms" + server.flag()), HasSubstr("NOT_SERVING"));
  EXPECT_EQ(server.Metric("akin_ready"), 0);
  EXPECT_THAT(client.admin().GetIndex("firms"), IsOk());
  EXPECT_THAT(running.Finish(), IsOk());
}

}  // namespace
}  // namespace akin
