// A server that is killed at any moment loses no change that it has acknowledged.

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <functional>
#include <thread>
#include <vector>

#include "grpcpp/create_channel.h"
#include "tests/e2e/faults/ledger.h"
#include "tests/e2e/process.h"

namespace akin {
namespace {

constexpr int kKillsBeforeAiming = 10;

// The parameter is the number of rows that never change. An index of over 1,000 keeps its changes
// apart until it is compacted; a smaller one is quick enough for kills to land in every step.
class KillTest : public testing::TestWithParam<int> {
 protected:
  void Audit(const Client& client) {
    for (Ledger& ledger : ledgers_) ledger.Audit(client);
    EXPECT_EQ(client.admin().GetIndex("firms").value().row_count(),
              GetParam() + ledgers_[0].size() + ledgers_[1].size());
  }

  bool HasDraft() const { return folder_.List("indexes").size() > 1; }

  // At a random moment or, with `aim_at_draft`, as soon as a rebuild is seen to have a draft.
  void KillUnderLoad(ServerProcess& server, const Client& client, bool aim_at_draft) {
    std::atomic<bool> doomed = false;
    std::atomic<int> changes = 0;
    std::vector<std::jthread> threads;
    const auto repeat = [&](const std::function<absl::Status()>& call) {
      threads.emplace_back([&doomed, call] {
        absl::Status status;
        while (status.ok() && !doomed) status = call();
        EXPECT_TRUE(doomed) << status;
      });
    };
    for (Ledger& ledger : ledgers_) {
      repeat([&, writer = &ledger] {
        absl::Status status = writer->Change(client);
        ++changes;
        return status;
      });
    }
    const unsigned chores = random_();
    if (aim_at_draft || (chores & 1) != 0)
      repeat([&] { return Count(RebuildIndex(client, "firms"), rebuilds_); });
    if (chores & 2) {
      repeat([&] { return Count(client.admin().CompactIndex("firms").status(), compactions_); });
    }
    const int wanted = 1 + random_() % 6;
    EXPECT_TRUE(Eventually([&] { return changes >= wanted; }));
    std::this_thread::sleep_for(std::chrono::microseconds(random_() % 20'000));
    if (aim_at_draft) {
      EXPECT_TRUE(Eventually([&] { return HasDraft(); }));
    }
    doomed = true;
    server.Stop(SIGKILL);
  }

  static absl::Status Count(absl::Status status, int& successes) {
    successes += status.ok();
    return status;
  }

  Scratch folder_;
  std::mt19937 random_{static_cast<unsigned>(GetParam())};
  std::array<Ledger, 2> ledgers_ = {Ledger(1), Ledger(2)};
  int rebuilds_ = 0;
  int compactions_ = 0;
};

TEST_P(KillTest, LosesNoAcknowledgedChange) {
  int in_commit = 0;
  int in_draft = 0;
  for (int kill = 0; kill < kKillsPerTest && !HasFailure(); ++kill) {
    if (kill >= LeastKills() && in_commit > 0 && in_draft > 0) break;
    SCOPED_TRACE(kill);
    ServerProcess server(folder_.Path());
    // On a channel of its own, a client does not wait to try a dead server again.
    const Client client(grpc::CreateChannel(server.address(), grpc::InsecureChannelCredentials()));
    if (kill == 0) {
      ASSERT_THAT(CreateIndex(client, "firms", Invent(GetParam())), IsOk());
    }
    Audit(client);
    // A slow server seldom gets as far as a draft before a random kill.
    KillUnderLoad(server, client, kill >= kKillsBeforeAiming && in_draft == 0);
    in_commit += folder_.List("indexes/firms").contains("rows.db-journal");
    in_draft += HasDraft();
  }
  const ServerProcess server(folder_.Path());
  const Client client = Client::Connect(server.address()).value();
  Audit(client);
  EXPECT_THAT(client.admin().VerifyIndex("firms"), IsOk());
  EXPECT_GT(in_commit, 0);
  EXPECT_GT(in_draft, 0);
  RecordProperty("batches", ledgers_[0].acknowledged() + ledgers_[1].acknowledged());
  RecordProperty("rebuilds", rebuilds_);
  RecordProperty("compactions", compactions_);
  RecordProperty("kills_in_a_commit", in_commit);
  RecordProperty("kills_in_a_draft", in_draft);
}

INSTANTIATE_TEST_SUITE_P(Rows, KillTest, testing::Values(10, 1100));

}  // namespace
}  // namespace akin
