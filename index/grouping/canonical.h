// Which row best stands for its group.

#ifndef AKIN_INDEX_GROUPING_CANONICAL_H_
#define AKIN_INDEX_GROUPING_CANONICAL_H_

#include <cstdint>
#include <span>
#include <vector>

#include "index/grouping/graph.h"
#include "index/grouping/group.h"
#include "index/tokens/token_index.h"

namespace akin {

// For each record, the record that names its group.
using Labels = std::vector<RecordId>;

// A total order of records, by the user's rule, then by how typical they are, then by content.
class CanonicalOrder {
 public:
  // `column` is the position of the column that kHighest and kLowest go by.
  CanonicalOrder(const TokenIndex& index, Canonical rule, size_t column);

  // Typical means like its neighbours: the allowed ones or, given `labels`, those of its group.
  void MeasureTypicality(const Graph& graph, const Labels* labels);

  bool Prefers(RecordId a, RecordId b) const;
  // Whether the user's rule leaves the choice between these two to typicality.
  bool Ties(RecordId a, RecordId b) const { return ranks_[a] == ranks_[b]; }

  // The one of a record's rows that the rule prefers.
  uint32_t RowOf(RecordId record) const { return rows_[record]; }

 private:
  const TokenIndex& index_;
  std::vector<uint32_t> rows_;
  // By the rule; the higher the better.
  std::vector<uint32_t> ranks_;
  std::vector<float> fullness_;
  std::vector<float> typicality_;
};

}  // namespace akin

#endif  // AKIN_INDEX_GROUPING_CANONICAL_H_
