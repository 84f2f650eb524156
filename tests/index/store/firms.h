// An invented table for the store's tests, and a plain map to hold it against.

#ifndef AKIN_TESTS_INDEX_STORE_FIRMS_H_
#define AKIN_TESTS_INDEX_STORE_FIRMS_H_

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "index/store/store.h"
#include "tests/support.h"

namespace akin {

inline constexpr const char* kRows = "indexes/firms/rows.db";
inline constexpr const char* kTokens = "indexes/firms/tokens";

// Names by key.
using Table = std::map<std::string, std::string>;

// Entities by key.
using Ids = std::map<std::string, EntityId>;

// An index with fewer rows is built afresh at each change, and so never has any pending.
inline constexpr int kLarge = 1100;

Definition Firms();
// The same, with entities.
Definition GroupedFirms();
// Two words. Equal seeds give equal names.
std::string NameFrom(unsigned seed);
// The keys are "0", "1"...
Table Invent(int count, unsigned seed = 0);
Rows RowsOf(const Table& table);
Batch BatchOf(const Table& upserts, std::vector<std::string> removals = {});
// What `batch` makes of `table`.
Table After(Table table, const Batch& batch);

// Fails the test if a key is there twice.
Table ContentsOf(const Store::Version& version);
Ids IdsOf(const Store::Version& version);
std::vector<EntityEvent> LogOf(const Store::Version& version, uint64_t since = 0);
// The key of the best match, or "".
std::string KeyFor(const Store::Version& version, const std::string& name);
// Every row and score that a lookup of each of `table`'s first names, misspelt, gives.
std::string AnswersOf(const Index& index, const Table& table);

// A store with no index in it.
class StoreFixture : public testing::Test {
 protected:
  StoreFixture() { Reopen(); }

  void Reopen(Store::Access access = Store::Access::kWrite);

  // These are all about the index "firms".
  void Create(const Table& table);
  Store::Version Get() { return store_->Get("firms").value(); }
  Table Contents() { return ContentsOf(Get()); }
  Manifest Describe() { return store_->Describe("firms").value(); }
  Store::RebuildLock Begin() { return store_->BeginRebuild("firms").value(); }
  absl::StatusOr<Manifest> Rebuild(RebuildPlan plan = {}, const Work& work = {});
  absl::StatusOr<Decided> Decide(Decision::Type type, const std::string& key,
                                 const std::string& other_key);
  // Writes a backup to a file in the test's folder, and gives its path.
  std::string BackUp();
  // Changes the SQLite file behind the store's back.
  void Tamper(const std::string& sql);
  // Puts a file of an earlier release in its place.
  void InstallFixture(const std::string& file);

  Scratch folder_;
  StoreOptions options_;
  std::unique_ptr<Store> store_;
};

}  // namespace akin

#endif  // AKIN_TESTS_INDEX_STORE_FIRMS_H_
