#include <chrono>

#include "base/out_of_memory.h"
#include "base/status.h"
#include "server/catalog/directory.h"
#include "server/catalog/managed_index.h"

namespace akin {
namespace {

// Changes in one batch.
constexpr size_t kBatchChanges = 5000;
// A preview is one batch. With more changes than these, it compares the whole table.
constexpr size_t kPreviewChanges = 100'000;

BadRows BadRowsOf(const SourceBinding& binding) {
  return binding.maintained() ? BadRows::kSkip : BadRows::kRefuse;
}

bool AdvancesPosition(const Update& update, const Manifest& manifest) {
  return update.checkpoint.position != SourceBinding::Of(manifest).checkpoint.position;
}

}  // namespace

absl::StatusOr<ChangeResult> ManagedIndex::Sync(const v1::SyncIndexRequest::Start& start,
                                                const TaskContext& task) {
  AKIN_ASSIGN_OR_RETURN(const SourceLock lock, LockSource(task.work));
  AKIN_ASSIGN_OR_RETURN(const Manifest manifest, context_.store.Describe(name_));
  const SourceBinding old = SourceBinding::Of(manifest);
  SourceBinding next = old;
  if (start.has_source()) {
    AKIN_ASSIGN_OR_RETURN(next.source, context_.sources.ToStored(start.source()));
  }
  if (!next.source) return NoSourceError();
  if (declared_ && next.Stored().description != old.Stored().description) return DeclaredError();
  return Rebind(old, next, [&] { return Resync(manifest, next, start.force(), task); });
}

absl::Status ManagedIndex::SyncIfDue(const Work& work) {
  const SourceLock lock(source_mutex_, std::try_to_lock);
  if (!lock || callers_waiting_ > 0) return absl::CancelledError();
  const Work yielding{work.threads,
                      [&] { return callers_waiting_ > 0 || (work.cancelled && work.cancelled()); }};
  AKIN_ASSIGN_OR_RETURN(const Manifest manifest, context_.store.Describe(name_));
  const SourceBinding binding = SourceBinding::Of(manifest);
  const std::chrono::seconds period(binding.upkeep.sync_seconds());
  const absl::Status status = CatchOutOfMemory([&] {
    if (binding.maintained()) return CatchUp(manifest, yielding);
    if (!binding.has_upkeep() || sync_status_.Lag(binding.checkpoint) < period) {
      return absl::OkStatus();
    }
    return Resync(manifest, binding, /*force=*/false, {.work = yielding, .scheduled = true})
        .status();
  });
  if (!status.ok() && !absl::IsCancelled(status)) sync_status_.MarkFailed(status);
  return status;
}

absl::StatusOr<ChangeResult> ManagedIndex::Resync(const Manifest& manifest,
                                                  const SourceBinding& next, bool force,
                                                  const TaskContext& task) {
  // A rebuild under way would keep the position of this reading, but not all of its rows.
  if (next.maintained()) AKIN_RETURN_IF_ERROR(context_.store.BeginRebuild(name_).status());
  AKIN_ASSIGN_OR_RETURN(Update update,
                        feed_.FullUpdate(next, manifest.definition, BadRowsOf(next), task));
  update.batch.force = force;
  task.Begin(v1::Progress::STAGE_COMPARING);
  absl::StatusOr<Applied> applied = context_.store.Apply(name_, update.batch, task.work);
  AKIN_RETURN_IF_ERROR(update.whole.Locate(applied.status()));
  sync_status_.MarkSynced(update.checkpoint);
  if (next.maintained()) {
    // A failure does no harm: the rows are stored, and the next acknowledgement covers this one.
    feed_.Acknowledge(SourceBinding::Of(applied->manifest), task.work).IgnoreError();
  }
  return ChangeResult{*std::move(applied), update.whole.reader->origin().notes};
}

absl::Status ManagedIndex::CatchUp(Manifest manifest, const Work& work) {
  for (bool more = true; more;) {
    const absl::StatusOr<Update> update = feed_.Changes(manifest, kBatchChanges, work);
    if (absl::IsOutOfRange(update.status())) {
      // A table that was emptied is a change to follow, like any other.
      return Resync(manifest, SourceBinding::Of(manifest), /*force=*/true, {work}).status();
    }
    AKIN_RETURN_IF_ERROR(update.status());
    if (AdvancesPosition(*update, manifest)) {
      AKIN_ASSIGN_OR_RETURN(Applied applied, context_.store.Apply(name_, update->batch, work));
      manifest = std::move(applied.manifest);
      feed_.Acknowledge(SourceBinding::Of(manifest), work).IgnoreError();
    }
    sync_status_.MarkSynced(update->checkpoint);
    more = update->more;
  }
  return absl::OkStatus();
}

absl::StatusOr<Store::Version> ManagedIndex::Preview(const Work& work) {
  AKIN_ASSIGN_OR_RETURN(const SourceLock lock, LockSource(work));
  AKIN_ASSIGN_OR_RETURN(const Manifest manifest, context_.store.Describe(name_));
  if (preview_) {
    const absl::StatusOr<Update> since = feed_.Changes(preview_->second, 1, work);
    if (since.ok() && !AdvancesPosition(*since, preview_->second)) {
      sync_status_.MarkSynced(since->checkpoint);
      return preview_->first;
    }
  }
  absl::StatusOr<Store::Version> version =
      manifest.definition.entities ? CatchUpAsWriter(manifest, work) : BuildPreview(manifest, work);
  if (!version.ok() && !absl::IsCancelled(version.status())) {
    sync_status_.MarkFailed(version.status());
  }
  return version;
}

absl::StatusOr<Store::Version> ManagedIndex::BuildPreview(const Manifest& manifest,
                                                          const Work& work) {
  absl::StatusOr<Update> update = feed_.Changes(manifest, kPreviewChanges, work);
  if (absl::IsOutOfRange(update.status()) || (update.ok() && update->more)) {
    update =
        feed_.FullUpdate(SourceBinding::Of(manifest), manifest.definition, BadRows::kSkip, {work});
  }
  AKIN_RETURN_IF_ERROR(update.status());
  update->batch.force = true;
  const bool changes = update->batch.whole_table || AdvancesPosition(*update, manifest);
  AKIN_ASSIGN_OR_RETURN(Store::Version version,
                        changes ? context_.store.Preview(name_, update->batch, work)
                                : context_.store.Get(name_, work));
  previewed_changes_ = changes;
  preview_.emplace(version, manifest);
  preview_->second.source = *update->batch.source;
  sync_status_.MarkSynced(update->checkpoint);
  return version;
}

absl::StatusOr<Store::Version> ManagedIndex::CatchUpAsWriter(const Manifest& manifest,
                                                             const Work& work) {
  const absl::StatusOr<Update> since = feed_.Changes(manifest, 1, work);
  if (!absl::IsOutOfRange(since.status())) AKIN_RETURN_IF_ERROR(since.status());
  if (since.ok() && !AdvancesPosition(*since, manifest)) {
    sync_status_.MarkSynced(since->checkpoint);
  } else {
    AKIN_ASSIGN_OR_RETURN(const File handover, LockHandover(context_.data_dir));
    const absl::Status stored = context_.store.AsWriter([&] { return CatchUp(manifest, work); });
    previewed_changes_ = !stored.ok();
    AKIN_RETURN_IF_ERROR(stored);
  }
  return context_.store.Get(name_, work);
}

}  // namespace akin
