#include "server/catalog/managed_index.h"

#include <chrono>

#include "absl/cleanup/cleanup.h"
#include "base/cancellation.h"
#include "base/status.h"
#include "server/catalog/definitions.h"

namespace akin {
namespace {

using namespace std::chrono_literals;
using absl::StatusCode;

// A server's attempt goes on without it, so it need not hold up a reply or a shutdown.
constexpr auto kServerTimeout = 3s;

}  // namespace

v1::Index ManagedIndex::Describe(const Manifest& manifest) const {
  v1::Index index;
  ToProto(name_, manifest, index);
  index.set_declared(declared_);
  const SourceBinding binding = SourceBinding::Of(manifest);
  if (binding.source) *index.mutable_source() = *binding.source;
  if (binding.has_upkeep()) {
    *index.mutable_upkeep() = binding.upkeep;
    index.set_lag_seconds(sync_status_.Lag(binding.checkpoint).count());
  }
  index.set_problem(std::string(sync_status_.problem().message()));
  return index;
}

absl::StatusOr<Definition> ManagedIndex::DefinitionToChange() const {
  AKIN_ASSIGN_OR_RETURN(Manifest manifest, context_.store.Describe(name_));
  if (SourceBinding::Of(manifest).maintained()) return MaintainedError();
  return std::move(manifest.definition);
}

absl::StatusOr<ChangeResult> ManagedIndex::Change(const Batch& batch, const Work& work) {
  const std::shared_lock lock(manual_changes_, std::try_to_lock);
  if (!lock) {
    return Error(StatusCode::kAborted,
                 "the index \"{}\" is being restored, or is about to follow a table.", name_);
  }
  AKIN_RETURN_IF_ERROR(DefinitionToChange().status());
  AKIN_ASSIGN_OR_RETURN(Applied applied, context_.store.Apply(name_, batch, work));
  return ChangeResult{std::move(applied)};
}

absl::StatusOr<ChangeResult> ManagedIndex::Restore(const std::filesystem::path& file, bool replace,
                                                   const Work& work) {
  if (declared_ && !damaged_) return DeclaredError();
  AKIN_ASSIGN_OR_RETURN(const SourceLock lock, LockSource(work));
  const SourceBinding old = SourceBinding::Of(context_.store.Describe(name_).value_or(Manifest()));
  const auto sanitize = [&](const Source& stored) {
    SourceBinding binding = SourceBinding::Parse(stored, "");
    // A backup can be made to name any table, so it gets no more trust than its sender.
    const bool foreign =
        context_.access == Store::Access::kServe && binding.source && !binding.source->has_name() &&
        (!old.source || old.source->SerializeAsString() != binding.source->SerializeAsString());
    if (foreign || !binding.Validate().ok()) return Source();
    binding.checkpoint.fingerprint = 0;  // The table's history may not be the backup's.
    return binding.Stored();
  };
  const std::scoped_lock no_manual_changes(manual_changes_);
  AKIN_ASSIGN_OR_RETURN(Manifest manifest,
                        context_.store.Restore(name_, file, replace, work, sanitize));
  damaged_ = false;
  const SourceBinding next = SourceBinding::Of(manifest);
  sync_status_.MarkSynced(next.checkpoint);
  return Rebind(old, next, [&] { return ChangeResult{{std::move(manifest)}}; });
}

absl::StatusOr<std::string> ManagedIndex::Drop(bool force, const Work& work) {
  if (declared_) return DeclaredError();
  AKIN_ASSIGN_OR_RETURN(const SourceLock lock, LockSource(work));
  const absl::StatusOr<Manifest> manifest = context_.store.Describe(name_);
  const SourceBinding binding = SourceBinding::Of(manifest.value_or(Manifest()));
  std::string notes;
  if (absl::IsDataLoss(manifest.status())) {
    notes = " It was damaged, so if it was maintained, its triggers are still on the table.";
  }
  // First the triggers: should the drop then fail, the index installs them again.
  if (force) {
    notes += Unsubscribe(binding);
  } else if (binding.maintained()) {
    if (const absl::Status left = feed_.Unsubscribe(binding, SourceConnection::kTimeout, work);
        !left.ok()) {
      return Error(left.code(),
                   "cannot remove the triggers of the index \"{}\": {} To drop it and leave them, "
                   "set force (--force).",
                   name_, std::string(left.message()));
    }
  }
  AKIN_RETURN_IF_ERROR(context_.store.Drop(name_));
  sync_status_.MarkSynced({});
  return notes;
}

absl::StatusOr<ManagedIndex::SourceLock> ManagedIndex::LockSource(const Work& work) {
  ++callers_waiting_;
  const absl::Cleanup done = [&] { --callers_waiting_; };
  SourceLock lock(source_mutex_, std::defer_lock);
  while (!lock.try_lock_for(50ms)) AKIN_RETURN_IF_ERROR(CheckCancelled(work));
  return lock;
}

absl::Status ManagedIndex::DeclaredError() const {
  return Error(StatusCode::kFailedPrecondition,
               "the index \"{}\" is declared in the server's configuration. Change it there.",
               name_);
}

absl::Status ManagedIndex::MaintainedError() const {
  return Error(StatusCode::kFailedPrecondition,
               "the index \"{}\" is maintained, so it takes rows only from its table. Change the "
               "table, and the index will follow.",
               name_);
}

absl::Status ManagedIndex::NoSourceError() const {
  return Error(StatusCode::kFailedPrecondition,
               "the index \"{}\" has no source, as its rows were sent to it. Give a table with "
               "--reference, or one of a server's sources with --source.",
               name_);
}

absl::StatusOr<ChangeResult> ManagedIndex::Rebind(
    const SourceBinding& old, const SourceBinding& next,
    absl::FunctionRef<absl::StatusOr<ChangeResult>()> change) {
  const bool moves = old.SubscriptionKey() != next.SubscriptionKey();
  absl::StatusOr<ChangeResult> result = change();
  if (moves && result.ok()) result->notes += Unsubscribe(old);
  if (moves && !result.ok()) Unsubscribe(next);
  return result;
}

std::string ManagedIndex::Unsubscribe(const SourceBinding& binding) {
  if (!binding.maintained()) return "";
  // It cannot be cancelled, as it also cleans up after a cancellation.
  const absl::Status left = feed_.Unsubscribe(
      binding,
      context_.access == Store::Access::kServe ? kServerTimeout : SourceConnection::kTimeout, {});
  if (left.ok()) return "";
  return fmt::format(" Its triggers may still be on the table: {}", std::string(left.message()));
}

}  // namespace akin
