#include <utility>

#include "base/cancellation.h"
#include "base/status.h"
#include "index/store/stored_index.h"

namespace akin {

using absl::StatusCode;

absl::Status StoredIndex::BeginRebuild() {
  const std::scoped_lock files_lock(files_mutex_);
  return StartRebuild();
}

absl::Status StoredIndex::StartRebuild() {
  if (rebuilding_) {
    return Error(StatusCode::kFailedPrecondition,
                 "the index \"{}\" is already being rebuilt. Wait for that to end, or cancel it.",
                 name_);
  }
  AKIN_ASSIGN_OR_RETURN(const RowFile file, OpenRows());
  rebuilding_ = Rebuilding{generation_, file.manifest()};
  return absl::OkStatus();
}

void StoredIndex::EndRebuild() {
  const std::scoped_lock files_lock(files_mutex_);
  rebuilding_.reset();
}

absl::StatusOr<Manifest> StoredIndex::Rebuild(RebuildPlan plan, const Work& work) {
  const uint64_t generation = rebuilding_->generation;
  absl::StatusOr<Manifest> rebuilt = RebuildWithin(std::move(plan), Within(generation, work));
  const bool stopped = absl::IsCancelled(rebuilt.status()) || absl::IsNotFound(rebuilt.status());
  if (!stopped || generation == generation_) return rebuilt;
  return Error(StatusCode::kAborted,
               "the index \"{}\" was dropped, restored or repaired during the rebuild.", name_);
}

absl::StatusOr<Manifest> StoredIndex::RebuildWithin(RebuildPlan plan, const Work& work) {
  const Manifest& start = rebuilding_->start;
  Drafts drafts;
  Definition& definition = drafts.manifest.definition = plan.definition.value_or(start.definition);
  definition.calibration = plan.calibration.value_or(start.definition.calibration);
  if (!plan.calibration) definition.profiles.clear();
  {
    // TakeOver() would refuse the same, but only after the build.
    const std::scoped_lock files_lock(files_mutex_);
    AKIN_RETURN_IF_ERROR(ResolutionFor(definition, work).status());
  }
  if (plan.rows) {
    AKIN_RETURN_IF_ERROR(CheckShrinking(start, *plan.rows, plan.force));
  } else if (definition.header != start.definition.header) {
    return Invalid("header: it can change only together with the rows.");
  } else {
    if (plan.on_stage) plan.on_stage(BuildStage::kReading);
    AKIN_ASSIGN_OR_RETURN(plan.rows, RecoverRows(work));
  }
  AKIN_RETURN_IF_ERROR(BuildAndGroup(drafts, *std::move(plan.rows), plan.on_stage, work));

  // Writers go on during the first round, so that they wait only for a short second one.
  std::unique_lock files_lock(files_mutex_);
  PendingEdits& pending = rebuilding_->pending;
  const Edits most = std::exchange(pending.edits, {});
  files_lock.unlock();
  AKIN_RETURN_IF_ERROR(CatchUp(drafts, most, start.definition, work));
  files_lock.lock();
  AKIN_RETURN_IF_ERROR(CheckCancelled(work));
  AKIN_RETURN_IF_ERROR(CatchUp(drafts, pending.edits, start.definition, work));
  AKIN_RETURN_IF_ERROR(TakeOver(drafts, work));

  const auto now = state().manifest;
  if (const Calibration& tuned = now->definition.calibration;
      tuned != start.definition.calibration) {
    if (plan.calibration || !GroupsAlike(definition, tuned)) {
      return Error(StatusCode::kAborted,
                   "another call tuned the index \"{}\" while its rows were being grouped. Try "
                   "again.",
                   name_);
    }
    definition.calibration = tuned;
    drafts.index = drafts.index->With(tuned);
  }
  Source& source = drafts.manifest.source = plan.source.value_or(now->source);
  if (pending.position && source.description == now->source.description) {
    source.position = *pending.position;
  }
  AKIN_RETURN_IF_ERROR(Finish(drafts, work));
  AKIN_RETURN_IF_ERROR(Install(drafts));
  return drafts.manifest;
}

absl::Status StoredIndex::CatchUp(Drafts& drafts, const Edits& edits, const Definition& from,
                                  const Work& work) {
  if (edits.empty()) return absl::OkStatus();
  AKIN_ASSIGN_OR_RETURN(const Edits translated, Translate(edits, from, drafts.manifest.definition));
  AKIN_ASSIGN_OR_RETURN(RowFile file, RowFile::Open(drafts.rows.path()));
  AKIN_ASSIGN_OR_RETURN(
      const Step step,
      Prepare(file, {drafts.manifest.version, drafts.index, drafts.resolution}, translated, work));
  drafts.manifest.definition.profiles = step.index->definition().profiles;
  AKIN_RETURN_IF_ERROR(file.Commit(step.changes, nullptr, drafts.manifest));
  drafts.manifest = file.manifest();
  drafts.index = step.index;
  drafts.resolution = step.resolved.resolution;
  return absl::OkStatus();
}

absl::StatusOr<Rows> StoredIndex::RecoverRows(const Work& work) {
  const std::scoped_lock files_lock(files_mutex_);
  AKIN_ASSIGN_OR_RETURN(RowFile file, OpenRows());
  absl::StatusOr<Rows> stored = file.ReadRows(work);
  if (!absl::IsDataLoss(stored.status())) return stored;
  // The token file and the log hold the rows too, and are checked against the manifest's total.
  absl::StatusOr<IndexPointer> index = Replay(file, work);
  if (!index.ok()) return stored;
  AKIN_ASSIGN_OR_RETURN(const IndexPointer compact, (*index)->Compact(work));
  Rows rows;
  for (size_t i = 0; i < compact->size(); ++i) rows.Add(compact->row(i));
  return rows;
}

}  // namespace akin
