#include "server/catalog/managed_index.h"

#include <chrono>

#include "absl/cleanup/cleanup.h"
#include "base/status.h"
#include "base/cancellation.h"
#include "server/service/replies.h"

namespace akin {
namespace {

using namespace std::chrono_literals;
using absl::StatusCode;

// A server's attempt goes on without it, so it need not hold up a reply or a shutdown.
constexpr auto kServersPatience = 3s;

}  // namespace

v1::Index KeptIndex::Describe(const Manifest& manifest) const {
  v1::Index index;
  ToProto(name_, manifest, index);
  index.set_declared(declared_);
  const Binding binding = Binding::Of(manifest);
  if (binding.source) *index.mutable_source() = *binding.source;
  if (binding.has_upkeep()) {
    *index.mutable_upkeep() = binding.upkeep;
    index.set_lag_seconds(standing_.Lag(binding.bookmark).count());
  }
  index.set_problem(std::string(standing_.problem().message()));
  return index;
}

absl::StatusOr<Definition> KeptIndex::DefinitionToChange() const {
  AKIN_ASSIGN_OR_RETURN(Manifest manifest, around_.store.Describe(name_));
  if (Binding::Of(manifest).maintained()) return MaintainedError();
  return std::move(manifest.definition);
}

absl::StatusOr<Outcome> KeptIndex::Change(const Batch& batch, const Work& work) {
  const std::shared_lock changeable(changeable_, std::try_to_lock);
  if (!changeable) {
    return Error(StatusCode::kAborted,
                 "the index \"{}\" is being restored, or is about to follow a table.", name_);
  }
  AKIN_RETURN_IF_ERROR(DefinitionToChange().status());
  AKIN_ASSIGN_OR_RETURN(Applied applied, around_.store.Apply(name_, batch, work));
  return Outcome{std::move(applied)};
}

absl::StatusOr<Outcome> KeptIndex::Restore(const std::filesystem::path& file, bool replace,
                                           const Work& work) {
  if (declared_ && !damaged_) return DeclaredError();
  AKIN_ASSIGN_OR_RETURN(const Turn turn, TakeTurn(work));
  const Binding old = Binding::Of(around_.store.Describe(name_).value_or(Manifest()));
  const auto vet = [&](const Source& stored) {
    Binding binding = Binding::Parse(stored, "");
    // A backup can be made to name any table, so it gets no more trust than its sender.
    const bool foreign =
        around_.access == Store::Access::kServe && binding.source && !binding.source->has_name() &&
        (!old.source || old.source->SerializeAsString() != binding.source->SerializeAsString());
    if (foreign || !binding.Validate().ok()) return Source();
    binding.bookmark.fingerprint = 0;  // The table's history may not be the backup's.
    return binding.Stored();
  };
  const std::scoped_lock unchangeable(changeable_);
  AKIN_ASSIGN_OR_RETURN(Manifest manifest, around_.store.Restore(name_, file, replace, work, vet));
  damaged_ = false;
  const Binding next = Binding::Of(manifest);
  standing_.Reached(next.bookmark);
  return Rebind(old, next, [&] { return Outcome{{std::move(manifest)}}; });
}

absl::StatusOr<std::string> KeptIndex::Drop(bool force, const Work& work) {
  if (declared_) return DeclaredError();
  AKIN_ASSIGN_OR_RETURN(const Turn turn, TakeTurn(work));
  const absl::StatusOr<Manifest> manifest = around_.store.Describe(name_);
  const Binding binding = Binding::Of(manifest.value_or(Manifest()));
  std::string notes;
  if (absl::IsDataLoss(manifest.status())) {
    notes = " It was damaged, so if it was maintained, its triggers are still on the table.";
  }
  // First the triggers: should the drop then fail, the index installs them again.
  if (force) {
    notes += Unsubscribe(binding);
  } else if (binding.maintained()) {
    if (const absl::Status left = feed_.Leave(binding, Tether::kPatience, work); !left.ok()) {
      return Error(left.code(),
                   "cannot remove the triggers of the index \"{}\": {} To drop it and leave them, "
                   "set force (--force).",
                   name_, std::string(left.message()));
    }
  }
  AKIN_RETURN_IF_ERROR(around_.store.Drop(name_));
  standing_.Reached({});
  return notes;
}

absl::StatusOr<KeptIndex::Turn> KeptIndex::TakeTurn(const Work& work) {
  ++callers_waiting_;
  const absl::Cleanup done = [&] { --callers_waiting_; };
  Turn turn(turn_, std::defer_lock);
  while (!turn.try_lock_for(50ms)) AKIN_RETURN_IF_ERROR(CheckCancelled(work));
  return turn;
}

absl::Status KeptIndex::DeclaredError() const {
  return Error(StatusCode::kFailedPrecondition,
               "the index \"{}\" is declared in the server's configuration. Change it there.",
               name_);
}

absl::Status KeptIndex::MaintainedError() const {
  return Error(StatusCode::kFailedPrecondition,
               "the index \"{}\" is maintained, so it takes rows only from its table. Change the "
               "table, and the index will follow.",
               name_);
}

absl::Status KeptIndex::NoSourceError() const {
  return Error(StatusCode::kFailedPrecondition,
               "the index \"{}\" has no source, as its rows were sent to it. Give a table with "
               "--reference, or one of a server's sources with --source.",
               name_);
}

absl::StatusOr<Outcome> KeptIndex::Rebind(const Binding& old, const Binding& next,
                                          absl::FunctionRef<absl::StatusOr<Outcome>()> change) {
  const bool moves = old.Followed() != next.Followed();
  absl::StatusOr<Outcome> outcome = change();
  if (moves && outcome.ok()) outcome->notes += Unsubscribe(old);
  if (moves && !outcome.ok()) Unsubscribe(next);
  return outcome;
}

std::string KeptIndex::Unsubscribe(const Binding& binding) {
  if (!binding.maintained()) return "";
  // It cannot be cancelled, as it also cleans up after a cancellation.
  const absl::Status left = feed_.Leave(
      binding, around_.access == Store::Access::kServe ? kServersPatience : Tether::kPatience, {});
  if (left.ok()) return "";
  return fmt::format(" Its triggers may still be on the table: {}", std::string(left.message()));
}

}  // namespace akin
