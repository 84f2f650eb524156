// A serving store under many threads. It is meant for ThreadSanitizer too.

#include <array>
#include <atomic>
#include <chrono>
#include <thread>

#include "tests/index/store/firms.h"

namespace akin {
namespace {

using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""h;

// The test's own time limit ends a wait that is in vain.
void Await(const std::function<bool()>& condition) {
  while (!condition()) std::this_thread::sleep_for(5ms);
}

class ConcurrencyTest : public StoreFixture {
 protected:
  void Serve(uint64_t compact_at, std::chrono::milliseconds quiet) {
    options_ = {compact_at, quiet, 2,
                [](const std::string&, const absl::Status& status) { ADD_FAILURE() << status; }};
    Reopen(Store::Access::kServe);
    Create(table_);
  }

  Table table_ = Invent(kLarge);
};

TEST_F(ConcurrencyTest, AQuietIndexComesToAnswerAsAFreshBuildDoes) {
  Serve(1000, 1ms);
  const Batch batch = BatchOf(Invent(10, 1), {"11"});
  ASSERT_THAT(store_->Apply("firms", batch), IsOk());
  table_ = After(table_, batch);
  Await([&] { return Describe().pending() == 0; });
  EXPECT_EQ(Get().number, 2);
  EXPECT_EQ(AnswersOf(*Get().index, table_),
            AnswersOf(*Index::Build(Firms(), RowsOf(table_)).value(), table_));
}

TEST_F(ConcurrencyTest, AFastWriterIsHeldBack) {
  Serve(20, 1h);
  for (int i = 1; i <= 12; ++i) {
    const Applied applied = store_->Apply("firms", BatchOf(Invent(40, i))).value();
    EXPECT_LT(applied.manifest.pending(), 4 * 20 + 40);
  }
  Await([&] { return Describe().pending() == 0; });
}

TEST_F(ConcurrencyTest, TheLastReaderDoesNotFreeAnOldVersion) {
  Serve(1000, 1h);
  Store::Version held = Get();
  const std::weak_ptr<const Index> old = held.index;
  ASSERT_THAT(Rebuild(), IsOk());
  EXPECT_GT(old.use_count(), 1);
  held = {};
  Await([&] { return old.expired(); });
}

TEST_F(ConcurrencyTest, EverythingAtOnce) {
  constexpr int kWriters = 2;
  Serve(12, 1ms);
  std::array<Table, kWriters> written;
  std::atomic<int> rebuilds = 0;
  std::atomic<bool> done = false;
  std::vector<std::jthread> threads;
  const auto repeat = [&](const std::function<void()>& action, std::chrono::milliseconds pause) {
    threads.emplace_back([&done, action, pause] {
      for (; !done; std::this_thread::sleep_for(pause)) action();
    });
  };
  for (int writer = 0; writer < kWriters; ++writer) {
    repeat(
        [&, writer, count = 0]() mutable {
          const std::string key = "w" + std::to_string(kWriters * (++count % 40) + writer);
          const std::string name = NameFrom(1'000'000 + kWriters * count + writer);
          ASSERT_THAT(store_->Apply("firms", BatchOf({{key, name}})), IsOk());
          written[writer][key] = name;
          EXPECT_EQ(KeyFor(Get(), name), key);
        },
        1ms);
  }
  repeat(
      [&, last = uint64_t{0}]() mutable {
        const Store::Version version = Get();
        EXPECT_GE(version.number, last);
        last = version.number;
        EXPECT_EQ(KeyFor(version, table_.at("7")), "7");
        EXPECT_GE(Describe().row_count, kLarge);
        EXPECT_GT(store_->BytesOnDisk("firms"), 0);
      },
      2ms);
  repeat([&] { EXPECT_THAT(store_->Compact("firms"), IsOk()); }, 30ms);
  repeat(
      [&] {
        EXPECT_THAT(store_->Verify("firms").value(), testing::IsEmpty());
        EXPECT_THAT(store_->Backup("firms"), IsOk());
        const auto tuned = store_->Calibrate("firms", [](const Index&) { return Calibration(); });
        EXPECT_TRUE(tuned.ok() || absl::IsAborted(tuned.status())) << tuned.status();
      },
      50ms);
  repeat(
      [&] {
        EXPECT_THAT(store_->Create("other", Firms(), {{"1", "a"}}), IsOk());
        EXPECT_THAT(store_->Apply("other", BatchOf({{"2", "b"}})), IsOk());
        EXPECT_THAT(store_->Drop("other"), IsOk());
      },
      20ms);
  repeat(
      [&] {
        EXPECT_THAT(Rebuild(), IsOk());
        ++rebuilds;
      },
      100ms);
  Await([&] { return rebuilds >= 8; });
  done = true;
  threads.clear();

  for (const Table& table : written) table_.insert(table.begin(), table.end());
  EXPECT_EQ(Contents(), table_);
  Reopen();
  EXPECT_EQ(Contents(), table_);
}

}  // namespace
}  // namespace akin
