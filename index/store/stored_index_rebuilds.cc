#include <unistd.h>

#include <algorithm>
#include <utility>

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

absl::StatusOr<Manifest> StoredIndex::Put(Manifest manifest, Rows rows, bool replace,
                                          const OnStage& on_stage, const Work& work) {
  Drafts drafts;
  drafts.manifest = std::move(manifest);
  AKIN_RETURN_IF_ERROR(Build(drafts, std::move(rows), on_stage, work));
  const std::scoped_lock files_lock(files_mutex_);
  AKIN_RETURN_IF_ERROR(CheckCancelled(work));
  if (!replace) AKIN_RETURN_IF_ERROR(RequireAbsent());
  if (Exists()) {
    // This also undoes an unfinished commit, whose journal is about to go.
    const absl::Status old = OpenRows().status();
    if (!absl::IsDataLoss(old) && !absl::IsNotFound(old)) AKIN_RETURN_IF_ERROR(old);
    const auto known = state().manifest;
    drafts.manifest.version = std::max(drafts.manifest.version, known ? known->version : 0) + 1;
    AKIN_ASSIGN_OR_RETURN(RowFile file, RowFile::Open(drafts.rows.path()));
    AKIN_RETURN_IF_ERROR(file.Commit({}, drafts.manifest));
  }
  if (absl::Status status = Install(drafts); !status.ok()) {
    rmdir(folder_.c_str());  // Only if it is empty.
    return status;
  }
  return drafts.manifest;
}

absl::Status StoredIndex::BeginRebuild() {
  const std::scoped_lock files_lock(files_mutex_);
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
  drafts.manifest.definition = plan.definition.value_or(start.definition);
  drafts.manifest.definition.profiles.clear();
  if (plan.rows) {
    AKIN_RETURN_IF_ERROR(CheckShrinking(start, *plan.rows, plan.force));
  } else if (drafts.manifest.definition.header != start.definition.header) {
    return Invalid("header: it can change only together with the rows.");
  } else {
    Announce(plan.on_stage, BuildStage::kReading);
    AKIN_ASSIGN_OR_RETURN(plan.rows, RecoverRows(work));
  }
  AKIN_RETURN_IF_ERROR(Build(drafts, *std::move(plan.rows), plan.on_stage, work));

  // Applies to the new version the changes that arrived during the build. `finish` can amend the
  // manifest before it is stored.
  const auto catch_up = [&](const Edits& pending, const auto& finish) -> absl::Status {
    AKIN_ASSIGN_OR_RETURN(const Edits edits,
                          Translate(pending, start.definition, drafts.manifest.definition));
    AKIN_ASSIGN_OR_RETURN(RowFile file, RowFile::Open(drafts.rows.path()));
    AKIN_ASSIGN_OR_RETURN(const Step step, Prepare(file, drafts.index, edits, work));
    drafts.manifest.definition.profiles = step.index->definition().profiles;
    finish(drafts.manifest);
    AKIN_RETURN_IF_ERROR(file.Commit(step.changes, drafts.manifest));
    drafts.manifest = file.manifest();
    drafts.index = step.index->With(drafts.manifest.definition.calibration);
    return CheckCancelled(work);
  };
  // Writers go on during the first round, so that they wait only for a short second one.
  std::unique_lock files_lock(files_mutex_);
  PendingEdits& pending = rebuilding_->pending;
  const Edits most = std::exchange(pending.edits, {});
  files_lock.unlock();
  if (!most.empty()) AKIN_RETURN_IF_ERROR(catch_up(most, [](Manifest& /*next*/) {}));
  files_lock.lock();
  // If the old file's manifest has been damaged meanwhile, the last one that was read will do.
  const absl::Status old = OpenRows().status();
  if (!absl::IsDataLoss(old)) AKIN_RETURN_IF_ERROR(old);
  AKIN_RETURN_IF_ERROR(CheckCancelled(work));
  const auto now = state().manifest;
  AKIN_RETURN_IF_ERROR(catch_up(pending.edits, [&](Manifest& next) {
    next.version = now->version + 1;
    next.definition.calibration = now->definition.calibration;
    next.source = plan.source.value_or(now->source);
    if (pending.position && next.source.description == now->source.description) {
      next.source.position = *pending.position;
    }
  }));
  AKIN_RETURN_IF_ERROR(Install(drafts));
  return drafts.manifest;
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

absl::StatusOr<IndexBackup> StoredIndex::Backup(const Work& work) {
  Manifest manifest;
  Rows rows;
  {
    const std::scoped_lock files_lock(files_mutex_);
    AKIN_ASSIGN_OR_RETURN(RowFile file, OpenRows());
    AKIN_ASSIGN_OR_RETURN(rows, file.ReadRows(work));
    manifest = file.manifest();
  }
  auto copy = std::make_unique<sqlite::MemoryFile>();
  AKIN_ASSIGN_OR_RETURN(Database database, Database::Open(*copy));
  AKIN_ASSIGN_OR_RETURN(manifest, RowFile::Create(std::move(database), manifest, rows, work));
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
                        RowFile::Create(std::move(database), drafts.manifest, rows, work));
  AKIN_RETURN_IF_ERROR(drafts.rows.Sync());
  Announce(on_stage, BuildStage::kIndexing);
  AKIN_ASSIGN_OR_RETURN(drafts.index,
                        Index::Build(drafts.manifest.definition, std::move(rows), work));
  Announce(on_stage, BuildStage::kPublishing);
  return DraftTokens(drafts.tokens, *drafts.index, 0).status();
}

absl::Status StoredIndex::Install(Drafts& drafts) {
  AKIN_RETURN_IF_ERROR(CreateFolder(folder_));
  // SQLite would apply the old file's journal to the new one.
  if (akin::Exists(journal_)) {
    AKIN_RETURN_IF_ERROR(Remove(journal_));
    AKIN_RETURN_IF_ERROR(Sync(folder_));
  }
  AKIN_RETURN_IF_ERROR(drafts.rows.Replace(rows_));  // The commit.
  ++generation_;
  Publish(drafts.manifest, drafts.index);
  // The old token file no longer passes its check, so a failure here only slows the next start.
  drafts.tokens.Replace(tokens_).IgnoreError();
  unlink(unchecked_.c_str());
  return Sync(folder_);
}

}  // namespace akin
