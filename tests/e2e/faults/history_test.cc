// The promises of entities hold in a real server that is killed in the middle of its calls.

#include "tests/index/store/history.h"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <future>
#include <optional>
#include <sstream>
#include <thread>

#include "grpcpp/create_channel.h"
#include "tests/e2e/faults/ledger.h"
#include "tests/e2e/process.h"

namespace akin {
namespace {

class ServerHistoryTest : public testing::Test, public IndexUnderTest {
 protected:
  void SetUp() override {
    Start();
    ASSERT_THAT(CreateIndex(*client_, "firms", Invent(60), /*entities=*/true), IsOk());
  }

  void Start() {
    server_.emplace(folder_.Path());
    // On a channel of its own, a client does not wait to try a dead server again.
    client_.emplace(grpc::CreateChannel(server_->address(), grpc::InsecureChannelCredentials()));
  }

  Snapshot Read(uint64_t since) override {
    Snapshot snapshot;
    ReadRows(snapshot);
    ReadDecisions(snapshot);
    ReadEvents(since, snapshot);
    return snapshot;
  }

  absl::Status Change(const Table& upserts, const std::vector<std::string>& removals) override {
    return Upsert(*client_, "firms", upserts, removals);
  }

  absl::Status Decide(const Decision& decision) override {
    v1::DecideRequest::Start start;
    start.set_name("firms");
    start.set_who(decision.who);
    v1::Decision message;
    message.set_type(static_cast<v1::Decision::Type>(decision.type));
    message.set_key(decision.key);
    message.set_other_key(decision.other_key);
    return client_->entities().Decide(start, {&message, 1}).status();
  }

  absl::Status Rebuild(const std::function<void()>& meanwhile) override {
    std::future<absl::Status> rebuilt =
        std::async(std::launch::async, [&] { return RebuildIndex(*client_, "firms"); });
    meanwhile();
    return rebuilt.get();
  }

  void BackUp() override {
    backup_.clear();
    const auto append = [&](std::string_view part) {
      backup_ += part;
      return absl::OkStatus();
    };
    ASSERT_THAT(client_->admin().BackUpIndex("firms", append), IsOk());
  }

  absl::Status Restore() override {
    v1::RestoreIndexRequest::Start start;
    start.set_name("firms");
    start.set_replace(true);
    std::istringstream backup(backup_);
    return client_->admin().RestoreIndex(start, backup).status();
  }

  // Half of the kills wait for a journal or a draft, since chance alone seldom finds one.
  absl::Status Kill(const std::function<absl::Status()>& call, unsigned dice) override {
    std::future<absl::Status> called = std::async(std::launch::async, call);
    if (dice % 2 == 0) {
      called.wait_for(std::chrono::microseconds(dice / 2 % 8000));
    } else {
      while (!IsWriting() &&
             called.wait_for(std::chrono::microseconds(20)) != std::future_status::ready) {
      }
    }
    server_->Stop(SIGKILL);
    kills_while_writing_ += IsWriting() ? 1 : 0;
    absl::Status status = called.get();
    Start();
    return status;
  }

  bool IsWriting() const {
    return folder_.List("indexes").size() > 1 ||
           folder_.List("indexes/firms").contains("rows.db-journal");
  }

  void ReadRows(Snapshot& snapshot) const {
    v1::ListEntitiesRequest request;
    request.set_name("firms");
    const auto take = [&](const v1::ListEntitiesResponse& part) {
      snapshot.version = std::max(snapshot.version, part.version());
      for (const v1::EntityRow& member : part.rows()) {
        snapshot.facts.rows[member.row().values(0)] = member.row().values(1);
        snapshot.ids[member.row().values(0)] = member.entity();
      }
      return absl::OkStatus();
    };
    ASSERT_THAT(client_->entities().ListEntities(request, take), IsOk());
  }

  void ReadDecisions(Snapshot& snapshot) const {
    v1::ListDecisionsRequest request;
    request.set_name("firms");
    const auto take = [&](const v1::ListDecisionsResponse& part) {
      for (const v1::Decision& decision : part.decisions()) {
        snapshot.facts.decisions[std::minmax(decision.key(), decision.other_key())] =
            decision.type() == v1::Decision::TYPE_SAME;
      }
      return absl::OkStatus();
    };
    ASSERT_THAT(client_->entities().ListDecisions(request, take), IsOk());
  }

  void ReadEvents(uint64_t since, Snapshot& snapshot) const {
    v1::ListEventsRequest request;
    request.set_name("firms");
    request.set_since(since);
    const auto take = [&](const v1::ListEventsResponse& part) {
      for (const v1::Event& event : part.events()) {
        // A rebuild may have ended since the rows were read.
        if (event.version() > snapshot.version) continue;
        snapshot.events.push_back({event.version(), static_cast<EntityEvent::Type>(event.type()),
                                   event.key(), event.entity(), event.former_entity()});
      }
      return absl::OkStatus();
    };
    ASSERT_THAT(client_->entities().ListEvents(request, take), IsOk());
  }

  Scratch folder_;
  std::optional<ServerProcess> server_;
  std::optional<Client> client_;
  std::string backup_;
  int kills_while_writing_ = 0;
};

TEST_F(ServerHistoryTest, KeepsDecisionsChangesAndIds) {
  // About one step in four is killed.
  const int least_steps = 2 * LeastKills();
  constexpr int kMostSteps = 1000;
  History history(*this, 1);
  for (int step = 0; step < kMostSteps && !HasFailure(); ++step) {
    if (step >= least_steps && kills_while_writing_ > 0 && history.counts().restores > 0) break;
    history.Step();
  }
  EXPECT_THAT(client_->admin().VerifyIndex("firms"), IsOk());
  EXPECT_GT(kills_while_writing_, 0);
  RecordProperty("kills_while_writing", kills_while_writing_);
  RecordProperty("kills_that_undid", history.counts().kills_that_undid);
}

}  // namespace
}  // namespace akin
