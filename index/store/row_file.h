// The truth about an index: a SQLite file with its manifest, its rows and its log of changes
// (docs/storage.md).

#ifndef AKIN_INDEX_STORE_ROW_FILE_H_
#define AKIN_INDEX_STORE_ROW_FILE_H_

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "base/rows.h"
#include "index/store/database.h"
#include "index/store/edits.h"
#include "index/store/keys.h"
#include "index/store/manifest.h"

namespace akin {

// The rows are packed, and differ. Empty stands for no row.
struct RowChange {
  std::string key;
  std::string before;
  std::string after;
};

// What Index::Change() takes.
struct Delta {
  Rows removed;
  Rows added;
};

// One transaction on the file, which ends with Commit() or TrimLog(), or else changes nothing.
// Whatever is read has passed its checksum; damage gives DATA_LOSS.
class RowFile {
 public:
  // Fills an empty database, and gives it an empty log. It keeps the definition, the source and the
  // version of `manifest`, and fills in the rest. It refuses what SortByKey() does. The caller
  // syncs the file.
  static absl::StatusOr<Manifest> Create(Database database, Manifest manifest, const Rows& rows,
                                         const Work& work);

  // Reads the manifest, and no rows. FAILED_PRECONDITION for a format newer than this release's.
  static absl::StatusOr<RowFile> Open(const std::filesystem::path& path);

  const Manifest& manifest() const { return manifest_; }
  RowTally tally() const { return {manifest_.row_count, manifest_.row_total}; }

  // In the order of their keys.
  absl::StatusOr<Rows> ReadRows(const Work& work);

  // Those of `edits` that would change something.
  absl::StatusOr<std::vector<RowChange>> Compare(const Edits& edits, const Work& work);

  // The net effect of the logged changes above `number`. DATA_LOSS unless it turns the rows that
  // `then` counts into the present ones.
  absl::StatusOr<Delta> ChangesAfter(uint64_t number, RowTally then);

  // Checks what no checksum covers: SQLite's own structures, and the file's labels.
  absl::Status CheckStructure();

  // Makes and logs the changes, and stores `next` with its counts brought up to date. It is atomic
  // and durable. After a failure, only opening the file again tells whether it took effect.
  absl::Status Commit(std::span<const RowChange> changes, Manifest next);

  // Commits the removal of the log's changes up to `number`.
  absl::Status TrimLog(uint64_t number);

  // Ends the transaction early. Nothing else may be called after it.
  void Close() { database_.Close(); }

 private:
  RowFile(Database database, Manifest manifest)
      : database_(std::move(database)), manifest_(std::move(manifest)) {}

  Database database_;
  Manifest manifest_;
};

}  // namespace akin

#endif  // AKIN_INDEX_STORE_ROW_FILE_H_
