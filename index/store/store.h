// The named indexes of one data directory.

#ifndef AKIN_INDEX_STORE_STORE_H_
#define AKIN_INDEX_STORE_STORE_H_

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "index/store/files.h"
#include "index/store/options.h"
#include "index/store/requests.h"

namespace akin {

class PeriodicTask;
class DeferredDeleter;
class StoredIndex;

// Safe to use from any number of threads. Changes to one index run one at a time, and lookups never
// wait for them. A change is durable when it returns; after a failure or a crash, the index is
// wholly the old version or wholly the new one. No error holds a row's values.
class Store {
 public:
  using Access = StoreAccess;
  using Version = IndexVersion;

  struct EndRebuild {
    void operator()(StoredIndex* index) const;
  };
  // The right to rebuild an index. While it lives, changes to the index are noted, so that the
  // rebuild can keep them. It must not outlive the store.
  using RebuildLock = std::unique_ptr<StoredIndex, EndRebuild>;

  // A writer creates the directory, and removes what a killed process left in it. Only their owner
  // can read the folders and files that the store makes. FAILED_PRECONDITION if another process is
  // in the way, or if a replica finds an index with entities or decisions.
  static absl::StatusOr<std::unique_ptr<Store>> Open(const std::filesystem::path& directory,
                                                     Access access, StoreOptions options = {});
  ~Store();

  // Sorted.
  std::vector<std::string> Names() const;

  // These two do not load the index, and are cheap enough for metrics.
  absl::StatusOr<Manifest> Describe(const std::string& name);
  uint64_t BytesOnDisk(const std::string& name);

  // The first call opens the token file and replays the log, or builds the index from the rows if
  // those are of no use.
  absl::StatusOr<Version> Get(const std::string& name, const Work& work = {});

  // Whether Create() would accept these, so that a caller can ask before gathering the rows.
  absl::Status CanCreate(const std::string& name, const Definition& definition);

  absl::StatusOr<Manifest> Create(const std::string& name, Definition definition, Rows rows,
                                  const Work& work = {}, Source source = {},
                                  const OnStage& on_stage = {});

  // The same in place of an index, even a damaged one, which stays if this fails. Its ids,
  // decisions and calibration go on, as in a rebuild: DATA_LOSS if the ids cannot be read.
  absl::StatusOr<Manifest> Replace(const std::string& name, Definition definition, Rows rows,
                                   const Work& work, Source source);

  // The next Get() sees it. A batch that changes no row makes no new version, so a retry is
  // harmless. It waits for compaction if that has fallen far behind. INVALID_ARGUMENT names a bad
  // row of `upserts` as "reference row N".
  absl::StatusOr<Applied> Apply(const std::string& name, const Batch& batch, const Work& work = {});

  // The version that Apply() would make. Nothing is stored and Get() is as before, so readers that
  // share a directory can each answer from a table's latest changes. FAILED_PRECONDITION for an
  // index with entities: ids that were shown but not stored could later go to other rows.
  absl::StatusOr<Version> Preview(const std::string& name, const Batch& batch,
                                  const Work& work = {});

  // See Resolution::Decide(). Decisions that change nothing make no new version.
  absl::StatusOr<Decided> Decide(const std::string& name, std::span<const Decision> decisions,
                                 bool forget_own_only, const Work& work = {});

  // Adds the answers of a lookup to the review queue. It makes no new version. `asked` is the
  // definition that they were looked up with: ABORTED if the key or the columns are now others.
  absl::Status Keep(const std::string& name, const Definition& asked,
                    std::span<const KeptAnswer> answers, const Work& work = {});

  // Folds the pending changes into the token file, and trims the log. Gives the version that was
  // current at the start, with nothing pending: it answers as a fresh build does.
  absl::StatusOr<Version> Compact(const std::string& name, const Work& work = {});

  // Call it before gathering the new rows. FAILED_PRECONDITION while another such lock is held.
  absl::StatusOr<RebuildLock> BeginRebuild(const std::string& name);

  // The old version serves and takes changes meanwhile, and stays if this fails. ABORTED if the
  // index was dropped or restored since BeginRebuild(), or took changes that do not fit a new
  // header or key. Damaged stored rows are recovered from the token file, if that is intact.
  // Entities keep their ids where the groups still stand, and decisions stay: FAILED_PRECONDITION
  // for a new key or new columns that they would not fit.
  absl::StatusOr<Manifest> Rebuild(RebuildLock rebuild_lock, RebuildPlan plan,
                                   const Work& work = {});

  // Stores what `fit` makes of the compacted index. ABORTED if it is rebuilt meanwhile. If that
  // changes how rows are linked, an index with entities is rebuilt with it.
  absl::StatusOr<Manifest> Calibrate(
      const std::string& name, const std::function<absl::StatusOr<Calibration>(const Index&)>& fit,
      const Work& work = {});

  // Checks every byte on disk, and repairs what can be made from the rows. Gives a sentence for
  // each repair, or DATA_LOSS if the manifest, a row or the resolution is beyond it. Changes wait
  // meanwhile.
  absl::StatusOr<std::vector<std::string>> Verify(const std::string& name, const Work& work = {});

  // Checks one version and copies it into memory, so it works on a full disk. Changes wait only
  // while the rows are read.
  absl::StatusOr<IndexBackup> Backup(const std::string& name, const Work& work = {});

  // Makes an index from a backup. With `replace`, an index of that name gives way, even a damaged
  // one, and serves until then. The index gets what `sanitize` makes of the backup's source.
  absl::StatusOr<Manifest> Restore(const std::string& name, const std::filesystem::path& file,
                                   bool replace, const Work& work = {},
                                   const std::function<Source(Source)>& sanitize = {});

  // Works on a damaged index too.
  absl::Status Drop(const std::string& name);

  // Runs `change`, for which even a reader may write. FAILED_PRECONDITION if another process is
  // using the directory.
  absl::Status AsWriter(absl::FunctionRef<absl::Status()> change);

 private:
  Store(std::filesystem::path indexes, Access access, StoreOptions options, File lock);

  absl::Status RequireWriter() const;
  absl::Status CheckStorable(const Definition& definition) const;
  absl::Status CheckReplicable(const Manifest& manifest) const;
  // Whether or not the index exists. `name` is valid.
  StoredIndex& Slot(const std::string& name);
  absl::StatusOr<StoredIndex*> Find(const std::string& name);
  absl::StatusOr<StoredIndex*> FindToChange(const std::string& name);

  void CompactWhatIsDue(const std::function<bool()>& stopping);

  const std::filesystem::path indexes_;
  const Access access_;
  const StoreOptions options_;
  const File lock_;
  const std::unique_ptr<DeferredDeleter> deleter_;
  // Held throughout AsWriter().
  std::mutex promoting_;
  std::atomic<bool> promoted_ = false;
  std::mutex mutex_;
  // Never erased.
  std::map<std::string, std::unique_ptr<StoredIndex>> slots_;
  std::unique_ptr<PeriodicTask> compactor_;
};

}  // namespace akin

#endif  // AKIN_INDEX_STORE_STORE_H_
