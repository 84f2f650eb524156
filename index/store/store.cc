#include "index/store/store.h"

#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "base/background.h"
#include "base/names.h"
#include "base/out_of_memory.h"
#include "base/status.h"
#include "index/store/stored_index.h"

namespace akin {
namespace {

namespace fs = std::filesystem;
using absl::StatusCode;

constexpr size_t kMaxNameLength = 64;

// A name becomes a folder, so it must never read as a path.
absl::Status CheckName(const std::string& name) {
  const auto allowed = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_'; };
  if (!name.empty() && name.size() <= kMaxNameLength && absl::ascii_isalnum(name.front()) &&
      std::ranges::all_of(name, allowed)) {
    return absl::OkStatus();
  }
  return Invalid(
      "\"{}\" cannot be an index name. Use 1 to {} ASCII letters, digits, \"-\" and \"_\", "
      "starting with a letter or a digit.",
      name, kMaxNameLength);
}

absl::Status ReplicaError() {
  return absl::FailedPreconditionError(
      "this server is a replica, whose entities and decisions the other replicas would not share. "
      "Keep indexes with entities or decisions on a single server, which has no `replica` "
      "setting.");
}

// SQLite gives some relative names, such as ":memory:", a meaning of its own.
fs::path Anchored(const fs::path& path) { return path.is_absolute() ? path : "." / path; }

struct BackupContents {
  Manifest manifest;
  Rows rows;
  Resolution resolution;
};

absl::StatusOr<BackupContents> ReadBackup(const fs::path& path, const Work& work) {
  AKIN_ASSIGN_OR_RETURN(RowFile file, RowFile::Open(path));
  BackupContents backup{file.manifest()};
  AKIN_ASSIGN_OR_RETURN(backup.rows, file.ReadRows(work));
  AKIN_ASSIGN_OR_RETURN(backup.resolution, file.ReadResolution(work));
  AKIN_RETURN_IF_ERROR(file.CheckEntities(backup.rows, backup.resolution));
  return backup;
}

// `how` is LOCK_EX or LOCK_SH.
absl::Status LockDirectory(const File& lock, const fs::path& directory, int how) {
  if (flock(fileno(lock.get()), how | LOCK_NB) == 0) return absl::OkStatus();
  if (errno != EWOULDBLOCK) return SystemError("lock", directory.native());
  return Error(StatusCode::kFailedPrecondition,
               "{} is in use by another akin process. Wait for it to end or, if it is a server, "
               "reach it with --server.",
               directory.native());
}

}  // namespace

void Store::EndRebuild::operator()(StoredIndex* index) const { index->EndRebuild(); }

absl::StatusOr<std::unique_ptr<Store>> Store::Open(const fs::path& directory, Access access,
                                                   StoreOptions options) {
  const fs::path indexes = directory / "indexes";
  const bool writes = access != Access::kRead;
  if (writes) AKIN_RETURN_IF_ERROR(CreateFolder(indexes));
  AKIN_ASSIGN_OR_RETURN(File lock, OpenFile(directory, "re"));
  AKIN_RETURN_IF_ERROR(LockDirectory(lock, directory, writes ? LOCK_EX : LOCK_SH));
  if (writes) {
    AtomicFile::RemoveLeftovers(indexes);
    std::error_code error;
    for (const auto& folder : fs::directory_iterator(indexes, error)) {
      if (CheckName(folder.path().filename()).ok()) StoredIndex::Sweep(folder);
      // Release 0.1 gave its unfinished files this ending.
      if (folder.path().extension().native().starts_with(".draft")) unlink(folder.path().c_str());
    }
    if (error) return SystemError("read", indexes.native(), error.value());
  }
  std::unique_ptr<Store> store(new Store(indexes, access, std::move(options), std::move(lock)));
  if (!store->options_.replica) return store;
  for (const std::string& name : store->Names()) {
    AKIN_RETURN_IF_ERROR(At(fmt::format("the index \"{}\"", name),
                            store->CheckReplicable(store->Describe(name).value_or(Manifest()))));
  }
  return store;
}

Store::Store(fs::path indexes, Access access, StoreOptions options, File lock)
    : indexes_(std::move(indexes)),
      access_(access),
      options_(std::move(options)),
      lock_(std::move(lock)),
      deleter_(std::make_unique<DeferredDeleter>()) {
  if (access != Access::kServe) return;
  compactor_ = std::make_unique<PeriodicTask>(std::bind_front(&Store::CompactWhatIsDue, this));
}

Store::~Store() = default;

std::vector<std::string> Store::Names() const {
  std::vector<std::string> names;
  std::error_code ignored;  // A directory that was never written to has no such folder.
  for (const auto& folder : fs::directory_iterator(indexes_, ignored)) {
    std::string name = folder.path().filename();
    if (CheckName(name).ok() && Exists(folder / fs::path(kRowFileName))) {
      names.push_back(std::move(name));
    }
  }
  std::ranges::sort(names);
  return names;
}

absl::StatusOr<Manifest> Store::Describe(const std::string& name) {
  AKIN_ASSIGN_OR_RETURN(StoredIndex* const index, Find(name));
  return index->Describe();
}

uint64_t Store::BytesOnDisk(const std::string& name) {
  if (!CheckName(name).ok()) return 0;
  uint64_t bytes = 0;
  std::error_code error;  // Files come and go meanwhile.
  for (const auto& file : fs::directory_iterator(indexes_ / name, error)) {
    const uint64_t size = file.file_size(error);
    if (!error) bytes += size;
  }
  return bytes;
}

absl::StatusOr<Store::Version> Store::Get(const std::string& name, const Work& work) {
  AKIN_ASSIGN_OR_RETURN(StoredIndex* const index, Find(name));
  return index->Get(work);
}

absl::Status Store::CanCreate(const std::string& name, const Definition& definition) {
  AKIN_RETURN_IF_ERROR(RequireWriter());
  AKIN_RETURN_IF_ERROR(CheckName(name));
  AKIN_RETURN_IF_ERROR(CheckStorable(definition));
  return Slot(name).RequireAbsent();
}

absl::StatusOr<Manifest> Store::Create(const std::string& name, Definition definition, Rows rows,
                                       const Work& work, Source source, const OnStage& on_stage) {
  AKIN_RETURN_IF_ERROR(CanCreate(name, definition));
  return Slot(name).Create({std::move(definition), std::move(source)}, std::move(rows), on_stage,
                           work);
}

absl::StatusOr<Manifest> Store::Replace(const std::string& name, Definition definition, Rows rows,
                                        const Work& work, Source source) {
  AKIN_RETURN_IF_ERROR(CheckStorable(definition));
  AKIN_ASSIGN_OR_RETURN(StoredIndex* const index, FindToChange(name));
  return index->Replace({std::move(definition), std::move(source)}, std::move(rows), work);
}

absl::StatusOr<Applied> Store::Apply(const std::string& name, const Batch& batch,
                                     const Work& work) {
  AKIN_ASSIGN_OR_RETURN(StoredIndex* const index, FindToChange(name));
  return index->Apply(batch, work);
}

absl::StatusOr<Store::Version> Store::Preview(const std::string& name, const Batch& batch,
                                              const Work& work) {
  AKIN_ASSIGN_OR_RETURN(StoredIndex* const index, Find(name));
  return index->Preview(batch, work);
}

absl::StatusOr<Decided> Store::Decide(const std::string& name, std::span<const Decision> decisions,
                                      bool forget_own_only, const Work& work) {
  if (options_.replica) return ReplicaError();
  AKIN_ASSIGN_OR_RETURN(StoredIndex* const index, FindToChange(name));
  return index->Decide(decisions, forget_own_only, work);
}

absl::Status Store::Keep(const std::string& name, const Definition& asked,
                         std::span<const KeptAnswer> answers, const Work& work) {
  if (options_.replica) return ReplicaError();
  AKIN_ASSIGN_OR_RETURN(StoredIndex* const index, FindToChange(name));
  return index->Keep(asked, answers, work);
}

absl::StatusOr<Store::Version> Store::Compact(const std::string& name, const Work& work) {
  AKIN_ASSIGN_OR_RETURN(StoredIndex* const index, FindToChange(name));
  return index->Compact(work);
}

absl::StatusOr<Store::RebuildLock> Store::BeginRebuild(const std::string& name) {
  AKIN_ASSIGN_OR_RETURN(StoredIndex* const index, FindToChange(name));
  AKIN_RETURN_IF_ERROR(index->BeginRebuild());
  return RebuildLock(index);
}

absl::StatusOr<Manifest> Store::Rebuild(RebuildLock rebuild_lock, RebuildPlan plan,
                                        const Work& work) {
  if (plan.definition) AKIN_RETURN_IF_ERROR(CheckStorable(*plan.definition));
  return rebuild_lock->Rebuild(std::move(plan), work);
}

absl::StatusOr<Manifest> Store::Calibrate(
    const std::string& name, const std::function<absl::StatusOr<Calibration>(const Index&)>& fit,
    const Work& work) {
  AKIN_ASSIGN_OR_RETURN(StoredIndex* const index, FindToChange(name));
  return index->Calibrate(fit, work);
}

absl::StatusOr<std::vector<std::string>> Store::Verify(const std::string& name, const Work& work) {
  AKIN_ASSIGN_OR_RETURN(StoredIndex* const index, Find(name));
  return index->Verify(work);
}

absl::StatusOr<IndexBackup> Store::Backup(const std::string& name, const Work& work) {
  AKIN_ASSIGN_OR_RETURN(StoredIndex* const index, Find(name));
  return index->Backup(work);
}

absl::StatusOr<Manifest> Store::Restore(const std::string& name, const fs::path& file, bool replace,
                                        const Work& work,
                                        const std::function<Source(Source)>& sanitize) {
  AKIN_RETURN_IF_ERROR(RequireWriter());
  AKIN_RETURN_IF_ERROR(CheckName(name));
  if (!replace && Slot(name).Exists()) {
    return Error(StatusCode::kAlreadyExists,
                 "the index \"{}\" already exists. Set replace (--replace), or give another name.",
                 name);
  }
  auto backup = ReadBackup(Anchored(file), work);
  if (absl::IsDataLoss(backup.status())) {
    return absl::DataLossError(
        "the file is damaged, or is not a backup of an akin index. Use another backup.");
  }
  AKIN_RETURN_IF_ERROR(backup.status());
  auto& [manifest, rows, resolution] = *backup;
  AKIN_RETURN_IF_ERROR(CheckReplicable(manifest));
  if (sanitize) manifest.source = sanitize(std::move(manifest.source));
  return Slot(name).Restore(std::move(manifest), std::move(rows), resolution, replace, work);
}

absl::Status Store::Drop(const std::string& name) {
  AKIN_ASSIGN_OR_RETURN(StoredIndex* const index, FindToChange(name));
  return index->Drop();
}

absl::Status Store::AsWriter(absl::FunctionRef<absl::Status()> change) {
  if (access_ != Access::kRead) return change();
  const std::scoped_lock promoting(promoting_);
  const fs::path directory = indexes_.parent_path();
  absl::Status status = LockDirectory(lock_, directory, LOCK_EX);
  if (status.ok()) {
    promoted_ = true;
    status = CatchOutOfMemory(change);
    promoted_ = false;
  }
  // Even an attempt that fails gives up the shared lock.
  AKIN_RETURN_IF_ERROR(LockDirectory(lock_, directory, LOCK_SH));
  return status;
}

absl::Status Store::RequireWriter() const {
  if (access_ != Access::kRead || promoted_) return absl::OkStatus();
  return absl::FailedPreconditionError("the data directory is open only for reading.");
}

absl::Status Store::CheckStorable(const Definition& definition) const {
  if (definition.key.empty()) {
    return Invalid("key: a stored index needs a column that identifies each row.");
  }
  return options_.replica && definition.entities ? ReplicaError() : Validate(definition);
}

absl::Status Store::CheckReplicable(const Manifest& manifest) const {
  const bool drifts = manifest.definition.entities || manifest.decision_count > 0;
  return options_.replica && drifts ? ReplicaError() : absl::OkStatus();
}

StoredIndex& Store::Slot(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<StoredIndex>& slot = slots_[name];
  if (!slot) slot = std::make_unique<StoredIndex>(indexes_ / name, access_, options_, *deleter_);
  return *slot;
}

absl::StatusOr<StoredIndex*> Store::Find(const std::string& name) {
  AKIN_RETURN_IF_ERROR(CheckName(name));
  {
    const std::scoped_lock lock(mutex_);
    const auto slot = slots_.find(name);
    if (slot != slots_.end() && slot->second->Exists()) return slot->second.get();
  }
  if (Exists(indexes_ / name / kRowFileName)) return &Slot(name);
  return Error(StatusCode::kNotFound,
               "there is no index \"{}\".{} `akin index list` shows those that there are.", name,
               Suggestion(Names(), name));
}

absl::StatusOr<StoredIndex*> Store::FindToChange(const std::string& name) {
  AKIN_RETURN_IF_ERROR(RequireWriter());
  return Find(name);
}

void Store::CompactWhatIsDue(const std::function<bool()>& stopping) {
  std::unique_lock lock(mutex_);
  for (const auto& [name, index] : slots_) {  // An insertion leaves a map's iterators valid.
    lock.unlock();
    index->CompactIfDue({options_.threads, stopping});
    lock.lock();
  }
}

}  // namespace akin
