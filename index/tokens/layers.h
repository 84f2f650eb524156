// The rows of an index: those that it was built from, and the changes since.

#ifndef AKIN_INDEX_TOKENS_LAYERS_H_
#define AKIN_INDEX_TOKENS_LAYERS_H_

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "base/rows.h"
#include "index/tokens/definition.h"
#include "index/tokens/key_table.h"
#include "index/tokens/token_index.h"

namespace akin {

// A large token index that stays as it was built, and a small one that is built again for each
// change. A change to any row of a record hides the whole record in the first, and moves what is
// left of it to the second, so a record's rows are always together. The second's records are
// numbered after the first's. Immutable, and cheap to copy.
class Layers {
 public:
  explicit Layers(std::shared_ptr<const TokenIndex> built) : built_(std::move(built)) {}

  // See Index::Change().
  absl::StatusOr<Layers> Change(const Definition& definition, const Rows& removed,
                                const Rows& added, const Work& work) const;
  // In no order.
  absl::StatusOr<Rows> AllRows() const;
  // One layer with the same rows.
  absl::StatusOr<Layers> Flatten(const Definition& definition, const Work& work) const;

  const TokenIndex& built() const { return *built_; }
  // Null if nothing has changed.
  const TokenIndex* recent() const { return changes_ ? changes_->recent.get() : nullptr; }
  // The records of built() that no longer count, in order.
  std::span<const RecordId> hidden() const {
    return changes_ ? changes_->hidden : std::span<const RecordId>();
  }

  size_t row_count() const;
  size_t pending() const;

  template <typename Visit>
  void ForEachRecord(Visit visit) const {
    const size_t count = built_->record_count() + (changes_ ? recent()->record_count() : 0);
    for (RecordId record = 0; record < count; ++record) {
      if (!std::ranges::binary_search(hidden(), record)) visit(record);
    }
  }
  // The record of the rows with this key.
  std::optional<RecordId> Find(RecordKey key) const;
  // The row that has `key` in `column`, which is the same in every call.
  std::optional<FoundRow> FindRow(size_t column, std::string_view key) const;

  // A record's layer, and its number there.
  std::pair<const TokenIndex&, RecordId> Locate(RecordId record) const {
    if (record < built_->record_count()) return {*built_, record};
    return {*changes_->recent, record - built_->record_count()};
  }

  // The rows of a record are in the order of their content.
  size_t CountRows(RecordId record) const {
    const auto [layer, id] = Locate(record);
    return layer.RowsOf(id).size();
  }
  Row RowOf(RecordId record, size_t i = 0) const {
    const auto [layer, id] = Locate(record);
    return layer.row(layer.RowsOf(id)[i]);
  }
  void Unpack(RecordId record, TokenizedRow& tokenized) const {
    const auto [layer, id] = Locate(record);
    layer.Unpack(id, tokenized);
  }

 private:
  struct Changes {
    std::shared_ptr<const TokenIndex> recent;
    std::vector<RecordId> hidden;
    // The rows of those records, and the blank rows that were removed, which are in no record.
    Rows hidden_rows;
  };

  std::shared_ptr<const TokenIndex> built_;
  std::shared_ptr<const Changes> changes_;
};

}  // namespace akin

#endif  // AKIN_INDEX_TOKENS_LAYERS_H_
