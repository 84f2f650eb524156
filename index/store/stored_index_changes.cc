#include <cmath>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "base/shrinking.h"
#include "base/status.h"
#include "index/store/stored_index.h"
#include "index/tokens/layers.h"

namespace akin {

using absl::StatusCode;

absl::StatusOr<Applied> StoredIndex::Apply(const Batch& batch, const Work& work) {
  AKIN_RETURN_IF_ERROR(AwaitCompaction(work));
  std::unique_lock files_lock(files_mutex_);
  AKIN_ASSIGN_OR_RETURN(RowFile file, OpenRows());
  AKIN_ASSIGN_OR_RETURN(Proposal proposal, Propose(file, batch, work));
  const uint64_t old_version = file.manifest().version;
  const absl::Status status = Commit(std::move(file), proposal.step, proposal.applied.manifest);
  const State now = state();
  if (rebuilding_ && (status.ok() || now.version.number != old_version)) {
    PendingEdits& pending = rebuilding_->pending;
    for (auto& [key, row] : proposal.edits) pending.edits[key] = std::move(row);
    if (batch.source) pending.position = batch.source->position;
  }
  files_lock.unlock();
  AKIN_RETURN_IF_ERROR(status);
  proposal.applied.manifest = *now.manifest;
  if (access_ != StoreAccess::kServe) CompactIfDue(work);
  return std::move(proposal.applied);
}

absl::StatusOr<IndexVersion> StoredIndex::Preview(const Batch& batch, const Work& work) {
  const std::scoped_lock files_lock(files_mutex_);
  AKIN_ASSIGN_OR_RETURN(RowFile file, OpenRows());
  if (file.manifest().definition.entities) {
    return Error(StatusCode::kFailedPrecondition,
                 "the index \"{}\" has entities, whose ids must be stored before they are shown.",
                 name_);
  }
  AKIN_ASSIGN_OR_RETURN(const Proposal proposal, Propose(file, batch, work));
  return IndexVersion{proposal.applied.manifest.version, proposal.step.index,
                      proposal.step.resolved.resolution};
}

absl::StatusOr<StoredIndex::Proposal> StoredIndex::Propose(RowFile& file, const Batch& batch,
                                                           const Work& work) {
  const Manifest& manifest = file.manifest();
  const Definition& definition = manifest.definition;
  if (batch.source && !batch.whole_table &&
      batch.source->description != manifest.source.description) {
    return Error(StatusCode::kAborted, "the index \"{}\" now has another source.", name_);
  }
  AKIN_ASSIGN_OR_RETURN(const IndexVersion old, Load(file, work));
  AKIN_ASSIGN_OR_RETURN(
      const Rows upserts,
      Rearrange(batch.upserts, batch.header.empty() ? definition.header : batch.header,
                definition.header));
  Edits edits;
  if (batch.whole_table) {
    AKIN_RETURN_IF_ERROR(CheckShrinking(manifest, upserts, batch.force));
    AKIN_ASSIGN_OR_RETURN(const Rows stored, file.ReadRows(work));
    AKIN_ASSIGN_OR_RETURN(edits, EditsBetween(definition, stored, upserts));
  } else {
    AKIN_ASSIGN_OR_RETURN(edits, EditsFor(definition, upserts, batch.removals));
  }
  absl::StatusOr<Step> step = Prepare(file, old, edits, work);
  if (absl::IsInvalidArgument(step.status())) {
    // That error numbers a bad row among the changed rows. This one gives the caller's row number.
    AKIN_RETURN_IF_ERROR(Index::Build(definition, upserts, work).status());
  }
  AKIN_RETURN_IF_ERROR(step.status());

  Applied applied{manifest};
  if (batch.source) applied.manifest.source = *batch.source;
  if (!step->changes.empty()) ++applied.manifest.version;
  for (const RowChange& change : step->changes) {
    ++(change.before.empty()  ? applied.inserted
       : change.after.empty() ? applied.removed
                              : applied.updated);
  }
  const uint64_t asked = batch.whole_table ? upserts.size() + applied.removed : edits.size();
  applied.unchanged = asked - step->changes.size();
  return Proposal{std::move(edits), *std::move(step), std::move(applied)};
}

absl::Status StoredIndex::Commit(RowFile file, const Step& step, Manifest& next) {
  next.definition.profiles = step.index->definition().profiles;
  if (next.version == file.manifest().version && next.source == file.manifest().source &&
      step.resolved.entries.empty()) {
    return Sync(folder_);  // This may be the retry of a commit that failed only to do that.
  }
  absl::Status status = file.Commit(step.changes, &step.resolved, next);
  if (status.ok()) {
    resolution_ = step.resolved.resolution;
    resolution_tally_ = file.manifest().entries();
    Publish(file.manifest(), step.index);
    return status;
  }
  // If the file cannot be read now, the old version serves on, and the next change tries again.
  file.Close();
  if (absl::StatusOr<RowFile> again = OpenRows(); again.ok()) Load(*again, {}).IgnoreError();
  return status;
}

absl::StatusOr<StoredIndex::Step> StoredIndex::Prepare(RowFile& file, const IndexVersion& old,
                                                       const Edits& edits, const Work& work) {
  Step step{.index = old.index, .resolved = {old.resolution}};
  AKIN_ASSIGN_OR_RETURN(step.changes, file.Compare(edits, work));
  if (step.changes.empty()) return step;
  Delta delta;
  for (const RowChange& change : step.changes) {
    if (!change.before.empty()) delta.removed.Add(Row(change.before));
    if (!change.after.empty()) delta.added.Add(Row(change.after));
  }
  AKIN_ASSIGN_OR_RETURN(step.index, Changed(old.index, delta, work));
  AKIN_ASSIGN_OR_RETURN(step.resolved, old.resolution.Change(*step.index, delta.removed,
                                                             delta.added, old.number + 1, work));
  return step;
}

absl::StatusOr<StoredIndex::IndexPointer> StoredIndex::Changed(IndexPointer index,
                                                               const Delta& delta,
                                                               const Work& work) {
  if (delta.removed.empty() && delta.added.empty()) return index;
  return index->Change(delta.removed, delta.added, work);
}

absl::StatusOr<StoredIndex::IndexPointer> StoredIndex::CaughtUp(IndexPointer index,
                                                                const Delta& delta,
                                                                const Manifest& manifest,
                                                                const Work& work) {
  AKIN_ASSIGN_OR_RETURN(index, Changed(std::move(index), delta, work));
  const std::vector<ColumnProfile>& stored = manifest.definition.profiles;
  if (stored.empty() || stored == index->definition().profiles) return index;
  AKIN_ASSIGN_OR_RETURN(Rows rows, index->layers().AllRows());
  return Index::Build(manifest.definition, std::move(rows), work);
}

absl::Status StoredIndex::CheckShrinking(const Manifest& manifest, const Rows& table, bool force) {
  if (force || !IsDrasticShrinking(manifest.row_count, table.size())) return absl::OkStatus();
  return Error(StatusCode::kFailedPrecondition,
               "the new reference table has {}, and the index has {}. The table may be cut off. To "
               "take it all the same, set force (--force).",
               table.empty()
                   ? "no rows"
                   : fmt::format("only {} row{}", table.size(), table.size() == 1 ? "" : "s"),
               manifest.row_count);
}

absl::StatusOr<Manifest> StoredIndex::Calibrate(
    const std::function<absl::StatusOr<Calibration>(const Index&)>& fit, const Work& work) {
  const uint64_t generation = generation_;
  AKIN_ASSIGN_OR_RETURN(const IndexVersion compact, Compact(work));
  AKIN_ASSIGN_OR_RETURN(const Calibration calibration, fit(*compact.index));
  for (const auto& [signal, weight] : calibration) {
    // JSON has no such numbers, so storing one would make the index unreadable.
    if (!std::isfinite(weight)) return Invalid("the fit gave \"{}\" no finite weight.", signal);
  }
  std::unique_lock files_lock(files_mutex_);
  AKIN_ASSIGN_OR_RETURN(RowFile file, OpenRows());
  if (generation != generation_) {
    return Error(StatusCode::kAborted,
                 "the index \"{}\" was rebuilt while it was being tuned. Tune it again.", name_);
  }
  // A fit carries over the part of the calibration that it does not make.
  if (file.manifest().definition.calibration != compact.index->definition().calibration) {
    return Error(StatusCode::kAborted,
                 "another call tuned the index \"{}\" meanwhile. Tune it again.", name_);
  }
  if (!GroupsAlike(file.manifest().definition, calibration)) {
    file.Close();
    AKIN_RETURN_IF_ERROR(StartRebuild());
    files_lock.unlock();
    const absl::Cleanup end = [this] { EndRebuild(); };
    return Rebuild({.calibration = calibration}, work);
  }
  AKIN_ASSIGN_OR_RETURN(const IndexVersion old, Load(file, work));
  Manifest next = file.manifest();
  next.definition.calibration = calibration;
  ++next.version;
  AKIN_RETURN_IF_ERROR(Commit(std::move(file),
                              {.index = old.index->With(calibration), .resolved = {old.resolution}},
                              next));
  return next;
}

}  // namespace akin
