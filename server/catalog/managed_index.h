// One index and its source, changed together.

#ifndef AKIN_SERVER_CATALOG_MANAGED_INDEX_H_
#define AKIN_SERVER_CATALOG_MANAGED_INDEX_H_

#include <atomic>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "akin/v1/admin.pb.h"
#include "index/store/store.h"
#include "server/catalog/change_feed.h"
#include "server/catalog/subscription_ledger.h"
#include "server/catalog/sync_status.h"

namespace akin {

// What the indexes of a data directory share.
struct CatalogContext {
  Store& store;
  Sources& sources;
  const SubscriptionLedger& ledger;
  std::filesystem::path data_dir;
  Store::Access access;
};

struct ChangeResult {
  // Only a sync or a change fills in the counts.
  Applied applied;
  // Sentences for the caller, each after a space.
  std::string notes;
};

// Safe to use from any number of threads. The requests are those of admin.proto. One operation at
// a time holds the source lock, and a caller that wants it interrupts the background sync. A
// subscription to a table lasts as long as a stored binding needs it.
class ManagedIndex {
 public:
  using Declaration = v1::CreateIndexRequest::Start;
  // Receives the rows that a caller sends, which have the definition's header.
  using Upload = absl::FunctionRef<absl::StatusOr<Rows>(const Definition&)>;

  ManagedIndex(const CatalogContext& context, const std::string& name, bool declared)
      : context_(context),
        name_(name),
        declared_(declared),
        feed_(context.sources, context.data_dir, name) {}

  const std::string& name() const { return name_; }
  const SyncStatus& sync_status() const { return sync_status_; }
  v1::Index Describe(const Manifest& manifest) const;

  // In managed_index_builds.cc.
  absl::StatusOr<ChangeResult> Create(const Declaration& start, Upload upload,
                                      const TaskContext& task);
  absl::StatusOr<ChangeResult> Rebuild(const v1::RebuildIndexRequest::Start& start, Upload upload,
                                       const TaskContext& task);
  // What can be found wrong with a declaration without reading its source.
  absl::Status Check(const Declaration& declaration) const;
  // Creates or rebuilds the index, unless it is as declared already.
  absl::Status Reconcile(const Declaration& declaration, const Work& work);

  // Whether Reconcile() found it damaged, and has yet to replace it.
  bool damaged() const { return damaged_; }

  // In managed_index_sync.cc.
  absl::StatusOr<ChangeResult> Sync(const v1::SyncIndexRequest::Start& start,
                                    const TaskContext& task);
  // Catches up or syncs, if that is due. CANCELLED if a caller has or wants the source lock.
  absl::Status SyncIfDue(const Work& work);
  // For a store that cannot be written: the version that SyncIfDue() would make of a maintained
  // index. One with entities does store it, and fails if another process is using the directory.
  absl::StatusOr<Store::Version> Preview(const Work& work);
  // Whether SyncIfDue() would have anything to store of what Preview() saw.
  bool previewed_changes() const { return previewed_changes_; }

  // A caller's own changes, which a maintained index refuses.
  absl::StatusOr<Definition> DefinitionToChange() const;
  absl::StatusOr<ChangeResult> Change(const Batch& batch, const Work& work);

  absl::StatusOr<ChangeResult> Restore(const std::filesystem::path& file, bool replace,
                                       const Work& work);
  // Returns notes for the caller.
  absl::StatusOr<std::string> Drop(bool force, const Work& work);

  // For an entry of the ledger: ends that subscription, unless the index may need it.
  absl::Status UnsubscribeIfUnused(const SourceBinding& binding, const Work& work);

 private:
  using SourceLock = std::unique_lock<std::timed_mutex>;
  enum class Author : uint8_t { kCaller, kConfiguration };

  absl::StatusOr<SourceLock> LockSource(const Work& work);
  absl::Status DeclaredError() const;
  absl::Status MaintainedError() const;
  absl::Status NoSourceError() const;

  absl::StatusOr<ChangeResult> Create(Author author, const Declaration& start, Upload upload,
                                      const TaskContext& task);
  absl::StatusOr<ChangeResult> Rebuild(Author author, const v1::RebuildIndexRequest::Start& start,
                                       Upload upload, const TaskContext& task);

  // Replaces a damaged index with what its source has now.
  absl::Status ReplaceDamaged(const Declaration& declaration, const Work& work);

  // The rest need the source lock.

  // Runs `change`, which stores `next` in place of `old`, and then gives up whichever subscription
  // is left without an index. If both need the same one, `change` may release the source lock.
  absl::StatusOr<ChangeResult> Rebind(const SourceBinding& old, const SourceBinding& next,
                                      absl::FunctionRef<absl::StatusOr<ChangeResult>()> change);
  // Takes the subscription out of the ledger too, unless it fails.
  absl::Status Unsubscribe(const SourceBinding& binding, std::chrono::seconds timeout,
                           const Work& work);
  // The same for cleaning up, so it cannot be cancelled. Returns a note for the caller if it fails.
  std::string TryUnsubscribe(const SourceBinding& binding);
  // Applies the difference between the index and all of the source that `next` names.
  absl::StatusOr<ChangeResult> Resync(const Manifest& manifest, const SourceBinding& next,
                                      bool force, const TaskContext& task);
  absl::Status CatchUp(Manifest manifest, const Work& work);
  absl::StatusOr<Store::Version> BuildPreview(const Manifest& manifest, const Work& work);
  absl::StatusOr<Store::Version> CatchUpAsWriter(const Manifest& manifest, const Work& work);

  const CatalogContext context_;
  const std::string name_;
  const bool declared_;
  SyncStatus sync_status_;
  std::atomic<bool> damaged_ = false;
  std::atomic<bool> previewed_changes_ = false;
  // Upserts and removals hold it shared. Whatever may make the index maintained holds it alone.
  std::shared_mutex manual_changes_;
  std::atomic<int> callers_waiting_ = 0;

  // Guards the rest.
  std::timed_mutex source_mutex_;
  ChangeFeed feed_;
  // The last preview, and the manifest that storing it would give.
  std::optional<std::pair<Store::Version, Manifest>> preview_;
};

}  // namespace akin

#endif  // AKIN_SERVER_CATALOG_MANAGED_INDEX_H_
