// The truth about an index: a SQLite file with its manifest, its rows, its log of changes and its
// Resolution (docs/storage.md).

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
#include "index/entities/resolution.h"
#include "index/store/database.h"
#include "index/store/edits.h"
#include "index/store/keys.h"
#include "index/store/linked_table.h"
#include "index/store/manifest_table.h"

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
// Whatever is read has passed its checksum; damage gives DATA_LOSS. A file of an older format is
// read as it is, and upgraded by its first commit.
class RowFile {
 public:
  // Fills an empty database, and gives it an empty log. It keeps the definition, the source and the
  // version of `manifest`, and fills in the rest. It refuses what SortByKey() does. The caller
  // syncs the file.
  static absl::StatusOr<Manifest> Create(Database database, Manifest manifest, const Rows& rows,
                                         const Resolution& resolution, const Work& work);

  // Reads the manifest, and no rows. FAILED_PRECONDITION for a format newer than this release's.
  static absl::StatusOr<RowFile> Open(const std::filesystem::path& path);

  const Manifest& manifest() const { return manifest_; }

  // In the order of their keys.
  absl::StatusOr<Rows> ReadRows(const Work& work);

  absl::StatusOr<Resolution> ReadResolution(const Work& work);
  // Reads the entries only to check them.
  absl::Status CheckEntries(const Work& work);
  // Checks that the file's rows and its resolution belong together.
  absl::Status CheckEntities(const Rows& rows, const Resolution& resolution) const;

  // Those of `edits` that would change something.
  absl::StatusOr<std::vector<RowChange>> Compare(const Edits& edits, const Work& work);

  // The net effect of the logged changes above `number`. DATA_LOSS unless it turns the rows that
  // `then` counts into the present ones.
  absl::StatusOr<Delta> ChangesAfter(uint64_t number, TableTally then);

  // Checks what no checksum covers: SQLite's own structures, and the file's labels.
  absl::Status CheckStructure();

  // Makes and logs the changes, writes the entries of `resolved` if there is one, and stores `next`
  // with its counts brought up to date. It is atomic and durable. After a failure, only opening the
  // file again tells whether it took effect.
  absl::Status Commit(std::span<const RowChange> changes, const Resolved* resolved, Manifest next);

  // The same, with all the entries of `resolution` in place of those that there are.
  absl::Status CommitResolution(const Resolution& resolution, Manifest next, const Work& work);

  // Commits the removal of the log's changes up to `number`.
  absl::Status TrimLog(uint64_t number);

  // Ends the transaction early. Nothing else may be called after it.
  void Close() { database_.Close(); }

 private:
  RowFile(Database database, StoredManifest stored)
      : database_(std::move(database)),
        manifest_(std::move(stored.manifest)),
        format_(stored.format) {}

  absl::Status ScanEntries(LinkedTable::Visit visit, const Work& work);
  // These two are the first and the last step of a commit.
  absl::Status Upgrade();
  absl::Status CommitManifest(Manifest next);

  Database database_;
  Manifest manifest_;
  uint64_t format_;
};

}  // namespace akin

#endif  // AKIN_INDEX_STORE_ROW_FILE_H_
