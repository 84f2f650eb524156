#include "server/catalog/managed_index.h"

#include <chrono>

#include "absl/cleanup/cleanup.h"
#include "base/cancellation.h"
#include "base/out_of_memory.h"
#include "base/status.h"
#include "server/catalog/definitions.h"

namespace akin {
namespace {

using namespace std::chrono_literals;
using absl::StatusCode;

// For removing triggers where a long wait would hold up a reply, a shutdown or an unrelated
// command.
constexpr auto kShortTimeout = 3s;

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
    notes = " It was damaged, so if it was maintained, its triggers may still be on the table.";
  }
  // The triggers go first. If the drop then fails, the index installs them again.
  if (force) {
    notes += TryUnsubscribe(binding);
    context_.ledger.Remove(name_, binding);  // The database may be gone for good.
  } else if (binding.maintained()) {
    if (const absl::Status left = Unsubscribe(binding, SourceConnection::kTimeout, work);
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
  // By the system clock, since GCC 12's ThreadSanitizer does not see a wait by the steady one.
  while (!lock.try_lock_until(std::chrono::system_clock::now() + 50ms))
    AKIN_RETURN_IF_ERROR(CheckCancelled(work));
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
  if (!moves) return change();
  for (const SourceBinding* binding : {&old, &next}) context_.ledger.Add(name_, *binding);
  absl::StatusOr<ChangeResult> result;
  const absl::Status status = CatchOutOfMemory([&] { return (result = change()).status(); });
  if (status.ok()) {
    result->notes += TryUnsubscribe(old);
    return result;
  }
  TryUnsubscribe(next);
  // A table that was never read may not exist, as when its address is mistyped.
  const bool was_read = next.checkpoint.position != old.checkpoint.position;
  if (!was_read) context_.ledger.Remove(name_, next);
  return status;
}

absl::Status ManagedIndex::UnsubscribeIfUnused(const SourceBinding& binding, const Work& work) {
  const auto unused = [&] {
    if (!context_.ledger.Has(name_, binding)) return false;
    const absl::StatusOr<Manifest> manifest = context_.store.Describe(name_);
    return manifest.ok()
               ? SourceBinding::Of(*manifest).SubscriptionKey() != binding.SubscriptionKey()
               : absl::IsNotFound(manifest.status());
  };
  if (!unused()) return absl::OkStatus();
  // A create or a rebuild that is under way holds the lock, and may be about to use it.
  AKIN_ASSIGN_OR_RETURN(const SourceLock lock, LockSource(work));
  return unused() ? Unsubscribe(binding, kShortTimeout, work) : absl::OkStatus();
}

absl::Status ManagedIndex::Unsubscribe(const SourceBinding& binding, std::chrono::seconds timeout,
                                       const Work& work) {
  AKIN_RETURN_IF_ERROR(feed_.Unsubscribe(binding, timeout, work));
  context_.ledger.Remove(name_, binding);
  return absl::OkStatus();
}

std::string ManagedIndex::TryUnsubscribe(const SourceBinding& binding) {
  if (!binding.maintained()) return "";
  const bool serves = context_.access == Store::Access::kServe;
  const absl::Status left =
      Unsubscribe(binding, serves ? kShortTimeout : SourceConnection::kTimeout, {});
  if (left.ok()) return "";
  return fmt::format(" Its triggers may still be on the table: {}", std::string(left.message()));
}

}  // namespace akin
