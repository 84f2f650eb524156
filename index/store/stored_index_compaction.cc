#include <algorithm>

#include "base/cancellation.h"
#include "base/out_of_memory.h"
#include "base/status.h"
#include "index/store/stored_index.h"

namespace akin {
namespace {

// Compaction is due once one row in this many has changed.
constexpr uint64_t kRowsPerPendingChange = 100;
// Writers wait for compaction at this many times the changes that make it due.
constexpr uint64_t kMostOverdue = 4;
// Compacting a quiet index, or one that failed to compact, takes at most one part in this many of a
// server's time.
constexpr int kRestFactor = 10;

}  // namespace

uint64_t StoredIndex::CompactionThreshold(const Manifest& manifest) const {
  return std::max({uint64_t{1}, options_.compact_at, manifest.row_count / kRowsPerPendingChange});
}

absl::Status StoredIndex::AwaitCompaction(const Work& work) {
  AKIN_ASSIGN_OR_RETURN(const Manifest manifest, Describe());
  const uint64_t overdue = kMostOverdue * CompactionThreshold(manifest);
  return manifest.pending() < overdue ? absl::OkStatus() : Compact(work, overdue).status();
}

void StoredIndex::CompactIfDue(const Work& work) {
  const State now = state();
  if (now.version.index == nullptr || Clock::now() < now.compaction_may_retry) return;
  const Clock::duration rest =
      std::max<Clock::duration>(options_.quiet, kRestFactor * now.compaction_took);
  const bool quiet = access_ == StoreAccess::kServe && Clock::now() - now.changed >= rest;
  const uint64_t due = quiet ? 1 : CompactionThreshold(*now.manifest);
  if (now.manifest->pending() < due) return;
  const absl::Status status = CatchOutOfMemory([&] { return Compact(work, due).status(); });
  if (status.ok() || absl::IsCancelled(status) || absl::IsNotFound(status)) return;
  if (options_.on_failure) options_.on_failure(name_, status);
  const std::scoped_lock lock(mutex_);
  state_.compaction_may_retry = Clock::now() + rest;
}

absl::StatusOr<IndexVersion> StoredIndex::Compact(const Work& work, uint64_t at_least) {
  const std::scoped_lock compacting(compacting_);
  while (true) {
    AKIN_RETURN_IF_ERROR(CheckCancelled(work));
    const uint64_t generation = generation_;
    absl::StatusOr<IndexVersion> compact = CompactOnce(Within(generation, work), at_least);
    // A rebuild or a repair may have overtaken it, and have left changes pending of its own.
    if (compact.ok() || (generation == generation_ && !absl::IsAborted(compact.status()))) {
      return compact;
    }
  }
}

absl::StatusOr<IndexVersion> StoredIndex::CompactOnce(const Work& work, uint64_t at_least) {
  IndexVersion compact;
  Manifest start;
  {
    const std::scoped_lock files_lock(files_mutex_);
    AKIN_ASSIGN_OR_RETURN(RowFile file, OpenRows());
    AKIN_ASSIGN_OR_RETURN(compact, Load(file, work));
    start = file.manifest();
  }
  if (start.pending() < at_least || start.pending() + compact.index->pending() == 0) return compact;

  const std::vector<ColumnProfile> old_profiles = compact.index->definition().profiles;
  const Clock::time_point began = Clock::now();
  if (compact.index->pending() > 0) {
    AKIN_ASSIGN_OR_RETURN(compact.index, compact.index->Compact(work));
  }
  AtomicFile tokens;
  const absl::StatusOr<TableTally> tally = DraftTokens(tokens, *compact.index, start.last_change);
  {
    const std::scoped_lock lock(mutex_);
    state_.compaction_took = Clock::now() - began;
  }
  AKIN_RETURN_IF_ERROR(tally.status());

  const std::scoped_lock files_lock(files_mutex_);
  AKIN_RETURN_IF_ERROR(CheckCancelled(work));
  AKIN_ASSIGN_OR_RETURN(RowFile file, OpenRows());
  const Manifest& now = file.manifest();
  if (now.compacted > start.last_change) return absl::AbortedError("the log was trimmed.");
  AKIN_ASSIGN_OR_RETURN(const Delta delta, file.ChangesAfter(start.last_change, *tally));
  // Compacting detects provisional kinds again. A change that has done so since knows better.
  Manifest next = now;
  const std::vector<ColumnProfile>& profiles = compact.index->definition().profiles;
  const bool has_new_kinds =
      profiles != old_profiles && now.definition.profiles == start.definition.profiles;
  if (has_new_kinds) next.definition.profiles = profiles;
  AKIN_ASSIGN_OR_RETURN(
      const IndexPointer index,
      CaughtUp(compact.index->With(now.definition.calibration), delta, next, work));
  AKIN_RETURN_IF_ERROR(LoadResolution(file, work));
  if (has_new_kinds) AKIN_RETURN_IF_ERROR(file.Commit({}, nullptr, next));
  Publish(file.manifest(), index);
  if (has_new_kinds) {
    AKIN_ASSIGN_OR_RETURN(file, OpenRows());  // The commit has ended its transaction.
  }
  AKIN_RETURN_IF_ERROR(tokens.Replace(tokens_));
  AKIN_RETURN_IF_ERROR(file.TrimLog(start.last_change));
  Publish(file.manifest());
  return compact;
}

}  // namespace akin
