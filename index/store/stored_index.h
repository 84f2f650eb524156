// One name in a data directory: its files, and the version that serves.

#ifndef AKIN_INDEX_STORE_STORED_INDEX_H_
#define AKIN_INDEX_STORE_STORED_INDEX_H_

#include <atomic>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/background.h"
#include "index/store/edits.h"
#include "index/store/files.h"
#include "index/store/options.h"
#include "index/store/requests.h"
#include "index/store/row_file.h"

namespace akin {

inline constexpr const char* kRowFileName = "rows.db";

// The object stays after a drop, and its methods then give NOT_FOUND. Store checks the name and the
// access, and calls the method of the same name here. store.h says what each does.
class StoredIndex {
 public:
  StoredIndex(std::filesystem::path folder, StoreAccess access, const StoreOptions& options,
              DeferredDeleter& deleter);

  // -- stored_index.cc: opening, checking and dropping.

  bool Exists() const;
  absl::StatusOr<Manifest> Describe();
  absl::StatusOr<IndexVersion> Get(const Work& work);
  absl::StatusOr<std::vector<std::string>> Verify(const Work& work);
  absl::Status Drop();

  // Removes what an interrupted create or drop left in `folder`.
  static void Sweep(const std::filesystem::path& folder);

  // -- stored_index_changes.cc: what changes rows.db in place.

  absl::StatusOr<Applied> Apply(const Batch& batch, const Work& work);
  absl::StatusOr<IndexVersion> Preview(const Batch& batch, const Work& work);
  absl::StatusOr<Manifest> Calibrate(
      const std::function<absl::StatusOr<Calibration>(const Index&)>& fit, const Work& work);

  // -- stored_index_resolution.cc: what changes the Resolution alone.

  absl::StatusOr<Decided> Decide(std::span<const Decision> decisions, bool forget_own_only,
                                 const Work& work);
  absl::Status Keep(const Definition& asked, std::span<const KeptAnswer> answers, const Work& work);

  // -- stored_index_compaction.cc

  // With fewer than `at_least` changes pending it does nothing, and gives the present version.
  absl::StatusOr<IndexVersion> Compact(const Work& work, uint64_t at_least = 0);
  // Tells StoreOptions::on_failure if it fails.
  void CompactIfDue(const Work& work);

  // -- stored_index_builds.cc and stored_index_rebuilds.cc: what writes a new rows.db.

  // ALREADY_EXISTS if the index does.
  absl::Status RequireAbsent() const;
  // These three take the definition, the source and the least version from `manifest`.
  absl::StatusOr<Manifest> Create(Manifest manifest, Rows rows, const OnStage& on_stage,
                                  const Work& work);
  absl::StatusOr<Manifest> Replace(Manifest manifest, Rows rows, const Work& work);
  absl::StatusOr<Manifest> Restore(Manifest manifest, Rows rows, const Resolution& resolution,
                                   bool replace, const Work& work);
  absl::Status BeginRebuild();
  absl::StatusOr<Manifest> Rebuild(RebuildPlan plan, const Work& work);
  void EndRebuild();
  absl::StatusOr<IndexBackup> Backup(const Work& work);

 private:
  using Clock = std::chrono::steady_clock;
  using IndexPointer = std::shared_ptr<const Index>;

  // What requests see.
  struct State {
    // Null until it is read, and `version.index` until it is loaded.
    std::shared_ptr<const Manifest> manifest;
    IndexVersion version;
    Clock::time_point changed;
    Clock::duration compaction_took{};
    Clock::time_point compaction_may_retry;
  };

  // Changes that a rebuild has yet to make. They include those that changed nothing here, since
  // its rows may differ.
  struct PendingEdits {
    Edits edits;
    std::optional<std::string> position;
  };

  struct Rebuilding {
    uint64_t generation = 0;
    Manifest start;
    PendingEdits pending;
  };

  // The files of the next version, and what they hold.
  struct Drafts {
    AtomicFile rows;
    AtomicFile tokens;
    Manifest manifest;
    IndexPointer index;
    // `rows` has none of its entries until Finish().
    Resolution resolution;
  };

  // The effect of some edits: the rows that change, and the index and its resolution afterwards.
  struct Step {
    std::vector<RowChange> changes;
    IndexPointer index;
    Resolved resolved;
  };

  // The effect of a batch, before it is stored.
  struct Proposal {
    Edits edits;
    Step step;
    // Its manifest has the next version and source, and the old counts.
    Applied applied;
  };

  static absl::StatusOr<Step> Prepare(RowFile& file, const IndexVersion& old, const Edits& edits,
                                      const Work& work);
  static absl::StatusOr<IndexPointer> Changed(IndexPointer index, const Delta& delta,
                                              const Work& work);
  // For changes that `manifest` already holds. An index with provisional kinds detects them at each
  // change, and may find others when several are made as one. The manifest's then win.
  static absl::StatusOr<IndexPointer> CaughtUp(IndexPointer index, const Delta& delta,
                                               const Manifest& manifest, const Work& work);
  // Whether the entities of `definition`, if it has any, would be the same with `calibration`.
  static bool GroupsAlike(const Definition& definition, const Calibration& calibration);
  static absl::Status CheckShrinking(const Manifest& manifest, const Rows& table, bool force);

  // New files are written beside the index's folder, which may not exist yet.
  absl::Status Build(Drafts& drafts, Rows rows, const OnStage& on_stage, const Work& work) const;
  // The same, and groups the rows as for a new index.
  absl::Status BuildAndGroup(Drafts& drafts, Rows rows, const OnStage& on_stage,
                             const Work& work) const;
  // Makes in the drafts the changes that an index with the definition `from` has taken.
  static absl::Status CatchUp(Drafts& drafts, const Edits& edits, const Definition& from,
                              const Work& work);
  // Stores the drafts' resolution, and their manifest as it now is.
  static absl::Status Finish(Drafts& drafts, const Work& work);
  absl::StatusOr<TableTally> DraftTokens(AtomicFile& draft, const Index& index,
                                         uint64_t last_change) const;

  State state() const;
  uint64_t CompactionThreshold(const Manifest& manifest) const;
  // Returns once compaction is not far behind.
  absl::Status AwaitCompaction(const Work& work);
  // `work`, but cancelled too once rows.db is replaced or removed.
  Work Within(uint64_t generation, const Work& work) const;
  absl::StatusOr<IndexVersion> CompactOnce(const Work& work, uint64_t at_least);
  absl::StatusOr<Manifest> RebuildWithin(RebuildPlan plan, const Work& work);
  absl::StatusOr<Rows> RecoverRows(const Work& work);

  // The caller of these holds `files_mutex_`.
  absl::StatusOr<RowFile> OpenRows();
  // An `index` serves together with `resolution_`, which must be that of `manifest` by then.
  void Publish(const Manifest& manifest, IndexPointer index = nullptr);
  // Makes `resolution_` that of `file`.
  absl::Status LoadResolution(RowFile& file, const Work& work);
  // It works on a damaged file if `resolution_` is still in step.
  absl::StatusOr<Resolution> PresentResolution(const Work& work);
  // The same, for a new build with the definition `next` to take over. FAILED_PRECONDITION if ids
  // or decisions would not fit that.
  absl::StatusOr<Resolution> ResolutionFor(const Definition& next, const Work& work);
  // Numbers the drafts as the next version, and gives their groups the present ids and decisions.
  absl::Status TakeOver(Drafts& drafts, const Work& work);
  void NumberAfterPresent(Manifest& next) const;
  absl::Status StartRebuild();
  // Makes the version that serves that of `file`.
  absl::StatusOr<IndexVersion> Load(RowFile& file, const Work& work);
  absl::StatusOr<IndexPointer> Replay(RowFile& file, const Work& work) const;
  absl::Status ReplaceTokens(const Index& index, uint64_t last_change) const;
  absl::StatusOr<Proposal> Propose(RowFile& file, const Batch& batch, const Work& work);
  // Stores the step and serves it. Even after a failure, what serves follows the file if it can.
  // `next` gets the kinds of the step's index.
  absl::Status Commit(RowFile file, const Step& step, Manifest& next);
  absl::Status Install(Drafts& drafts);

  const std::filesystem::path folder_;
  const std::string name_ = folder_.filename();
  const std::filesystem::path rows_ = folder_ / kRowFileName;
  const std::filesystem::path journal_ = rows_.native() + "-journal";
  const std::filesystem::path tokens_ = folder_ / "tokens";
  // An empty file that exists from when an unfinished commit is found until every row is checked.
  const std::filesystem::path unchecked_ = folder_ / "unchecked";
  const StoreAccess access_;
  const StoreOptions& options_;
  DeferredDeleter& deleter_;

  // The locks, in the order in which they are taken. The first is held throughout a compaction.
  std::mutex compacting_;
  // Held while the files are open or change. It guards the resolution and `rebuilding_`, but
  // whoever began the rebuild may read its generation and its start.
  std::mutex files_mutex_;
  // Guards `state_`, and is never held for long.
  mutable std::mutex mutex_;

  State state_;
  // The last that was read or written, and its entries. Keep() changes it within one version.
  Resolution resolution_;
  TableTally resolution_tally_;
  std::optional<Rebuilding> rebuilding_;
  // Grows, under `files_mutex_`, whenever rows.db is replaced or removed.
  std::atomic<uint64_t> generation_ = 0;
};

}  // namespace akin

#endif  // AKIN_INDEX_STORE_STORED_INDEX_H_
