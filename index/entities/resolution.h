// All that an index remembers beside its rows: entities, their log, decisions and kept questions.

#ifndef AKIN_INDEX_ENTITIES_RESOLUTION_H_
#define AKIN_INDEX_ENTITIES_RESOLUTION_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "base/rows.h"
#include "index/entities/types.h"
#include "index/search/index.h"

namespace akin {

// A resolution is stored as a map from bytes to bytes, which the store need not understand.
struct ResolutionEntry {
  std::string key;
  // Empty stands for no entry.
  std::string value;
};

struct Resolved;
class ResolutionState;

// Immutable, cheap to copy, and safe to use from any number of threads. It does no I/O. Each
// resolution belongs to one version of an index's rows, and each `index` below has just those rows.
// A `version` is the number that the result is to have, and goes in the log.
class Resolution {
 public:
  using VisitEntry = absl::FunctionRef<absl::Status(std::string_view key, std::string_view value)>;

  // Remembers nothing, and has no entries.
  Resolution();

  // `scan` hands its argument each stored entry, in the order of the keys' bytes. DATA_LOSS if they
  // do not make a resolution.
  static absl::StatusOr<Resolution> Load(absl::FunctionRef<absl::Status(VisitEntry)> scan);
  // In the order of the keys' bytes.
  absl::Status ForEachEntry(VisitEntry visit) const;

  // -- Changes. Each leaves this resolution as it is.

  // For a new or rebuilt `index` with nothing pending, whose rows and definition may be any. Learns
  // from all the rows and groups them, and keeps the ids of the groups that still stand. If the
  // definition has no entities, any that there were end. Decisions stay.
  absl::StatusOr<Resolution> Regroup(const Index& index, uint64_t version, const Work& work) const;

  // As Regroup(), for a rebuild during which this resolution went on changing. The costly part is
  // done: `regrouped` is an empty one's Regroup(), and then any Change()s that lead to `index`. Its
  // links and what it learnt are taken, and all else is this one's.
  absl::StatusOr<Resolution> Adopt(const Resolution& regrouped, const Index& index,
                                   uint64_t version, const Work& work) const;

  // For a rebuild with another key, or other compared columns.
  Resolution WithoutKeptAnswers() const;

  // `index` is what Index::Change() made of `removed` and `added`. Relinks only what they touch.
  // The definition need not have entities.
  absl::StatusOr<Resolved> Change(const Index& index, const Rows& removed, const Rows& added,
                                  uint64_t version, const Work& work) const;

  // An error names a decision as "input row N". It is INVALID_ARGUMENT for an unknown key, and
  // FAILED_PRECONDITION, naming the others, for a contradiction.
  absl::StatusOr<Resolved> Decide(const Index& index, std::span<const Decision> decisions,
                                  bool forget_own_only, uint64_t version, const Work& work) const;

  // Adds questions to the queue, but for those that are in it or are decided. No answer changes, so
  // it needs no new version.
  Resolved Keep(const Index& index, std::span<const KeptAnswer> answers) const;

  // For the resolution of a backup that is being restored. New ids then start above any that the
  // original can have given since. `replaced` is that of the index which gives way, or an empty
  // one: its log goes on, with the events that lead back to the backup's entities.
  Resolution Restored(const Resolution& replaced, uint64_t version) const;

  // -- Reading.

  // As Index::Lookup(), but decisions outrank the model, and the rows of an entity do not compete.
  absl::StatusOr<std::vector<Answer>> Lookup(const Index& index, const Rows& inputs,
                                             const LookupOptions& options, const Work& work) const;

  size_t entity_count() const;
  size_t decision_count() const;

  // 0 if there is no such row.
  EntityId EntityOf(std::string_view key) const;
  // The entity itself if it stands, else the one that it was merged into. 0 if that has ended.
  EntityId SuccessorOf(EntityId entity) const;
  // Shorter keys first, and then by their bytes, so that numbers are in order.
  std::vector<std::string> KeysOf(EntityId entity) const;
  // Ascending.
  std::vector<EntityId> Entities() const;
  // Each that has an end in `entity`, once.
  std::vector<EntityLink> LinksOf(EntityId entity) const;
  // The events that name it, the oldest first.
  std::vector<EntityEvent> HistoryOf(EntityId entity) const;
  // The events of the versions after `since`, the oldest first.
  absl::Status ForEachEvent(uint64_t since,
                            absl::FunctionRef<absl::Status(const EntityEvent&)> visit) const;
  // The oldest first. One outlives its rows, and holds again if their keys come back.
  std::vector<Decision> Decisions() const;

  absl::StatusOr<ReviewQueue> Questions(const Index& index, size_t limit, const Work& work) const;

 private:
  explicit Resolution(ResolutionState state);

  // For a draft of this resolution's state.
  Resolved Publish(ResolutionState draft, uint64_t moved_rows) const;

  std::shared_ptr<const ResolutionState> state_;
};

// The result of a change.
struct Resolved {
  Resolution resolution;
  // What to write over the old one's entries. Empty if nothing changed.
  std::vector<ResolutionEntry> entries;
  // Rows that had an entity, and now have another.
  uint64_t moved_rows = 0;
  // Of Decide(): see DecideResponse.
  uint64_t stored = 0;
  uint64_t forgotten = 0;
  uint64_t unchanged = 0;
};

}  // namespace akin

#endif  // AKIN_INDEX_ENTITIES_RESOLUTION_H_
