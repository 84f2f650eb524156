#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status.h"
#include "index/store/cancellation.h"
#include "index/store/stored_index.h"
#include "index/store/token_file.h"

namespace akin {
namespace {

using absl::StatusCode;

// Compaction is due once one row in this many has changed.
constexpr uint64_t kRowsPerPendingChange = 100;
// Writers wait for compaction at this many times the changes that make it due.
constexpr uint64_t kMostOverdue = 4;
// Compacting a quiet index, or one that failed to compact, takes at most one part in this many of a
// server's time.
constexpr int kRestFactor = 10;

void Count(const std::vector<RowChange>& changes, uint64_t asked, bool whole_table,
           Applied& applied) {
  for (const RowChange& change : changes) {
    ++(change.before.empty()  ? applied.inserted
       : change.after.empty() ? applied.removed
                              : applied.updated);
  }
  applied.unchanged = asked - changes.size() + (whole_table ? applied.removed : 0);
}

}  // namespace

absl::StatusOr<Applied> StoredIndex::Apply(const Batch& batch, const Work& work) {
  AKIN_ASSIGN_OR_RETURN(const Manifest before, Describe());
  const uint64_t most_pending = kMostOverdue * CompactionThreshold(before);
  if (before.pending() >= most_pending) AKIN_RETURN_IF_ERROR(Compact(work, most_pending).status());
  std::unique_lock turn(turn_);
  AKIN_ASSIGN_OR_RETURN(Applied applied, ApplyInTurn(batch, work));
  turn.unlock();
  if (access_ == StoreAccess::kWrite) CompactIfDue(work);
  return applied;
}

absl::StatusOr<Applied> StoredIndex::ApplyInTurn(const Batch& batch, const Work& work) {
  absl::StatusOr<RowFile> file = OpenRows();
  AKIN_RETURN_IF_ERROR(file.status());
  Manifest next = file->manifest();
  const Definition& definition = next.definition;
  if (batch.source) {
    if (batch.source->description != next.source.description) {
      return Error(StatusCode::kAborted, "the index \"{}\" now has another source.", name_);
    }
    next.source = *batch.source;
  }
  AKIN_ASSIGN_OR_RETURN(const IndexVersion old, Load(*file, work));
  AKIN_ASSIGN_OR_RETURN(
      const Rows upserts,
      Rearrange(batch.upserts, batch.header.empty() ? definition.header : batch.header,
                definition.header));
  Edits edits;
  if (batch.whole_table) {
    AKIN_RETURN_IF_ERROR(CheckNotEmptied(next, upserts, batch.force));
    AKIN_ASSIGN_OR_RETURN(const Rows stored, file->ReadRows(work));
    AKIN_ASSIGN_OR_RETURN(edits, EditsBetween(definition, stored, upserts));
  } else {
    AKIN_ASSIGN_OR_RETURN(edits, EditsFor(definition, upserts, batch.removals));
  }
  const absl::StatusOr<Step> step = Prepare(*file, old.index, edits, work);
  if (absl::IsInvalidArgument(step.status())) {
    // That error counts only the rows that change. This one counts as the caller does.
    AKIN_RETURN_IF_ERROR(Index::Build(definition, upserts, work).status());
  }
  AKIN_RETURN_IF_ERROR(step.status());
  Applied applied;
  Count(step->changes, batch.whole_table ? upserts.size() : edits.size(), batch.whole_table,
        applied);

  const bool writes = !step->changes.empty() || next.source != file->manifest().source;
  if (!step->changes.empty()) ++next.version;
  // With nothing to write, this may be the retry of a commit that failed only to sync the folder.
  absl::Status status = writes ? file->Commit(step->changes, next) : Sync(folder_);
  if (status.ok()) {
    applied.manifest = file->manifest();
    Publish(applied.manifest, step->index);
  } else {
    file = status;  // Closes it.
    Settle();
    if (state().version.number == old.number) return status;
  }
  if (rebuilding_) {
    Missed& missed = rebuilding_->missed;
    for (auto& [key, row] : edits) missed.edits[key] = std::move(row);
    if (batch.source) missed.position = batch.source->position;
  }
  if (!status.ok()) return status;
  return applied;
}

absl::StatusOr<StoredIndex::Step> StoredIndex::Prepare(RowFile& file, const IndexPointer& index,
                                                       const Edits& edits, const Work& work) {
  Step step;
  AKIN_ASSIGN_OR_RETURN(step.changes, file.Compare(edits, work));
  Delta delta;
  for (const RowChange& change : step.changes) {
    if (!change.before.empty()) delta.removed.Add(Row(change.before));
    if (!change.after.empty()) delta.added.Add(Row(change.after));
  }
  AKIN_ASSIGN_OR_RETURN(step.index, Changed(index, delta, work));
  return step;
}

absl::StatusOr<StoredIndex::IndexPointer> StoredIndex::Changed(IndexPointer index,
                                                               const Delta& delta,
                                                               const Work& work) {
  if (delta.removed.empty() && delta.added.empty()) return index;
  return index->Change(delta.removed, delta.added, work);
}

absl::Status StoredIndex::CheckNotEmptied(const Manifest& manifest, const Rows& table, bool force) {
  if (force || !table.empty() || manifest.row_count == 0) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "the new reference table has no rows. To empty the index all the same, set force.");
}

uint64_t StoredIndex::CompactionThreshold(const Manifest& manifest) const {
  return std::max({uint64_t{1}, options_.compact_at, manifest.row_count / kRowsPerPendingChange});
}

void StoredIndex::CompactIfDue(const Work& work) {
  const State now = state();
  if (now.version.index == nullptr || Clock::now() < now.compaction_may_retry) return;
  const Clock::duration rest =
      std::max<Clock::duration>(options_.quiet, kRestFactor * now.compaction_took);
  const bool quiet = access_ == StoreAccess::kServe && Clock::now() - now.changed >= rest;
  const uint64_t due = quiet ? 1 : CompactionThreshold(*now.manifest);
  if (now.manifest->pending() < due) return;
  const absl::Status status = Compact(work, due).status();
  if (status.ok() || absl::IsCancelled(status) || absl::IsNotFound(status)) return;
  if (options_.on_failure) options_.on_failure(name_, status);
  const std::scoped_lock lock(mutex_);
  state_.compaction_may_retry = Clock::now() + rest;
}

absl::StatusOr<IndexVersion> StoredIndex::Compact(const Work& work, uint64_t at_least) {
  const std::scoped_lock compacting(compacting_);
  while (true) {
    AKIN_RETURN_IF_ERROR(CheckCancelled(work));
    const uint64_t lineage = lineage_;
    absl::StatusOr<IndexVersion> compact = CompactOnce(Within(lineage, work), at_least);
    // A rebuild or a repair may have overtaken it, and have left changes pending of its own.
    if (compact.ok() || (lineage == lineage_ && !absl::IsAborted(compact.status()))) return compact;
  }
}

absl::StatusOr<IndexVersion> StoredIndex::CompactOnce(const Work& work, uint64_t at_least) {
  IndexVersion compact;
  Manifest start;
  {
    const std::scoped_lock turn(turn_);
    AKIN_ASSIGN_OR_RETURN(RowFile file, OpenRows());
    AKIN_ASSIGN_OR_RETURN(compact, Load(file, work));
    start = file.manifest();
  }
  if (start.pending() < at_least || start.pending() + compact.index->pending() == 0) return compact;

  const Clock::time_point began = Clock::now();
  if (compact.index->pending() > 0) {
    AKIN_ASSIGN_OR_RETURN(compact.index, compact.index->Compact(work));
  }
  const Draft tokens(folder_);
  const absl::StatusOr<Tally> tally =
      WriteTokenFile(tokens.path(), *compact.index, start.last_change);
  {
    const std::scoped_lock lock(mutex_);
    state_.compaction_took = Clock::now() - began;
  }
  AKIN_RETURN_IF_ERROR(tally.status());

  const std::scoped_lock turn(turn_);
  AKIN_RETURN_IF_ERROR(CheckCancelled(work));
  AKIN_ASSIGN_OR_RETURN(RowFile file, OpenRows());
  const Manifest& now = file.manifest();
  if (now.compacted > start.last_change) return absl::AbortedError("the log was trimmed.");
  AKIN_ASSIGN_OR_RETURN(const Delta delta, file.ChangesAfter(start.last_change, *tally));
  AKIN_ASSIGN_OR_RETURN(const IndexPointer index,
                        Changed(compact.index->With(now.definition.calibration), delta, work));
  Publish(now, index);
  AKIN_RETURN_IF_ERROR(tokens.Publish(tokens_));
  AKIN_RETURN_IF_ERROR(file.TrimLog(start.last_change));
  Publish(file.manifest());
  return compact;
}

absl::StatusOr<Manifest> StoredIndex::Calibrate(
    const std::function<absl::StatusOr<Calibration>(const Index&)>& fit, const Work& work) {
  const uint64_t lineage = lineage_;
  AKIN_ASSIGN_OR_RETURN(const IndexVersion compact, Compact(work));
  AKIN_ASSIGN_OR_RETURN(const Calibration calibration, fit(*compact.index));
  for (const auto& [signal, weight] : calibration) {
    // JSON has no such numbers, so storing one would make the index unreadable.
    if (!std::isfinite(weight)) return Invalid("the fit gave \"{}\" no finite weight.", signal);
  }
  const std::scoped_lock turn(turn_);
  absl::StatusOr<RowFile> file = OpenRows();
  AKIN_RETURN_IF_ERROR(file.status());
  if (lineage != lineage_) {
    return Error(StatusCode::kAborted,
                 "the index \"{}\" was rebuilt while it was being tuned. Tune it again.", name_);
  }
  AKIN_ASSIGN_OR_RETURN(const IndexVersion old, Load(*file, work));
  Manifest next = file->manifest();
  next.definition.calibration = calibration;
  ++next.version;
  if (absl::Status status = file->Commit({}, next); !status.ok()) {
    file = status;  // Closes it.
    Settle();
    return status;
  }
  Publish(next, old.index->With(calibration));
  return next;
}

}  // namespace akin
