#include <algorithm>
#include <utility>

#include "base/status.h"
#include "index/grouping/group.h"
#include "index/store/stored_index.h"

namespace akin {
namespace {

bool HaveSameInputs(const Definition& a, const Definition& b) {
  return std::ranges::equal(a.columns, b.columns, {}, &Column::name, &Column::name);
}

// A resolution names rows by their keys, and a lookup's input by its compared cells. Under another
// key or other columns, it would take them for other rows and inputs.
absl::StatusOr<Resolution> CarriedOver(const Resolution& resolution, const Definition& from,
                                       const Definition& to) {
  if (from.key == to.key && HaveSameInputs(from, to)) return resolution;
  const bool gives_up_ids = !to.entities || resolution.entity_count() == 0;
  if (from.key != to.key && (resolution.decision_count() > 0 || !gives_up_ids)) {
    return Error(absl::StatusCode::kFailedPrecondition,
                 "key: the index's entities and decisions know its rows by \"{}\". Create another "
                 "index for the new key, or first turn entities off and forget the decisions.",
                 from.key);
  }
  const bool has_same_columns =
      std::ranges::is_permutation(from.columns, to.columns, {}, &Column::name, &Column::name);
  if (!has_same_columns && std::ranges::any_of(resolution.Decisions(), &Decision::is_about_input)) {
    return absl::FailedPreconditionError(
        "columns: the index has decisions about lookups, whose inputs fit only the columns that it "
        "compares now. Create another index for the new columns, or first forget those decisions.");
  }
  return resolution.WithoutKeptAnswers();
}

}  // namespace

absl::StatusOr<Decided> StoredIndex::Decide(std::span<const Decision> decisions,
                                            bool forget_own_only, const Work& work) {
  const std::scoped_lock files_lock(files_mutex_);
  AKIN_ASSIGN_OR_RETURN(RowFile file, OpenRows());
  AKIN_ASSIGN_OR_RETURN(const IndexVersion old, Load(file, work));
  Step step{.index = old.index};
  AKIN_ASSIGN_OR_RETURN(step.resolved, old.resolution.Decide(*old.index, decisions, forget_own_only,
                                                             old.number + 1, work));
  const Resolved& resolved = step.resolved;
  Manifest next = file.manifest();
  if (!resolved.entries.empty()) ++next.version;
  AKIN_RETURN_IF_ERROR(Commit(std::move(file), step, next));
  return Decided{next.version, resolved.stored, resolved.forgotten, resolved.unchanged,
                 resolved.moved_rows};
}

absl::Status StoredIndex::Keep(const Definition& asked, std::span<const KeptAnswer> answers,
                               const Work& work) {
  const std::scoped_lock files_lock(files_mutex_);
  AKIN_ASSIGN_OR_RETURN(RowFile file, OpenRows());
  Manifest next = file.manifest();
  if (asked.key != next.definition.key || !HaveSameInputs(asked, next.definition)) {
    return Error(absl::StatusCode::kAborted,
                 "the index \"{}\" got another key or other columns during the lookup, so its "
                 "answers were not kept for review. Look them up again.",
                 name_);
  }
  AKIN_ASSIGN_OR_RETURN(const IndexVersion old, Load(file, work));
  return Commit(std::move(file),
                {.index = old.index, .resolved = old.resolution.Keep(*old.index, answers)}, next);
}

bool StoredIndex::GroupsAlike(const Definition& definition, const Calibration& calibration) {
  const auto link_offsets = [](Calibration offsets) {
    std::erase_if(offsets, [](const auto& entry) { return !entry.first.starts_with(kLinkPrefix); });
    return offsets;
  };
  return !definition.entities || link_offsets(definition.calibration) == link_offsets(calibration);
}

absl::Status StoredIndex::LoadResolution(RowFile& file, const Work& work) {
  if (resolution_tally_ == file.manifest().entries()) return absl::OkStatus();
  AKIN_ASSIGN_OR_RETURN(resolution_, file.ReadResolution(work));
  resolution_tally_ = file.manifest().entries();
  return absl::OkStatus();
}

absl::StatusOr<Resolution> StoredIndex::PresentResolution(const Work& work) {
  absl::StatusOr<RowFile> file = OpenRows();
  if (file.ok()) {
    AKIN_RETURN_IF_ERROR(LoadResolution(*file, work));
    return resolution_;
  }
  // If the manifest has been damaged meanwhile, the last one that was read will do.
  const auto known = state().manifest;
  if (absl::IsDataLoss(file.status()) && known && known->entries() == resolution_tally_) {
    return resolution_;
  }
  return file.status();
}

absl::StatusOr<Resolution> StoredIndex::ResolutionFor(const Definition& next, const Work& work) {
  const absl::StatusOr<Resolution> present = PresentResolution(work);
  const auto known = state().manifest;
  if (present.ok()) return CarriedOver(*present, known->definition, next);
  if (!absl::IsDataLoss(present.status())) return present.status();
  if (!known && !next.entities) return Resolution();  // Nothing says that the ruin had any.
  return ResolutionLost(rows_.native());
}

}  // namespace akin
