#include <unistd.h>

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "base/cancellation.h"
#include "base/status.h"
#include "index/store/stored_index.h"
#include "index/tokens/profile.h"

namespace akin {
namespace {

using absl::StatusCode;

void Announce(const OnStage& on_stage, BuildStage stage) {
  if (on_stage) on_stage(stage);
}

}  // namespace

absl::Status StoredIndex::RequireAbsent() const {
  if (!Exists()) return absl::OkStatus();
  return Error(StatusCode::kAlreadyExists,
               "the index \"{}\" already exists. Rebuild it, or drop it first.", name_);
}

absl::StatusOr<Manifest> StoredIndex::Create(Manifest manifest, Rows rows, const OnStage& on_stage,
                                             const Work& work) {
  Drafts drafts;
  drafts.manifest = std::move(manifest);
  AKIN_RETURN_IF_ERROR(BuildAndGroup(drafts, std::move(rows), on_stage, work));
  if (drafts.manifest.definition.entities) AKIN_RETURN_IF_ERROR(Finish(drafts, work));
  const std::scoped_lock files_lock(files_mutex_);
  AKIN_RETURN_IF_ERROR(CheckCancelled(work));
  AKIN_RETURN_IF_ERROR(RequireAbsent());
  AKIN_RETURN_IF_ERROR(Install(drafts));
  return drafts.manifest;
}

absl::StatusOr<Manifest> StoredIndex::Replace(Manifest manifest, Rows rows, const Work& work) {
  std::unique_lock files_lock(files_mutex_);
  AKIN_RETURN_IF_ERROR(ResolutionFor(manifest.definition, work).status());
  if (const auto known = state().manifest) {
    manifest.definition.calibration = known->definition.calibration;
  }
  files_lock.unlock();
  Drafts drafts;
  drafts.manifest = std::move(manifest);
  AKIN_RETURN_IF_ERROR(BuildAndGroup(drafts, std::move(rows), {}, work));
  files_lock.lock();
  AKIN_RETURN_IF_ERROR(TakeOver(drafts, work));
  AKIN_RETURN_IF_ERROR(Finish(drafts, work));
  AKIN_RETURN_IF_ERROR(Install(drafts));
  return drafts.manifest;
}

absl::StatusOr<Manifest> StoredIndex::Restore(Manifest manifest, Rows rows,
                                              const Resolution& resolution, bool replace,
                                              const Work& work) {
  Drafts drafts;
  drafts.manifest = std::move(manifest);
  AKIN_RETURN_IF_ERROR(Build(drafts, std::move(rows), {}, work));
  const std::scoped_lock files_lock(files_mutex_);
  if (!replace) AKIN_RETURN_IF_ERROR(RequireAbsent());
  absl::StatusOr<Resolution> replaced = Resolution();
  if (Exists()) {
    // This also undoes an unfinished commit, whose journal is about to go.
    replaced = PresentResolution(work);
    if (!absl::IsDataLoss(replaced.status())) AKIN_RETURN_IF_ERROR(replaced.status());
    NumberAfterPresent(drafts.manifest);
  }
  drafts.resolution = resolution.Restored(replaced.value_or(Resolution()), drafts.manifest.version);
  AKIN_RETURN_IF_ERROR(Finish(drafts, work));
  AKIN_RETURN_IF_ERROR(Install(drafts));
  return drafts.manifest;
}

absl::StatusOr<IndexBackup> StoredIndex::Backup(const Work& work) {
  Manifest manifest;
  Rows rows;
  Resolution resolution;
  {
    const std::scoped_lock files_lock(files_mutex_);
    AKIN_ASSIGN_OR_RETURN(RowFile file, OpenRows());
    AKIN_ASSIGN_OR_RETURN(rows, file.ReadRows(work));
    AKIN_RETURN_IF_ERROR(LoadResolution(file, work));
    resolution = resolution_;
    manifest = file.manifest();
  }
  auto copy = std::make_unique<sqlite::MemoryFile>();
  AKIN_ASSIGN_OR_RETURN(Database database, Database::Open(*copy));
  AKIN_ASSIGN_OR_RETURN(manifest,
                        RowFile::Create(std::move(database), manifest, rows, resolution, work));
  return IndexBackup{std::move(manifest), std::move(copy)};
}

absl::Status StoredIndex::Build(Drafts& drafts, Rows rows, const OnStage& on_stage,
                                const Work& work) const {
  Announce(on_stage, BuildStage::kStoring);
  Definition& definition = drafts.manifest.definition;
  if (NeedsProfiles(definition)) definition.profiles = ProfileColumns(definition, rows);
  AKIN_RETURN_IF_ERROR(
      drafts.rows.Open(folder_.native() + ".rows", {.mode = AtomicFile::kPrivate, .named = true}));
  AKIN_ASSIGN_OR_RETURN(Database database, Database::Open(drafts.rows.path()));
  AKIN_ASSIGN_OR_RETURN(drafts.manifest,
                        RowFile::Create(std::move(database), drafts.manifest, rows, {}, work));
  AKIN_RETURN_IF_ERROR(drafts.rows.Sync());
  Announce(on_stage, BuildStage::kIndexing);
  AKIN_ASSIGN_OR_RETURN(drafts.index,
                        Index::Build(drafts.manifest.definition, std::move(rows), work));
  return DraftTokens(drafts.tokens, *drafts.index, 0).status();
}

absl::Status StoredIndex::BuildAndGroup(Drafts& drafts, Rows rows, const OnStage& on_stage,
                                        const Work& work) const {
  AKIN_RETURN_IF_ERROR(Build(drafts, std::move(rows), on_stage, work));
  AKIN_ASSIGN_OR_RETURN(drafts.resolution,
                        Resolution().Regroup(*drafts.index, drafts.manifest.version, work));
  Announce(on_stage, BuildStage::kPublishing);
  return absl::OkStatus();
}

absl::Status StoredIndex::TakeOver(Drafts& drafts, const Work& work) {
  AKIN_ASSIGN_OR_RETURN(const Resolution present, ResolutionFor(drafts.manifest.definition, work));
  NumberAfterPresent(drafts.manifest);
  AKIN_ASSIGN_OR_RETURN(drafts.resolution, present.Adopt(drafts.resolution, *drafts.index,
                                                         drafts.manifest.version, work));
  return absl::OkStatus();
}

void StoredIndex::NumberAfterPresent(Manifest& next) const {
  const auto known = state().manifest;
  next.version = std::max(next.version, known ? known->version : 0) + 1;
}

absl::Status StoredIndex::Finish(Drafts& drafts, const Work& work) {
  AKIN_ASSIGN_OR_RETURN(RowFile file, RowFile::Open(drafts.rows.path()));
  AKIN_RETURN_IF_ERROR(file.CommitResolution(drafts.resolution, drafts.manifest, work));
  drafts.manifest = file.manifest();
  return CheckCancelled(work);
}

absl::Status StoredIndex::Install(Drafts& drafts) {
  absl::Cleanup remove_if_empty = [this] { rmdir(folder_.c_str()); };
  AKIN_RETURN_IF_ERROR(CreateFolder(folder_));
  // SQLite would apply the old file's journal to the new one.
  if (akin::Exists(journal_)) {
    AKIN_RETURN_IF_ERROR(Remove(journal_));
    AKIN_RETURN_IF_ERROR(Sync(folder_));
  }
  AKIN_RETURN_IF_ERROR(drafts.rows.Replace(rows_));  // The commit.
  std::move(remove_if_empty).Cancel();
  ++generation_;
  resolution_ = drafts.resolution;
  resolution_tally_ = drafts.manifest.entries();
  Publish(drafts.manifest, drafts.index);
  // The old token file no longer passes its check, so a failure here only slows the next start.
  drafts.tokens.Replace(tokens_).IgnoreError();
  unlink(unchecked_.c_str());
  return Sync(folder_);
}

}  // namespace akin
