// A failure at each file operation leaves an index wholly old or wholly new.

#include <algorithm>
#include <filesystem>
#include <optional>
#include <tuple>

#include "tests/index/store/faulty_disk.h"
#include "tests/index/store/firms.h"

namespace akin {
namespace {

namespace fs = std::filesystem;
using absl::StatusCode;
using ::testing::AnyOf;
using ::testing::IsEmpty;

enum class Operation : uint8_t {
  kCreate,
  kUpsert,
  kDecide,
  kUpgrade,
  kCompact,
  kRebuild,
  kRestore,
  kDrop
};

// The rows with their entities, and the rest under keys of its own. Empty if there is no index.
Table StateOf(Store& store) {
  const absl::StatusOr<Store::Version> version = store.Get("firms");
  if (absl::IsNotFound(version.status())) return {};
  Table state = ContentsOf(version.value());
  for (const auto& [key, entity] : IdsOf(*version)) state[key] += " in " + std::to_string(entity);
  state["events"] = std::to_string(LogOf(*version).size());
  state["decisions"] = std::to_string(version->resolution.Decisions().size());
  state["position"] = store.Describe("firms").value().source.position;
  return state;
}

class FaultTest : public StoreFixture {
 protected:
  // Leaves changes pending.
  void Prepare(Operation operation) {
    store_.reset();
    fs::remove_all(folder_.Path("indexes"));
    Reopen();
    if (operation == Operation::kCreate) return;
    if (operation == Operation::kUpgrade) {
      InstallFixture("format-1.db");
      ASSERT_THAT(store_->Get("firms"), IsOk());  // It writes the token file.
      return;
    }
    ASSERT_THAT(store_->Create("firms", GroupedFirms(), RowsOf(Invent(6))), IsOk());
    if (operation == Operation::kRestore) BackUp();
    ASSERT_THAT(store_->Apply("firms", BatchOf(Invent(2, 1), {"5"})), IsOk());
  }

  // A rebuild takes its lock, and a change, before the disk fails.
  std::function<absl::Status()> Start(Operation operation) {
    const Source source = {"", "moved"};
    switch (operation) {
      case Operation::kCreate:
        return [=, this] {
          return store_->Create("firms", GroupedFirms(), {{"1", "a"}}, {}, source).status();
        };
      case Operation::kUpsert:
        return [=, this] {
          return store_->Apply("firms", {{}, {{"1", "a"}, {"9", "b"}}, {"2"}, false, false, source})
              .status();
        };
      case Operation::kDecide:
        return [this] { return Decide(Decision::Type::kSame, "1", "3").status(); };
      case Operation::kUpgrade:
        return [this] {
          const Decision decision{Decision::Type::kSame, "", {"birds", "Ely"}, "1"};
          return store_->Decide("firms", {&decision, 1}, false).status();
        };
      case Operation::kCompact:
        return [this] { return store_->Compact("firms").status(); };
      case Operation::kRebuild:
        rebuild_lock_ = Begin();
        EXPECT_THAT(store_->Apply("firms", BatchOf({{"8", "meanwhile"}})), IsOk());
        return [=, this] {
          return store_->Rebuild(std::move(rebuild_lock_), {{}, Rows{{"1", "a"}}, source}).status();
        };
      case Operation::kRestore:
        return [this] { return store_->Restore("firms", folder_.Path("backup"), true).status(); };
      case Operation::kDrop:
        return [this] { return store_->Drop("firms"); };
    }
    return {};
  }

  Store::RebuildLock rebuild_lock_;
};

class EachOperationTest : public FaultTest,
                          public testing::WithParamInterface<std::tuple<Operation, Fault>> {};

TEST_P(EachOperationTest, LeavesTheOldVersionOrTheNew) {
  const auto [operation, fault] = GetParam();
  Prepare(operation);
  auto run = Start(operation);
  const Table before = StateOf(*store_);
  std::optional<FaultyDisk> disk(std::in_place, fault, SIZE_MAX);
  ASSERT_THAT(run(), IsOk());
  const std::vector<std::string_view> calls = disk->calls();
  disk.reset();
  const Table after = StateOf(*store_);
  if (operation != Operation::kDrop) {
    // SQLite's calls are seen, and a sync follows the last that changes anything for good.
    EXPECT_THAT(calls, testing::IsSupersetOf({"open64", "pread64", "pwrite64"}));
    const auto last = std::find_if(calls.rbegin(), calls.rend(), [](std::string_view call) {
      return call.ends_with("sync") || call == "pwrite64" || call == "rename";
    });
    EXPECT_TRUE(last->ends_with("sync"));
  }

  int failures = 0;
  for (size_t spared = 0; spared < calls.size() && !HasFailure(); ++spared) {
    Prepare(operation);
    run = Start(operation);
    disk.emplace(fault, spared);
    const absl::Status status = run();
    disk.reset();
    SCOPED_TRACE(testing::Message() << spared << " " << calls[spared] << ": " << status);
    failures += !status.ok();
    EXPECT_NE(status.code(), StatusCode::kDataLoss);
    if (fault == Fault::kFull) {
      EXPECT_THAT(status.code(), AnyOf(StatusCode::kOk, StatusCode::kResourceExhausted));
    }
    const auto whole = AnyOf(after, status.ok() ? after : before);

    const Scratch copy;
    fs::copy(folder_.Path("indexes"), copy.Path("indexes"), fs::copy_options::recursive);
    const auto restarted = Store::Open(copy.Path(), Store::Access::kWrite).value();
    const Table found = StateOf(*restarted);
    EXPECT_THAT(found, whole);
    EXPECT_EQ(copy.List("indexes").size(), found.empty() ? 0 : 1);
    if (!found.empty()) {
      EXPECT_THAT(restarted->Verify("firms").value(), IsEmpty());
    }

    const Table serving = StateOf(*store_);
    EXPECT_THAT(serving, whole);
    if (serving != after || operation == Operation::kCompact) {
      const absl::Status retried = Start(operation)();
      EXPECT_TRUE(retried.ok()) << retried;
    }
    EXPECT_EQ(StateOf(*store_), after);
    Reopen();
    EXPECT_EQ(StateOf(*store_), after);
  }
  EXPECT_GT(failures, 0);
}

INSTANTIATE_TEST_SUITE_P(
    Faults, EachOperationTest,
    testing::Combine(testing::Values(Operation::kCreate, Operation::kUpsert, Operation::kDecide,
                                     Operation::kUpgrade, Operation::kCompact, Operation::kRebuild,
                                     Operation::kRestore, Operation::kDrop),
                     testing::Values(Fault::kGlitch, Fault::kFull, Fault::kDeath)));

TEST_F(FaultTest, AFullDiskStopsChangesButNotAStartOrALookup) {
  Prepare(Operation::kUpsert);
  const Table before = Contents();
  fs::remove(folder_.Path(kTokens));
  Reopen(Store::Access::kServe);
  std::optional<FaultyDisk> disk(std::in_place, Fault::kFull, 0);
  const absl::Status changed = store_->Apply("firms", BatchOf({{"9", "a"}})).status();
  const absl::StatusOr<Store::Version> version = store_->Get("firms");
  disk.reset();
  EXPECT_THAT(changed, Fails(StatusCode::kResourceExhausted, "Make room"));
  EXPECT_EQ(ContentsOf(version.value()), before);
}

TEST_F(FaultTest, ABackupNeedsNoRoomOnTheDisk) {
  Prepare(Operation::kUpsert);
  std::optional<FaultyDisk> disk(std::in_place, Fault::kFull, 0);
  const absl::StatusOr<IndexBackup> backup = store_->Backup("firms");
  disk.reset();
  ASSERT_THAT(backup, IsOk());
  ASSERT_THAT(store_->Restore("copy", folder_.Write("backup", backup->file->Take(SIZE_MAX)), false),
              IsOk());
  EXPECT_EQ(ContentsOf(store_->Get("copy").value()), Contents());
}

}  // namespace
}  // namespace akin
