#include <chrono>

#include "base/status.h"
#include "server/catalog/managed_index.h"

namespace akin {
namespace {

// Changes in one batch.
constexpr size_t kBatchChanges = 5000;
// A preview is one batch. With more changes than these, it compares the whole table.
constexpr size_t kPreviewChanges = 100'000;

BadRows BadRowsOf(const Binding& binding) {
  return binding.maintained() ? BadRows::kLeaveOut : BadRows::kRefuse;
}

bool Moves(const Update& update, const Manifest& manifest) {
  return update.bookmark.position != Binding::Of(manifest).bookmark.position;
}

}  // namespace

absl::StatusOr<Outcome> KeptIndex::Sync(const v1::SyncIndexRequest::Start& start,
                                        const Errand& errand) {
  AKIN_ASSIGN_OR_RETURN(const Turn turn, TakeTurn(errand.work));
  AKIN_ASSIGN_OR_RETURN(const Manifest manifest, around_.store.Describe(name_));
  const Binding old = Binding::Of(manifest);
  Binding next = old;
  if (start.has_source()) {
    AKIN_ASSIGN_OR_RETURN(next.source, around_.sources.Admit(start.source()));
  }
  if (!next.source) return NoSourceError();
  if (declared_ && next.Stored().description != old.Stored().description) return DeclaredError();
  return Rebind(old, next, [&] { return Resync(manifest, next, start.force(), errand); });
}

absl::Status KeptIndex::Tend(const Work& work) {
  const Turn turn(turn_, std::try_to_lock);
  if (!turn || callers_waiting_ > 0) return absl::CancelledError();
  const Work yielding{work.threads,
                      [&] { return callers_waiting_ > 0 || (work.cancelled && work.cancelled()); }};
  AKIN_ASSIGN_OR_RETURN(const Manifest manifest, around_.store.Describe(name_));
  const Binding binding = Binding::Of(manifest);
  const std::chrono::seconds period(binding.upkeep.sync_seconds());
  absl::Status status;
  if (binding.maintained()) {
    status = CatchUp(manifest, yielding);
  } else if (binding.has_upkeep() && standing_.Lag(binding.bookmark) >= period) {
    status = Resync(manifest, binding, /*force=*/false, {yielding}).status();
  }
  if (!status.ok() && !absl::IsCancelled(status)) standing_.Failed(status);
  return status;
}

absl::StatusOr<Outcome> KeptIndex::Resync(const Manifest& manifest, const Binding& next, bool force,
                                          const Errand& errand) {
  // A rebuild under way would keep the position of this reading, but not all of its rows.
  if (next.maintained()) AKIN_RETURN_IF_ERROR(around_.store.BeginRebuild(name_).status());
  AKIN_ASSIGN_OR_RETURN(Update update,
                        feed_.Everything(next, manifest.definition, BadRowsOf(next), errand));
  update.batch.force = force;
  errand.Begin(v1::Progress::STAGE_COMPARING);
  absl::StatusOr<Applied> applied = around_.store.Apply(name_, update.batch, errand.work);
  AKIN_RETURN_IF_ERROR(update.whole.Locate(applied.status()));
  standing_.Reached(update.bookmark);
  if (next.maintained()) {
    // The rows are stored, and the next change acknowledges these too.
    feed_.Acknowledge(Binding::Of(applied->manifest), errand.work).IgnoreError();
  }
  return Outcome{*std::move(applied), update.whole.reader->origin().notes};
}

absl::Status KeptIndex::CatchUp(Manifest manifest, const Work& work) {
  for (bool more = true; more;) {
    const absl::StatusOr<Update> update = feed_.Changes(manifest, kBatchChanges, work);
    if (absl::IsOutOfRange(update.status())) {
      // A table that was emptied is a change to follow, like any other.
      return Resync(manifest, Binding::Of(manifest), /*force=*/true, {work}).status();
    }
    AKIN_RETURN_IF_ERROR(update.status());
    if (Moves(*update, manifest)) {
      AKIN_ASSIGN_OR_RETURN(Applied applied, around_.store.Apply(name_, update->batch, work));
      manifest = std::move(applied.manifest);
      feed_.Acknowledge(Binding::Of(manifest), work).IgnoreError();
    }
    standing_.Reached(update->bookmark);
    more = update->more;
  }
  return absl::OkStatus();
}

absl::StatusOr<Store::Version> KeptIndex::Preview(const Work& work) {
  AKIN_ASSIGN_OR_RETURN(const Turn turn, TakeTurn(work));
  AKIN_ASSIGN_OR_RETURN(const Manifest manifest, around_.store.Describe(name_));
  if (preview_) {
    const absl::StatusOr<Update> since = feed_.Changes(preview_->second, 1, work);
    if (since.ok() && !Moves(*since, preview_->second)) {
      standing_.Reached(since->bookmark);
      return preview_->first;
    }
  }
  absl::StatusOr<Store::Version> version = PreviewAfresh(manifest, work);
  if (!version.ok() && !absl::IsCancelled(version.status())) standing_.Failed(version.status());
  return version;
}

absl::StatusOr<Store::Version> KeptIndex::PreviewAfresh(const Manifest& manifest,
                                                        const Work& work) {
  absl::StatusOr<Update> update = feed_.Changes(manifest, kPreviewChanges, work);
  if (absl::IsOutOfRange(update.status()) || (update.ok() && update->more)) {
    update =
        feed_.Everything(Binding::Of(manifest), manifest.definition, BadRows::kLeaveOut, {work});
  }
  AKIN_RETURN_IF_ERROR(update.status());
  update->batch.force = true;
  const bool changes = update->batch.whole_table || Moves(*update, manifest);
  AKIN_ASSIGN_OR_RETURN(
      Store::Version version,
      changes ? around_.store.Preview(name_, update->batch, work) : around_.store.Get(name_, work));
  previewed_changes_ = changes;
  preview_.emplace(version, manifest);
  preview_->second.source = *update->batch.source;
  standing_.Reached(update->bookmark);
  return version;
}

}  // namespace akin
