// What a program can ask of a server, and the command cannot.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/client.h"
#include "tests/e2e/index/birds.h"

namespace akin {
namespace {

using absl::StatusCode;

RowSource OneRow(std::vector<std::string_view> row) {
  return [row = std::move(row), sent = false]() mutable -> absl::StatusOr<Cells> {
    return std::exchange(sent, true) ? Cells() : Cells(row);
  };
}

class AdminApi : public BirdsTest {
 protected:
  AdminApi() {
    folder_.Write("birds.csv", "id,name\n1,Tern\n2,Heron\n");
    Akin(Create("birds.csv") + At(server_));
    rebuild_.set_name("birds");
    change_.set_name("birds");
  }

  const ServerProcess server_{folder_.Path("data")};
  const AdminClient admin_ = Client::Connect(server_.address()).value().admin();
  v1::RebuildIndexRequest::Start rebuild_;
  v1::ChangeRowsRequest::Start change_;
};

TEST_F(AdminApi, AServerReadsNoTableThatACallerChooses) {
  v1::Source source;
  source.set_table(folder_.Path("birds.csv"));
  v1::CreateIndexRequest::Start create;
  create.set_name("more");
  *create.mutable_definition() = admin_.GetIndex("birds").value().definition();
  *create.mutable_source() = source;
  v1::SyncIndexRequest::Start sync;
  sync.set_name("birds");
  *sync.mutable_source() = source;
  *rebuild_.mutable_source() = source;
  const auto denied = Fails(StatusCode::kPermissionDenied, "its configuration names");
  EXPECT_THAT(admin_.CreateIndex(create), denied);
  EXPECT_THAT(admin_.SyncIndex(sync), denied);
  EXPECT_THAT(admin_.RebuildIndex(rebuild_), denied);
}

TEST_F(AdminApi, OneBatchUpsertsAndRemoves) {
  const std::vector<std::string> removals = {"1"};
  EXPECT_THAT(admin_.ChangeRows(change_, OneRow({" ", "Tern"}), removals),
              Fails(StatusCode::kInvalidArgument, "blank"));
  EXPECT_EQ(Birds(At(server_)), "Tern=1 Heron=2");
  EXPECT_EQ(admin_.ChangeRows(change_, OneRow({"7", "Tern"}), removals).value().index().version(),
            2);
  EXPECT_EQ(Birds(At(server_)), "Tern=7 Heron=2");
}

TEST_F(AdminApi, ARebuildStreamsItsStages) {
  std::vector<v1::Progress::Stage> stages;
  const auto note = [&](const v1::Progress& progress) {
    if (stages.empty() || stages.back() != progress.stage()) stages.push_back(progress.stage());
    return absl::OkStatus();
  };
  EXPECT_EQ(admin_.RebuildIndex(rebuild_, {}, note).value().index().version(), 2);
  EXPECT_THAT(stages,
              testing::ElementsAre(v1::Progress::STAGE_READING, v1::Progress::STAGE_STORING,
                                   v1::Progress::STAGE_INDEXING, v1::Progress::STAGE_PUBLISHING));
}

TEST_F(AdminApi, ARebuildFromNewRowsKeepsWhatChangesMeanwhile) {
  // Enough rows for the upsert to arrive while they are indexed.
  std::string key;
  std::vector<std::string_view> row;
  const auto rows = [&, count = 0]() mutable -> absl::StatusOr<Cells> {
    key = fmt::format("w{}", ++count);
    row = {key, key};
    return count > 10'000 ? Cells() : Cells(row);
  };
  const auto upsert_once = [&, done = false](const v1::Progress& /*progress*/) mutable {
    if (std::exchange(done, true)) return absl::OkStatus();
    return admin_.ChangeRows(change_, OneRow({"4", "Gannet"})).status();
  };
  rebuild_.set_replace_rows(true);
  EXPECT_THAT(admin_.RebuildIndex(rebuild_, rows, upsert_once), IsOk());
  EXPECT_EQ(Birds(At(server_)), "Gannet=4");
}

}  // namespace
}  // namespace akin
