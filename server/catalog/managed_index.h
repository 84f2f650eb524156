// One index and its source, changed together.

#ifndef AKIN_SERVER_CATALOG_MANAGED_INDEX_H_
#define AKIN_SERVER_CATALOG_MANAGED_INDEX_H_

#include <atomic>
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
#include "server/catalog/sync_status.h"

namespace akin {

// What the indexes of a data directory share.
struct Surroundings {
  Store& store;
  Sources& sources;
  std::filesystem::path data_dir;
  Store::Access access;
};

struct Outcome {
  // Only a sync or a change fills in the counts.
  Applied applied;
  // Sentences for the caller, each after a space.
  std::string notes;
};

// Safe to use from any number of threads. The requests are those of admin.proto. Whatever uses the
// source takes turns, and a caller's turn interrupts the upkeep's. A subscription to a table lasts
// as long as a stored binding needs it.
class KeptIndex {
 public:
  using Declaration = v1::CreateIndexRequest::Start;
  // Receives the rows that a caller sends, which have the definition's header.
  using Upload = absl::FunctionRef<absl::StatusOr<Rows>(const Definition&)>;

  KeptIndex(const Surroundings& around, const std::string& name, bool declared)
      : around_(around),
        name_(name),
        declared_(declared),
        feed_(around.sources, around.data_dir, name) {}

  const std::string& name() const { return name_; }
  const Standing& standing() const { return standing_; }
  v1::Index Describe(const Manifest& manifest) const;

  // In kept_index_builds.cc.
  absl::StatusOr<Outcome> Create(const Declaration& start, Upload upload, const Errand& errand);
  absl::StatusOr<Outcome> Rebuild(const v1::RebuildIndexRequest::Start& start, Upload upload,
                                  const Errand& errand);
  // What can be found wrong with a declaration without reading its source.
  absl::Status Check(const Declaration& declaration) const;
  // Creates or rebuilds the index, unless it is as declared already.
  absl::Status Establish(const Declaration& declaration, const Work& work);

  // Whether Establish() found it damaged, and has yet to replace it.
  bool damaged() const { return damaged_; }

  // In kept_index_upkeep.cc.
  absl::StatusOr<Outcome> Sync(const v1::SyncIndexRequest::Start& start, const Errand& errand);
  // Does whatever upkeep is due. CANCELLED if a caller has or wants the turn.
  absl::Status Tend(const Work& work);
  // For a store that cannot be written: the version that Tend() would make of a maintained index.
  absl::StatusOr<Store::Version> Preview(const Work& work);
  // Whether Tend() would have anything to store of what Preview() saw.
  bool previewed_changes() const { return previewed_changes_; }

  // A caller's own changes, which a maintained index refuses.
  absl::StatusOr<Definition> DefinitionToChange() const;
  absl::StatusOr<Outcome> Change(const Batch& batch, const Work& work);

  absl::StatusOr<Outcome> Restore(const std::filesystem::path& file, bool replace,
                                  const Work& work);
  // Gives notes.
  absl::StatusOr<std::string> Drop(bool force, const Work& work);

 private:
  using Turn = std::unique_lock<std::timed_mutex>;
  enum class Author : uint8_t { kCaller, kConfiguration };

  absl::StatusOr<Turn> TakeTurn(const Work& work);
  absl::Status DeclaredError() const;
  absl::Status MaintainedError() const;
  absl::Status NoSourceError() const;

  absl::StatusOr<Outcome> Create(Author author, const Declaration& start, Upload upload,
                                 const Errand& errand);
  absl::StatusOr<Outcome> Rebuild(Author author, const v1::RebuildIndexRequest::Start& start,
                                  Upload upload, const Errand& errand);

  // Replaces a damaged index with what its source has now.
  absl::Status Renew(const Declaration& declaration, const Work& work);

  // The callers of the rest have the turn.

  // Runs `change`, which stores `next` in place of `old`, and then gives up whichever subscription
  // is left without an index. If both need the same one, `change` may give the turn back.
  absl::StatusOr<Outcome> Rebind(const Binding& old, const Binding& next,
                                 absl::FunctionRef<absl::StatusOr<Outcome>()> change);
  // Gives a note if it fails.
  std::string Unsubscribe(const Binding& binding);
  // Applies the difference between the index and all of the source that `next` names.
  absl::StatusOr<Outcome> Resync(const Manifest& manifest, const Binding& next, bool force,
                                 const Errand& errand);
  absl::Status CatchUp(Manifest manifest, const Work& work);
  absl::StatusOr<Store::Version> PreviewAfresh(const Manifest& manifest, const Work& work);

  const Surroundings around_;
  const std::string name_;
  const bool declared_;
  Standing standing_;
  std::atomic<bool> damaged_ = false;
  std::atomic<bool> previewed_changes_ = false;
  // Callers' own changes share it. Whatever may make the index maintained shuts them out.
  std::shared_mutex changeable_;
  std::atomic<int> callers_waiting_ = 0;

  // Guards the rest.
  std::timed_mutex turn_;
  Feed feed_;
  // The last preview, and the manifest that storing it would give.
  std::optional<std::pair<Store::Version, Manifest>> preview_;
};

}  // namespace akin

#endif  // AKIN_SERVER_CATALOG_MANAGED_INDEX_H_
