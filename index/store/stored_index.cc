#include "index/store/stored_index.h"

#include <unistd.h>

#include <utility>

#include "base/status.h"
#include "index/store/token_file.h"

namespace akin {

StoredIndex::StoredIndex(std::filesystem::path folder, StoreAccess access,
                         const StoreOptions& options, DeferredDeleter& deleter)
    : folder_(std::move(folder)), access_(access), options_(options), deleter_(deleter) {}

bool StoredIndex::Exists() const { return state().manifest != nullptr || akin::Exists(rows_); }

absl::StatusOr<Manifest> StoredIndex::Describe() {
  if (const auto manifest = state().manifest) return *manifest;
  const std::scoped_lock files_lock(files_mutex_);
  AKIN_ASSIGN_OR_RETURN(const RowFile file, OpenRows());
  return file.manifest();
}

absl::StatusOr<IndexVersion> StoredIndex::Get(const Work& work) {
  if (IndexVersion version = state().version; version.index != nullptr) return version;
  const std::scoped_lock files_lock(files_mutex_);
  AKIN_ASSIGN_OR_RETURN(RowFile file, OpenRows());
  return Load(file, work);
}

absl::StatusOr<std::vector<std::string>> StoredIndex::Verify(const Work& work) {
  const std::scoped_lock files_lock(files_mutex_);
  Drafts drafts;
  Rows rows;
  {
    AKIN_ASSIGN_OR_RETURN(RowFile file, OpenRows());
    AKIN_ASSIGN_OR_RETURN(rows, file.ReadRows(work));
    AKIN_RETURN_IF_ERROR(LoadResolution(file, work));
    AKIN_RETURN_IF_ERROR(file.CheckEntities(rows, resolution_));
    // Entries that were damaged after they were read can be written again, like SQLite's own parts.
    absl::Status structure = file.CheckEntries(work);
    if (structure.ok()) structure = file.CheckStructure();
    if (structure.ok()) {
      if (Replay(file, work).ok()) return std::vector<std::string>();
      AKIN_ASSIGN_OR_RETURN(const IndexPointer index,
                            Index::Build(file.manifest().definition, std::move(rows), work));
      const uint64_t last_change = file.manifest().last_change;
      AKIN_RETURN_IF_ERROR(ReplaceTokens(*index, last_change));
      if (access_ != StoreAccess::kRead) AKIN_RETURN_IF_ERROR(file.TrimLog(last_change));
      Publish(file.manifest(), index);
      return std::vector<std::string>{
          "The token file was missing, damaged or not in step with the log, and was built again "
          "from the rows."};
    }
    if (!absl::IsDataLoss(structure) || access_ == StoreAccess::kRead) return structure;
    drafts.manifest = file.manifest();
  }
  AKIN_RETURN_IF_ERROR(Build(drafts, std::move(rows), {}, work));
  drafts.resolution = resolution_;
  AKIN_RETURN_IF_ERROR(Finish(drafts, work));
  AKIN_RETURN_IF_ERROR(Install(drafts));
  return std::vector<std::string>{
      "The SQLite file was damaged, though every row was intact, and was written again."};
}

absl::Status StoredIndex::Drop() {
  const std::scoped_lock files_lock(files_mutex_);
  AKIN_RETURN_IF_ERROR(Remove(rows_));
  ++generation_;
  resolution_ = {};
  resolution_tally_ = {};
  {
    const std::scoped_lock lock(mutex_);
    deleter_.Adopt(std::exchange(state_, {}).version.index);
  }
  // No crash may bring the rows back without their journal.
  if (akin::Exists(folder_)) AKIN_RETURN_IF_ERROR(Sync(folder_));
  return Remove(folder_);
}

void StoredIndex::Sweep(const std::filesystem::path& folder) {
  AtomicFile::RemoveLeftovers(folder);
  if (akin::Exists(folder / kRowFileName)) return;
  // Other files stay. Someone may have put a backup here, and be about to rename it.
  for (const char* name : {"tokens", "rows.db-journal", "unchecked"}) {
    unlink((folder / name).c_str());
  }
  rmdir(folder.c_str());
}

StoredIndex::State StoredIndex::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

void StoredIndex::Publish(const Manifest& manifest, IndexPointer index) {
  auto copy = std::make_shared<Manifest>(manifest);
  std::shared_ptr<const Manifest> shared = copy;
  Resolution replaced;  // It is freed once the lock is.
  const std::scoped_lock lock(mutex_);
  // A file of release 0.1 has no kinds until its next change. Those of its loaded index stand in.
  const bool is_loaded = state_.version.number == manifest.version;
  const Index* const loaded = index || !is_loaded ? index.get() : state_.version.index.get();
  if (loaded != nullptr && manifest.definition.profiles.empty()) {
    copy->definition.profiles = loaded->definition().profiles;
  }
  state_.manifest.swap(shared);
  if (index == nullptr) return;
  if (manifest.version != state_.version.number) state_.changed = Clock::now();
  if (index != state_.version.index) deleter_.Adopt(std::move(state_.version.index));
  replaced = std::move(state_.version.resolution);
  state_.version = {manifest.version, std::move(index), resolution_};
}

Work StoredIndex::Within(uint64_t generation, const Work& work) const {
  Work within = work;
  within.cancelled = [this, generation, cancelled = work.cancelled] {
    return generation_ != generation || (cancelled && cancelled());
  };
  return within;
}

absl::StatusOr<RowFile> StoredIndex::OpenRows() {
  if (!Exists()) return Error(absl::StatusCode::kNotFound, "the index \"{}\" was dropped.", name_);
  // SQLite is about to undo an unfinished commit. If the journal is damaged it stops half way, and
  // says nothing.
  if (akin::Exists(journal_)) OpenFile(unchecked_, "we").IgnoreError();
  AKIN_ASSIGN_OR_RETURN(RowFile file, RowFile::Open(rows_));
  Publish(file.manifest());
  return file;
}

absl::StatusOr<IndexVersion> StoredIndex::Load(RowFile& file, const Work& work) {
  if (akin::Exists(unchecked_)) {
    AKIN_RETURN_IF_ERROR(file.ReadRows(work).status());
    AKIN_RETURN_IF_ERROR(file.CheckEntries(work));
    unlink(unchecked_.c_str());
  }
  AKIN_RETURN_IF_ERROR(LoadResolution(file, work));
  const IndexVersion serving = state().version;
  const bool is_in_step = serving.index != nullptr && serving.number == file.manifest().version;
  absl::StatusOr<IndexPointer> index = is_in_step ? serving.index : Replay(file, work);
  if (!index.ok()) {
    AKIN_ASSIGN_OR_RETURN(Rows rows, file.ReadRows(work));
    index = Index::Build(file.manifest().definition, std::move(rows), work);
    AKIN_RETURN_IF_ERROR(index.status());
    // Readers may race here, with equal files. A full or read-only disk only slows the next start.
    ReplaceTokens(**index, file.manifest().last_change).IgnoreError();
  }
  Publish(file.manifest(), *index);
  return IndexVersion{file.manifest().version, *std::move(index), resolution_};
}

absl::StatusOr<StoredIndex::IndexPointer> StoredIndex::Replay(RowFile& file,
                                                              const Work& work) const {
  AKIN_ASSIGN_OR_RETURN(TokenFile tokens, OpenTokenFile(tokens_, file.manifest().definition,
                                                        access_ == StoreAccess::kServe));
  AKIN_ASSIGN_OR_RETURN(const Delta delta, file.ChangesAfter(tokens.last_change, tokens.tally));
  return CaughtUp(std::move(tokens.index), delta, file.manifest(), work);
}

absl::StatusOr<TableTally> StoredIndex::DraftTokens(AtomicFile& draft, const Index& index,
                                                    uint64_t last_change) const {
  AKIN_RETURN_IF_ERROR(draft.Open(folder_.native() + ".tokens", {.mode = AtomicFile::kPrivate}));
  return WriteTokenFile(draft, index, last_change);
}

absl::Status StoredIndex::ReplaceTokens(const Index& index, uint64_t last_change) const {
  AtomicFile draft;
  AKIN_RETURN_IF_ERROR(DraftTokens(draft, index, last_change).status());
  return draft.Replace(tokens_);
}

}  // namespace akin
