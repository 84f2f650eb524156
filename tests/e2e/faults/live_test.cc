// A server keeps answering through rebuilds, a full disk and a neighbour's damage.

#include <atomic>
#include <filesystem>
#include <thread>

#include "tests/e2e/faults/ledger.h"
#include "tests/e2e/process.h"

namespace akin {
namespace {

using absl::StatusCode;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class LiveTest : public CommandTest {
 protected:
  const std::string data_ = folder_.Path("data");
  const Table table_ = Invent(1100);
  const std::string misspelt_ = table_.at("7").substr(1);
};

TEST_F(LiveTest, LookupsRunThroughRebuildsAndUpsertsWithNoFailedCall) {
  const ServerProcess server(data_);
  const Client client = Client::Connect(server.address()).value();
  ASSERT_THAT(CreateIndex(client, "firms", table_), IsOk());
  Ledger ledger(1);
  std::atomic<int> lookups = 0;
  std::atomic<int> changes = 0;
  {
    const std::jthread reader([&](const std::stop_token& stop) {
      for (uint64_t last = 0; !stop.stop_requested(); ++lookups) {
        const absl::StatusOr<Found> found = Find(client, "firms", misspelt_);
        ASSERT_THAT(found, IsOk());
        EXPECT_EQ(found->key, "7");
        EXPECT_GE(found->version, last);
        last = found->version;
      }
    });
    const std::jthread writer([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); ++changes) {
        ASSERT_THAT(ledger.Change(client), IsOk());
        ledger.Audit(client);
      }
    });
    for (int rebuild = 1; rebuild <= 20; ++rebuild) {
      ASSERT_THAT(RebuildIndex(client, "firms"), IsOk());
      ASSERT_TRUE(
          Eventually([&] { return HasFailure() || (lookups >= rebuild && changes >= rebuild); }));
    }
  }
  ledger.Audit(client);
  const v1::Index index = client.admin().GetIndex("firms").value();
  EXPECT_EQ(index.version(), 1 + 20 + changes);
  EXPECT_EQ(index.row_count(), table_.size() + ledger.size());
  // Now that it is quiet, the server compacts it unasked.
  ASSERT_THAT(ledger.Change(client), IsOk());
  EXPECT_TRUE(Eventually([&] { return client.admin().GetIndex("firms")->pending_changes() == 0; }));
  RecordProperty("lookups", lookups);
  RecordProperty("batches", changes);
}

TEST_F(LiveTest, AFullDiskRefusesChangesAndLosesNothing) {
  const auto full = Fails(StatusCode::kResourceExhausted, "Make room");
  const Table too_many = Invent(30'000);
  size_t rows = table_.size();
  Table more;
  {
    const ServerProcess server(data_, {.limits = {{RLIMIT_FSIZE, 1 << 20}}});
    const Client client = Client::Connect(server.address()).value();
    ASSERT_THAT(CreateIndex(client, "firms", table_), IsOk());
    EXPECT_THAT(CreateIndex(client, "large", too_many), full);
    EXPECT_THAT(RebuildIndex(client, "firms", &too_many), full);
    absl::Status status;
    for (; status.ok() && rows < table_.size() + 100; rows += status.ok()) {
      more = {{"k" + std::to_string(rows), NameFrom(rows) + std::string(30'000, ' ')}};
      status = Upsert(client, "firms", more);
    }
    EXPECT_THAT(status, full);
    EXPECT_EQ(Find(client, "firms", misspelt_).value().key, "7");
    EXPECT_EQ(Find(client, "firms", NameFrom(rows)).value().key, "");
    EXPECT_EQ(Find(client, "firms", NameFrom(rows - 1)).value().key,
              "k" + std::to_string(rows - 1));
  }
  EXPECT_THAT(folder_.List("data/indexes"), ElementsAre("firms"));
  const ServerProcess server(data_);
  const Client client = Client::Connect(server.address()).value();
  EXPECT_EQ(client.admin().VerifyIndex("firms").value().index().row_count(), rows);
  EXPECT_THAT(Upsert(client, "firms", more), IsOk());
}

TEST_F(LiveTest, ADamagedIndexStandsBesideServingOnesUntilItIsRestored) {
  {
    const ServerProcess server(data_);
    const Client client = Client::Connect(server.address()).value();
    for (const char* name : {"cut", "flipped", "sound"}) {
      ASSERT_THAT(CreateIndex(client, name, table_), IsOk());
    }
    Akin("index backup cut cut.backup --server " + server.address());
  }
  std::filesystem::resize_file(data_ + "/indexes/cut/rows.db", 20'000);
  std::string tokens = folder_.Read("data/indexes/flipped/tokens");
  tokens[tokens.size() / 2] ^= 4;
  folder_.Write("data/indexes/flipped/tokens", tokens);

  const ServerProcess server(data_);
  const Client client = Client::Connect(server.address()).value();
  EXPECT_THAT(Find(client, "cut", misspelt_), Fails(StatusCode::kDataLoss, "backup"));
  EXPECT_THAT(client.admin().VerifyIndex("cut"), Fails(StatusCode::kDataLoss, "backup"));
  EXPECT_EQ(Find(client, "flipped", misspelt_).value().key, "7");
  // This would kill a server that had the file mapped.
  std::filesystem::resize_file(data_ + "/indexes/sound/tokens", 0);
  EXPECT_EQ(Find(client, "sound", misspelt_).value().key, "7");
  EXPECT_EQ(client.admin().VerifyIndex("sound").value().repairs_size(), 1);

  Akin("index restore cut cut.backup --replace --server " + server.address());
  EXPECT_EQ(Find(client, "cut", misspelt_).value().key, "7");
}

TEST_F(LiveTest, ASecondProcessCannotWriteTheDirectory) {
  const ServerProcess server(data_);
  EXPECT_THAT(
      Refusal("index create firms --reference firms.csv --key id --on name --data-dir data"),
      HasSubstr("in use by another akin process"));
  Process second({.arguments = {"serve", "--data-dir", data_, "--listen", "127.0.0.1:0"}});
  EXPECT_NE(second.Wait(), 0);
  EXPECT_THAT(second.log(), HasSubstr("in use by another akin process"));
}

}  // namespace
}  // namespace akin
