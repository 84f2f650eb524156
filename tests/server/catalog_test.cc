// The service layer and the catalog under many threads, with no gRPC, so that ThreadSanitizer can
// check their locks.

#include "server/catalog/catalog.h"

#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <functional>
#include <latch>
#include <new>
#include <thread>
#include <vector>

#include "base/out_of_memory.h"
#include "server/service/api_service.h"
#include "tests/support.h"

namespace akin {
namespace {

using absl::StatusCode;
using ::testing::AnyOf;

constexpr int kRows = 40;
constexpr int kRounds = 8;

class CatalogTest : public testing::Test {
 protected:
  CatalogTest() {
    WriteSource(0);
    CatalogOptions options{.data_dir = folder_.Path("data")};
    options.store = {.compact_at = 4, .threads = 2};
    options.sources["depots"].set_table(folder_.Path("depots.csv"));
    catalog_ = IndexCatalog::Open(std::move(options)).value();
    catalog_->Start();
    api_.emplace(Resources{.catalog = catalog_.get(), .metrics = &metrics_, .threads = 2}, tokens_,
                 /*own_user_only=*/false);
    api_->SetLoaded();
  }

  // Every row of one version of the table has that version's number as its stamp.
  void WriteSource(int stamp) const {
    std::string text = "id,name,stamp\n";
    for (int i = 0; i < kRows; ++i) text += fmt::format("{0},Depot {0},{1}\n", i, stamp);
    std::filesystem::rename(folder_.Write("next.csv", text), folder_.Path("depots.csv"));
  }

  // A streaming call of one message.
  template <typename Response, typename Request>
  absl::Status Send(const Request& request) {
    bool sent = false;
    const auto read = [&](Request* message) {
      if (!sent) *message = request;
      return !std::exchange(sent, true);
    };
    return api_->ServeStream<Request, Response>({}, read, [](const Response&) { return true; });
  }

  absl::Status Create() {
    v1::CreateIndexRequest request;
    v1::CreateIndexRequest::Start& start = *request.mutable_start();
    start.set_name("depots");
    start.mutable_source()->set_name("depots");
    start.mutable_upkeep()->set_sync_seconds(1);  // So that it has a worker.
    start.mutable_definition()->set_key("id");
    start.mutable_definition()->set_entities(true);
    start.mutable_definition()->add_columns()->set_name("name");
    return Send<v1::CreateIndexResponse>(request);
  }

  absl::Status UpsertAll(int stamp) {
    v1::ChangeRowsRequest request;
    request.mutable_start()->set_name("depots");
    for (int i = 0; i < kRows; ++i) {
      v1::Row& row = *request.mutable_upserts()->add_rows();
      row.add_values(std::to_string(i));
      row.add_values(fmt::format("Depot {}", i));
      row.add_values(std::to_string(stamp));
    }
    request.mutable_upserts()->set_last(true);
    return Send<v1::ChangeRowsResponse>(request);
  }

  absl::Status Sync(int stamp) {
    WriteSource(stamp);
    v1::SyncIndexRequest request;
    request.mutable_start()->set_name("depots");
    return Send<v1::SyncIndexResponse>(request);
  }

  absl::Status Rebuild() {
    v1::RebuildIndexRequest request;
    request.mutable_start()->set_name("depots");
    return Send<v1::RebuildIndexResponse>(request);
  }

  template <typename Request, typename Response>
  absl::Status CallByName() {
    Request request;
    request.set_name("depots");
    Response response;
    return api_->Serve({}, request, response);
  }

  // The stamp of the version that answers. A lookup that mixes two versions fails the test.
  absl::StatusOr<std::string> LookUpStamp() {
    v1::LookupRequest request;
    request.set_index("depots");
    for (const char* name : {"Depot 0", "Depot 39"}) request.add_rows()->add_values(name);
    v1::LookupResponse response;
    AKIN_RETURN_IF_ERROR(api_->Serve({}, request, response));
    std::vector<std::string> stamps;
    for (const v1::Answer& answer : response.answers()) {
      if (answer.matches().empty()) return absl::InternalError("a row is missing.");
      stamps.push_back(answer.matches(0).row(2));
    }
    EXPECT_EQ(stamps.front(), stamps.back());
    return stamps.front();
  }

  using Step = std::function<absl::Status(int round)>;

  // Runs each writer kRounds times on a thread of its own, while others look up and describe.
  void Race(const std::vector<Step>& writers, const testing::Matcher<StatusCode>& allowed) {
    const auto check = [&](const absl::Status& status) {
      EXPECT_THAT(status.code(), allowed) << status;
    };
    const auto read = [&](const std::stop_token& stop) {
      do {
        check(LookUpStamp().status());
        check(CallByName<v1::GetIndexRequest, v1::GetIndexResponse>());
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      } while (!stop.stop_requested());
    };
    const std::jthread first_reader(read);
    const std::jthread second_reader(read);
    std::vector<std::jthread> threads;
    threads.reserve(writers.size());
    for (const Step& writer : writers) {
      threads.emplace_back([&] {
        for (int round = 1; round <= kRounds; ++round) check(writer(round));
      });
    }
  }

  std::vector<Step> Changes() {
    return {
        [this](int round) { return UpsertAll(100 + round); },
        [this](int round) { return Sync(round); }, [this](int) { return Rebuild(); },
        [this](int) { return CallByName<v1::CompactIndexRequest, v1::CompactIndexResponse>(); }};
  }

  void ExpectSound() {
    ASSERT_THAT(Sync(999), IsOk());
    EXPECT_EQ(LookUpStamp().value_or(""), "999");
    EXPECT_THAT(catalog_->store().Verify("depots").value(), testing::IsEmpty());
    EXPECT_EQ(api_->Running(CallKind::kAdmin) + api_->Running(CallKind::kLookup), 0);
  }

  Scratch folder_;
  Metrics metrics_;
  Tokens tokens_{{}};
  std::unique_ptr<IndexCatalog> catalog_;
  std::optional<ApiService> api_;
};

TEST_F(CatalogTest, LookupsSeeWholeVersionsDuringUpsertsSyncsAndRebuilds) {
  ASSERT_THAT(Create(), IsOk());
  Race(Changes(), StatusCode::kOk);
  ExpectSound();
}

TEST_F(CatalogTest, AnIndexCanBeDroppedAndCreatedUnderItsCallers) {
  ASSERT_THAT(Create(), IsOk());
  std::vector<Step> writers = Changes();
  writers.emplace_back([this](int) {
    EXPECT_THAT((CallByName<v1::DeleteIndexRequest, v1::DeleteIndexResponse>()), IsOk());
    absl::Status created = Create();
    while (absl::IsAborted(created)) created = Create();  // The file changed as it was read.
    EXPECT_THAT(created, IsOk());
    return absl::OkStatus();
  });
  Race(writers, AnyOf(StatusCode::kOk, StatusCode::kNotFound, StatusCode::kAborted));
  ExpectSound();
}

TEST_F(CatalogTest, WithNoTokensOnlyItsOwnUserAndRootAreServed) {
  ApiService api({.catalog = catalog_.get(), .metrics = &metrics_}, tokens_,
                 /*own_user_only=*/true);
  const auto list_as = [&](const absl::StatusOr<uid_t>& user) {
    v1::ListIndexesResponse response;
    return api.Serve({.local_user = [&] { return user; }}, v1::ListIndexesRequest(), response);
  };
  EXPECT_THAT(list_as(geteuid()), IsOk());
  EXPECT_THAT(list_as(0), IsOk());
  EXPECT_THAT(list_as(geteuid() + 1), Fails(StatusCode::kPermissionDenied, "only the user who"));
  EXPECT_THAT(list_as(absl::NotFoundError("")),
              Fails(StatusCode::kPermissionDenied, "cannot tell"));
}

TEST(OutOfMemory, OnAnyThreadOfALoopBecomesAnError) {
  const auto loop = [] {
    std::latch both_running(2);
    return ParallelFor(2, 1, {.threads = 2}, [&](size_t worker, size_t /*begin*/, size_t /*end*/) {
      both_running.arrive_and_wait();
      if (worker == 1) throw std::bad_alloc();
    });
  };
  EXPECT_THAT(CatchOutOfMemory(loop), Fails(StatusCode::kResourceExhausted, "out of memory"));
}

}  // namespace
}  // namespace akin
