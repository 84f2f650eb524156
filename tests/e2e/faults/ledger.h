// Changes an index through the client, and keeps its own account of what the index must hold.

#ifndef AKIN_TESTS_E2E_FAULTS_LEDGER_H_
#define AKIN_TESTS_E2E_FAULTS_LEDGER_H_

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "client/client.h"

namespace akin {

// Names by key.
using Table = std::map<std::string, std::string>;

inline constexpr int kKillsPerTest = 100;
// The sanitizer run asks for fewer, since its server is slow to start.
int LeastKills();

// Equal seeds give equal names.
std::string NameFrom(unsigned seed);
// The keys are "0", "1"...
Table Invent(int count);
// `table` must outlive it.
RowSource RowsOf(const Table& table);

absl::Status CreateIndex(const Client& client, const std::string& index, const Table& table,
                         bool entities = false);
// From the stored rows, if `table` is null.
absl::Status RebuildIndex(const Client& client, const std::string& index,
                          const Table* table = nullptr);
absl::Status Upsert(const Client& client, const std::string& index, const Table& table,
                    const std::vector<std::string>& removals = {});

struct Found {
  // Empty if nothing matches.
  std::string key;
  uint64_t version = 0;
};
absl::StatusOr<Found> Find(const Client& client, const std::string& index, const std::string& name);

// The sole writer of a few keys of the index "firms". For one thread at a time.
class Ledger {
 public:
  // Ledgers with different numbers share no key and no name.
  explicit Ledger(unsigned number) : number_(number), random_(number) {}

  // Sends a batch of upserts and removals. After a failure, call Audit() before the next.
  absl::Status Change(const Client& client);

  // Expects lookups to find each acknowledged change, and all or none of a batch that failed.
  void Audit(const Client& client);

  size_t size() const { return rows_.size(); }
  int acknowledged() const { return acknowledged_; }

 private:
  std::string Key(unsigned i) const;

  unsigned number_;
  std::mt19937 random_;
  Table rows_;
  // What the rows are if the last batch took effect.
  Table perhaps_;
  unsigned names_ = 0;
  int acknowledged_ = 0;
  uint64_t version_ = 0;
};

}  // namespace akin

#endif  // AKIN_TESTS_E2E_FAULTS_LEDGER_H_
