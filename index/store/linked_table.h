// A map from keys to bytes, as rows.db holds it: a linked list, in which each link names the next
// key. The rows are one such table, and the entries of the Resolution another.
//
// A search of a damaged B-tree can miss a key without any error, and a removal of that key would
// then report success and leave it in place. With the links, a key counts as absent only if the
// link before it, which has passed its checksum, points past it.

#ifndef AKIN_INDEX_STORE_LINKED_TABLE_H_
#define AKIN_INDEX_STORE_LINKED_TABLE_H_

#include <string>
#include <string_view>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "index/store/database.h"
#include "index/store/keys.h"

namespace akin {

// No key and no value is empty. Damage gives DATA_LOSS.
class LinkedTable {
 public:
  struct Layout {
    std::string_view name;
    // SQLite never takes a text for equal to a blob.
    void (Statement::*bind_key)(std::string_view);
  };
  static constexpr Layout kRows = {"rows", &Statement::BindText};
  static constexpr Layout kEntries = {"entries", &Statement::BindBlob};

  using Visit = absl::FunctionRef<absl::Status(std::string_view key, std::string_view value)>;

  // Fills an empty table with what `each` hands its argument, in the order of the keys' bytes.
  static absl::StatusOr<TableTally> Fill(Database& database, const Layout& layout,
                                         absl::FunctionRef<absl::Status(Visit)> each,
                                         const Work& work);

  // Visits all in the order of their keys. DATA_LOSS unless they are those that `tally` counts.
  static absl::Status Scan(Database& database, const Layout& layout, TableTally tally, Visit visit,
                           const Work& work);

  // For single keys, where an empty value stands for none.
  static absl::StatusOr<LinkedTable> Open(Database& database, const Layout& layout);

  absl::StatusOr<std::string> Get(std::string_view key);
  // Brings `tally` up to date too.
  absl::Status Set(std::string_view key, std::string_view value, TableTally& tally);

 private:
  struct Link {
    std::string key;
    std::string value;
    std::string next_key;
  };

  LinkedTable(const Layout& layout, std::string path, Statement floor, Statement replace,
              Statement remove)
      : layout_(layout),
        path_(std::move(path)),
        floor_(std::move(floor)),
        replace_(std::move(replace)),
        remove_(std::move(remove)) {}

  // The link with the greatest key that is at most `key`.
  absl::StatusOr<Link> Floor(std::string_view key);
  // The same, if it has `key` or proves it absent.
  absl::StatusOr<Link> Find(std::string_view key);
  absl::Status Write(std::string_view key, std::string_view value, std::string_view next_key);
  absl::Status Lost() const;

  Layout layout_;
  std::string path_;
  Statement floor_;
  Statement replace_;
  Statement remove_;
};

}  // namespace akin

#endif  // AKIN_INDEX_STORE_LINKED_TABLE_H_
