// The indexes of a data directory, and their syncing with their sources. See docs/indexes.md.

#ifndef AKIN_SERVER_CATALOG_CATALOG_H_
#define AKIN_SERVER_CATALOG_CATALOG_H_

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "akin/v1/admin.pb.h"
#include "base/atomic_file.h"
#include "base/background.h"
#include "index/store/store.h"
#include "server/catalog/sources.h"
#include "server/catalog/subscription_ledger.h"

namespace akin {

class ManagedIndex;

struct CatalogOptions {
  std::string data_dir;
  // With kServe, it works in the background, and callers can only name sources.
  Store::Access access = Store::Access::kServe;
  StoreOptions store;
  // From the server's configuration. Each has a `table`, with its password if it needs one.
  std::map<std::string, v1::Source> sources;
  // Indexes that the configuration declares. Each names one of `sources`, and has no header.
  std::vector<v1::CreateIndexRequest::Start> declared;
  // Called, on any thread, when an index has a new problem, and with OK when it has none again. The
  // message is a whole sentence that names the index.
  std::function<void(const std::string& index, const absl::Status&)> on_problem;
};

// Safe to use from any number of threads.
class IndexCatalog {
 public:
  // Opens the store and checks the declarations.
  static absl::StatusOr<std::unique_ptr<IndexCatalog>> Open(CatalogOptions options);

  // In a server, it does not wait for a database that hangs. A command removes the triggers that
  // an earlier process left behind. A reader also stores the changes that it has caught up on, if
  // no other process is using the directory.
  ~IndexCatalog();

  Store& store() { return *store_; }

  // Those of the stored indexes and of the declared ones.
  std::set<std::string> Names() const;

  // Starts a server's work in the background. Call it once, before Ready().
  void Start();

  // Whether the declared indexes are built, which it tries for as long as it takes, and the others
  // have had a moment to catch up.
  bool Ready();

  // The version to answer from. Outside a server, a maintained index first catches up with its
  // table; if it cannot, `on_problem` is told why, and the version is the last that was stored.
  absl::StatusOr<Store::Version> Get(const std::string& name, const Work& work = {});

  // Outside a server it catches up too.
  absl::StatusOr<v1::Index> Describe(const std::string& name, const Work& work = {});

  // See `Index.lag_seconds`. It asks no database.
  std::optional<double> LagSeconds(const std::string& name);

  // Runs `change` on an index, which need not exist, and then starts or stops its SyncWorker as
  // needed.
  absl::Status Change(const std::string& name,
                      absl::FunctionRef<absl::Status(ManagedIndex&)> change);

  // As Store's, but outside a server a maintained index first catches up with its table.
  absl::StatusOr<Decided> Decide(const std::string& name, std::span<const Decision> decisions,
                                 bool forget_own_only, const Work& work = {});
  absl::Status Keep(const std::string& name, const Definition& asked,
                    std::span<const KeptAnswer> answers, const Work& work = {});

  // Opens a private file in the data directory, for the length of a call. It is never committed.
  absl::Status OpenScratchFile(AtomicFile& file) const;

 private:
  struct Entry;

  IndexCatalog(CatalogOptions options, std::unique_ptr<Store> store);

  Entry& Find(const std::string& name);
  const v1::CreateIndexRequest::Start* DeclarationOf(const std::string& name) const;
  void UpdateWorker(Entry& entry);
  absl::StatusOr<Store::Version> CatchUp(Entry& entry, const Work& work);
  void ReportProblem(Entry& entry) const;
  void RemoveUnusedTriggers(const std::vector<LedgerEntry>& candidates, const Work& work);
  void SavePreviews();

  const CatalogOptions options_;
  std::chrono::steady_clock::time_point started_;
  std::unique_ptr<Store> store_;
  Sources sources_;
  const SubscriptionLedger ledger_;
  // What the ledger held when a command began.
  std::vector<LedgerEntry> inherited_;
  std::mutex mutex_;
  // Never erased.
  std::map<std::string, std::unique_ptr<Entry>> entries_;
  // In a server, it calls RemoveUnusedTriggers().
  std::optional<PeriodicTask> cleaner_;
};

}  // namespace akin

#endif  // AKIN_SERVER_CATALOG_CATALOG_H_
