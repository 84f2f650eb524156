// Random work on an index with entities, held against an account of what it must then hold.

#ifndef AKIN_TESTS_INDEX_STORE_HISTORY_H_
#define AKIN_TESTS_INDEX_STORE_HISTORY_H_

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "index/entities/types.h"

namespace akin {

// Names by key.
using Table = std::map<std::string, std::string>;
// Entities by key.
using Ids = std::map<std::string, EntityId>;

// What callers have stored.
struct Facts {
  Table rows;
  // Whether they are the same, for two keys in their order.
  std::map<std::pair<std::string, std::string>, bool> decisions;

  bool operator==(const Facts&) const = default;
};

// One version, as a caller reads it.
struct Snapshot {
  uint64_t version = 0;
  Facts facts;
  Ids ids;
  // Those after the version that was asked for.
  std::vector<EntityEvent> events;
};

// An index with entities and the columns "id" and "name": in a Store, or behind a server.
class IndexUnderTest {
 public:
  virtual ~IndexUnderTest() = default;

  virtual Snapshot Read(uint64_t since) = 0;
  virtual absl::Status Change(const Table& upserts, const std::vector<std::string>& removals) = 0;
  virtual absl::Status Decide(const Decision& decision) = 0;
  // Calls `meanwhile`, on this thread, while the rebuild is under way.
  virtual absl::Status Rebuild(const std::function<void()>& meanwhile) = 0;
  virtual void BackUp() = 0;
  // In place of the index, from the last backup.
  virtual absl::Status Restore() = 0;
  // Kills the index's process at some point of `call`, which `dice` picks, and starts it again.
  virtual absl::Status Kill(const std::function<absl::Status()>& call, unsigned dice) = 0;
};

class History {
 public:
  // How often each thing came about, so that a test can tell that it covered them.
  struct Counts {
    int kills_that_undid = 0;
    int refusals = 0;
    int restores = 0;
    std::map<EntityEvent::Type, int> events;
  };

  // It changes only rows of its own, whose keys start with "k".
  History(IndexUnderTest& index, unsigned seed);

  // Upserts, removes, decides, rebuilds, backs up or restores, and is sometimes killed. Fails the
  // test if a decision is broken, a change is lost, an id is reused or the log does not explain.
  void Step();

  const Counts& counts() const { return counts_; }

 private:
  // A call, and the facts if it takes effect.
  struct Action {
    std::function<absl::Status()> call;
    Facts after;
    bool contradicts = false;
    bool restores = false;
  };

  std::string AnyKey();
  std::string AnyName();
  Action Change();
  Action Decide();
  void Take(const Action& action, bool is_killed);

  // `restored` are the ids of a backup that may have come back.
  void Audit(const Facts& perhaps, const Ids* restored);
  void FollowLog(const std::vector<EntityEvent>& events, const Ids* restored);
  void CheckNoIdIsReused(const Ids& before);

  IndexUnderTest& index_;
  std::mt19937 random_;
  Counts counts_;
  uint64_t version_ = 0;
  Facts facts_;
  // By the log alone.
  Ids ids_;
  std::vector<EntityEvent> log_;
  std::set<EntityId> ever_given_;
  std::optional<std::pair<Facts, Ids>> backup_;
};

}  // namespace akin

#endif  // AKIN_TESTS_INDEX_STORE_HISTORY_H_
