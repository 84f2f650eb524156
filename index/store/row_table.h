// The rows as rows.db holds them: a linked list, in which each row names the next key.
//
// A search of a damaged B-tree can miss a row without any error, and a removal of that row would
// then report success and leave it in the index. With the links, a key counts as absent only if the
// row before it, which has passed its checksum, points past it.

#ifndef AKIN_INDEX_STORE_ROW_TABLE_H_
#define AKIN_INDEX_STORE_ROW_TABLE_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "base/rows.h"
#include "index/store/database.h"
#include "index/store/keys.h"

namespace akin {

// Fills an empty table. Gives the sum of the rows' checksums.
absl::StatusOr<uint64_t> InsertRows(Database& database, const Rows& rows,
                                    std::span<const KeyedRow> sorted, const Work& work);

// In the order of their keys. DATA_LOSS unless they are those that `tally` counts.
absl::StatusOr<Rows> SelectRows(Database& database, RowTally tally, const Work& work);

// Single rows, packed. Empty stands for no row. Damage gives DATA_LOSS.
class RowTable {
 public:
  static absl::StatusOr<RowTable> Open(Database& database);

  absl::StatusOr<std::string> Get(std::string_view key);
  absl::Status Set(std::string_view key, std::string_view cells);

 private:
  struct Link {
    std::string key;
    std::string cells;
    std::string next_key;
  };

  RowTable(std::string path, Statement floor, Statement replace, Statement remove)
      : path_(std::move(path)),
        floor_(std::move(floor)),
        replace_(std::move(replace)),
        remove_(std::move(remove)) {}

  // The link with the greatest key that is at most `key`.
  absl::StatusOr<Link> Floor(std::string_view key);
  // The same, if it has `key` or proves it absent.
  absl::StatusOr<Link> Find(std::string_view key);
  absl::Status Write(std::string_view key, std::string_view cells, std::string_view next_key);

  std::string path_;
  Statement floor_;
  Statement replace_;
  Statement remove_;
};

}  // namespace akin

#endif  // AKIN_INDEX_STORE_ROW_TABLE_H_
